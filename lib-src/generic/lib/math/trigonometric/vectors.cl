#include <math/vectors.h>

UNARY(cos)
UNARY(sin)
STORING_REAL(sincos)
