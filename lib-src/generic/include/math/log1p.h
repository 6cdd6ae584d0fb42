// ln(1 + x), which the inverse hyperbolic functions share.
//
// Write 1 + x = 2^e (1 + f), as math/log.h does, but with 1 + f between 3/4 and 3/2. On that range, f = 2^-e x +
// (2^-e - 1) takes no rounding that matters, so nothing is lost where 1 + x is not a real. The one exception is the
// real just below 1/2, whose sum with 1 rounds up to 3/2. It gets ln(3/2), rounded down to within an ulp of it.
#ifndef MATH_LOG1P_H
#define MATH_LOG1P_H

#include <math/constants/log1p.h>
#include <math/log.h>

// ln(1 + x) + shift ln 2, for a finite x above -1. A zero may lose its sign.
HELPER real log_of_one_plus(real x, int shift) {
  int exponent = (int)(top_word(x + 1) - top_word(0.75f)) >> TOP_FRACTION_WIDTH;
  // 2^-e itself may be subnormal.
  real offset = settled(mul_add(power_of_two(2 - exponent), 0.25f, -1));
  real e = exponent_as_real(exponent, shift), f = settled(shift_exponent(x, -exponent) + offset);
#ifdef IN_DOUBLE
  pair terms = log_terms(f);
  return mul_add(e, LN2_HI, settled(terms.hi + settled(mul_add(e, LN2_LO, terms.lo))));
#else
  return mul_add(e, LN2, settled(mul_add(f * f, log1p_polynomial(f), f)));
#endif
}

#endif
