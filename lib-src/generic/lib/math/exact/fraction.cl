// The builtins that split a number into a whole part and a fraction.
#include <math/real.h>

BUILTIN real modf(real x, __private real *whole_part) {
  *whole_part = trunc(x);
  return copysign(is_infinite(x) ? 0 : x - *whole_part, x);
}

// For a small negative x the difference would round to 1, so it is held at the largest number below 1.
HELPER real fraction_up_to(real largest, real x, real whole_part) {
  if (is_nan(x)) return x;
  if (x == 0 || is_infinite(x)) return from_bits(bits_of(x) & SIGN_BIT);
  real fraction = settled(x - whole_part);
  return fraction < largest ? fraction : largest;
}

BUILTIN real fract(real x, __private real *whole_part) {
  *whole_part = floor(x);
  return fraction_up_to(from_bits(bits_of(1) - 1), x, *whole_part);
}

#ifndef IN_DOUBLE
BUILTIN half fract(half x, __private half *whole_part) {
  *whole_part = floor((float)x);
  return fraction_up_to(1 - 0x1p-11f, x, floor((float)x));
}
#endif
