// The rounding modes, and what they do to a magnitude that loses its last bits.
#ifndef CONVERT_ROUNDING_H
#define CONVERT_ROUNDING_H

#include <gentype.h>

enum rounding { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE };

HELPER bool may_grow(enum rounding mode, bool is_negative) {
  return mode == TO_NEAREST_EVEN || mode == (is_negative ? TOWARD_NEGATIVE : TOWARD_POSITIVE);
}

// 1 if the magnitude rounds up when it loses its last `dropped` bits, and otherwise 0. Only a tie looks at the last
// bit that stays, which then tips the balance if it is odd.
#define DEFINE_ROUNDING_CARRY(type)                                                                                    \
  HELPER uint rounding_carry(type magnitude, uint dropped, enum rounding mode, bool is_negative) {                     \
    type unit = (type)1 << dropped, lost = magnitude & (unit - 1);                                                     \
    if (mode == TO_NEAREST_EVEN) return 2 * lost + (magnitude >> dropped & 1) > unit;                                  \
    return lost != 0 && may_grow(mode, is_negative);                                                                   \
  }
DEFINE_ROUNDING_CARRY(uint)
DEFINE_ROUNDING_CARRY(ulong)

#endif
