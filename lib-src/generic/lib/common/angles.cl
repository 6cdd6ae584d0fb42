// Degrees and radians. Rounding a factor adds less than a third of an ulp to the half ulp of the product.
#include <math/constants/degrees.h>
#include <math/vectors.h>

BUILTIN real degrees(real radians) { return radians * DEGREES_PER_RADIAN; }
BUILTIN real radians(real degrees) { return degrees * RADIANS_PER_DEGREE; }

UNARY(degrees)
UNARY(radians)
