// nan and nextafter, which work on a number's bits alone. So they reach subnormals on a device that flushes them too.
#include <math/precision.h>

#define QUIET_NAN(infinity) ((infinity) | (infinity) >> 1)

// Numbers of one sign are in the order of their bits, so a step toward zero subtracts one, and a step away adds one.
#define ON_BITS(type, word, sign, infinity)                                                                            \
  BUILTIN type nan(word code) { return AS(type, (word)(QUIET_NAN(infinity) | (code & ~sign))); }                       \
                                                                                                                       \
  BUILTIN type nextafter(type x, type y) {                                                                             \
    word from = AS(word, x), to = AS(word, y);                                                                         \
    word from_size = from & ~sign, to_size = to & ~sign;                                                               \
    word next = (from ^ to) >= sign || to_size < from_size ? from - 1 : from + 1;                                      \
    if (from_size == 0) next = (to & sign) | 1;                                                                        \
    if (from == to || (from_size | to_size) == 0) next = to;                                                           \
    if (from_size > infinity || to_size > infinity) next = QUIET_NAN(infinity);                                        \
    return AS(type, next);                                                                                             \
  }

ON_BITS(real, real_bits, SIGN_BIT, INFINITY_BITS)
IF_FLOAT(ON_BITS(half, ushort, 0x8000, 0x7c00))
