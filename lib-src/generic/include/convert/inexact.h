// The conversions to float and double that may have to round. A target's layer may replace this header.
#ifndef CONVERT_INEXACT_H
#define CONVERT_INEXACT_H

#include <convert/narrow.h>

// The magnitude loses the bits that the result has no room for, and so converts exactly. Adding 1 to the bits of that
// gives the next number up.
#define FROM_INTEGER(R, A)                                                                                             \
  IMPORT UNSIGNED(A) clz(UNSIGNED(A));                                                                                 \
  HELD_ONCE R rounded_to_##R(A x, enum rounding mode) {                                                                \
    UNSIGNED(A) magnitude = x < 0 ? -(UNSIGNED(A))x : x;                                                               \
    uint dropped = BITS(A) - clz(magnitude >> (FRACTION_BITS(R) + 1));                                                 \
    R kept = magnitude >> dropped << dropped;                                                                          \
    R result = AS(R, AS(UNSIGNED(R), kept) + rounding_carry(magnitude, dropped, mode, x < 0));                         \
    return x < 0 ? -result : result;                                                                                   \
  }

FROM_INTEGER(float, int)
FROM_INTEGER(float, uint)
FROM_INTEGER(float, long)
FROM_INTEGER(float, ulong)
FROM_INTEGER(double, long)
FROM_INTEGER(double, ulong)

HELD_ONCE float rounded_to_float(double x, enum rounding mode) {
  return AS(float, narrowed_bits(x, BITS(float), FRACTION_BITS(float), mode));
}

#endif
