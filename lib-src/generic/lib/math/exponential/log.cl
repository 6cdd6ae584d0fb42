// The natural logarithm. math/log.h explains the reduction.
#include <math/log.h>

BUILTIN real log(real x) {
  int shift = normalise_for_log(&x);
  if (shift != 0 && !is_positive_normal(x)) return log_of_special(x);
  log_parts parts = split_for_log(x, shift);
  real e = parts.e, f = parts.f;
#ifdef IN_DOUBLE
  // With s = f / (2 + f), 2s is f - s f, and so ln(1 + f) = f - s (f - s^2 P(s^2)). The quotient's error then reaches
  // only the second term, which is at most a fifth of the whole.
  real s = quick_quotient(f, f + 2);
  real z = s * s;
  real correction = mul_add(s, mul_add(-z, log_polynomial(z), f), e * -LN2_LO);
  return mul_add(e, LN2_HI, settled(f - settled(correction)));
#else
  // A float needs so few bits that a polynomial in f is quicker than the division: ln(1 + f) = f + f^2 P(f).
  return mul_add(e, LN2, settled(mul_add(f * f, log_polynomial(f), f)));
#endif
}
