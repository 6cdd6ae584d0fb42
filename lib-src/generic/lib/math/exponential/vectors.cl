#include <math/vectors.h>

UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
BINARY(pow)
WITH_INT(pown)
BINARY(powr)
WITH_INT(rootn)
