#include <math/vectors.h>

UNARY_WIDTHS(ceil)
BINARY_WIDTHS(copysign)
UNARY_WIDTHS(fabs)
UNARY_WIDTHS(floor)
BINARY_WIDTHS(fmax)
BINARY_WIDTHS(fmin)
TERNARY_WIDTHS(mad)
UNARY_WIDTHS(rint)
UNARY_WIDTHS(round)
UNARY(rsqrt)
UNARY_WIDTHS(sqrt)
UNARY_WIDTHS(trunc)

WITH_SCALAR(real, fmax, real)
WITH_SCALAR(real, fmin, real)
IF_FLOAT(WITH_SCALAR(half, fmax, half) WITH_SCALAR(half, fmin, half))
