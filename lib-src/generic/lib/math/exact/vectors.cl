// A half that is computed as a float here is rounded only once, except in fdim. There the float has more than twice the
// bits of a half, and so its rounding changes nothing.
#include <math/vectors.h>

BINARY(fdim)
TERNARY_WIDTHS(fma)
BINARY(fmod)
STORING_INT(frexp)
UNARY(logb)
BINARY(maxmag)
BINARY(minmag)
STORING_REAL(modf)
BINARY_WIDTHS(nextafter)
BINARY(remainder)

LIFT_1_STORING(real, fract, real)
LIFT_1(int, ilogb, real)
WITH_INT(ldexp)
WITH_SCALAR(real, ldexp, int)
LIFT_1(real, nan, real_bits)
LIFT_2_STORING(real, remquo, int)

#ifndef IN_DOUBLE
BUILTIN int ilogb(half x) { return ilogb((float)x); }
BUILTIN half remquo(half x, half y, __private int *quotient) { return remquo((float)x, (float)y, quotient); }

LIFT_1_STORING(half, fract, half)
LIFT_1(int, ilogb, half)
WITH_SCALAR(half, ldexp, int)
LIFT_1(half, nan, ushort)
LIFT_2_STORING(half, remquo, int)
#endif
