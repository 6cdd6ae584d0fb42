#include <math/vectors.h>

UNARY(erf)
UNARY(erfc)
UNARY(lgamma)
STORING_INT(lgamma_r)
UNARY(tgamma)
