// The builtins that read or change a number's exponent. math/exponent.h does the work.
#include <math/exponent.h>

// These are the values in clang's header, which the kernel is compiled with.
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN __INT_MAX__

BUILTIN real ldexp(real x, int n) { return times_power_of_two(x, n); }

BUILTIN real frexp(real x, __private int *exponent) {
  unpacked parts = unpack(x);
  bool has_exponent = is_finite(x) && !has_zero_bits(x);
  *exponent = has_exponent ? parts.exponent + 1 : 0;
  return has_exponent ? flip_sign(shift_exponent(significand_of(parts), -1), top_word(x)) : x;
}

BUILTIN int ilogb(real x) { return has_zero_bits(x) ? FP_ILOGB0 : is_finite(x) ? unpack(x).exponent : FP_ILOGBNAN; }

BUILTIN real logb(real x) { return has_zero_bits(x) ? -INFINITY : is_finite(x) ? (real)unpack(x).exponent : fabs(x); }
