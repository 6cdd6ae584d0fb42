#include <math/vectors.h>

UNARY(cbrt)
BINARY(hypot)
