#include <math/vectors.h>

UNARY(acos)
UNARY(acospi)
UNARY(asin)
UNARY(asinpi)
UNARY(atan)
BINARY(atan2)
BINARY(atan2pi)
UNARY(atanpi)
