#include <math/vectors.h>

UNARY(cos)
UNARY(cospi)
UNARY(sin)
STORING_REAL(sincos)
UNARY(sinpi)
UNARY(tan)
UNARY(tanpi)
