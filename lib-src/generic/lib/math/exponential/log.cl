// The logarithms to the bases e, 2 and 10. math/log.h explains the reduction.
//
// A float needs so few bits that a polynomial in f is quicker than the division that a double uses.
#include <math/constants/log10.h>
#include <math/constants/log2.h>
#include <math/log.h>

#ifdef IN_DOUBLE
// With s = f / (2 + f), 2s is f - s f, and so ln(1 + f) = f - s (f - s^2 P(s^2)). The quotient's error then reaches
// only the second term, which is at most a fifth of the whole.
HELPER real log_of_parts(real e, real f) {
  real s = quick_quotient(f, f + 2);
  real z = s * s;
  real correction = mul_add(s, mul_add(-z, log_polynomial(z), f), e * -LN2_LO);
  return mul_add(e, LN2_HI, settled(f - settled(correction)));
}

HELPER real log2_of_parts(real e, real f) { return e + scaled_log(f, pair_of(LOG2_E_HI, LOG2_E_LO), -0.0f); }

HELPER real log10_of_parts(real e, real f) {
  return mul_add(e, DIGITS_PER_OCTAVE_HI, scaled_log(f, pair_of(LOG10_E_HI, LOG10_E_LO), e * DIGITS_PER_OCTAVE_LO));
}
#else
// In each of these, the term in f goes in last and unrounded, so that only the smaller terms bring errors of their own.
HELPER real log_of_parts(real e, real f) { return mul_add(e, LN2, settled(mul_add(f * f, log_polynomial(f), f))); }

HELPER real log2_of_parts(real e, real f) { return e + settled(mul_add(f, LOG2_E, settled(f * log2_polynomial(f)))); }

HELPER real log10_of_parts(real e, real f) {
  return mul_add(e, DIGITS_PER_OCTAVE, settled(mul_add(f, LOG10_E_HI, settled(f * log10_polynomial(f)))));
}
#endif

// Both results are computed for every argument, which is quicker than a branch.
#define LOGARITHM(name)                                                                                                \
  BUILTIN real name(real x) {                                                                                          \
    int shift = normalise_for_log(&x);                                                                                 \
    log_parts parts = split_for_log(x, shift);                                                                         \
    real usual = name##_of_parts(parts.e, parts.f), special = log_of_special(x);                                       \
    return is_positive_normal(x) ? usual : special;                                                                    \
  }

LOGARITHM(log)
LOGARITHM(log2)
LOGARITHM(log10)
