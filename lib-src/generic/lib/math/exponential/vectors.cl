#include <math/vectors.h>

UNARY(exp)
UNARY(log)
BINARY(pow)
