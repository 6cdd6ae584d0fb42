// The logarithm of the gamma function's size.
//
// From 4 on, Stirling's formula is (x - 1/2) (ln x - 1) + c + P(1 / x^2) / x. In the middle, the two zeros are taken
// out as factors, which keeps the relative error small beside them: lgamma x = (x - 1) (x - 2) R(x). R is singular all
// along the negative axis. As a function of (x - 2) / (x + 2) it is much smoother, and a polynomial fits it. Below the
// middle, lgamma x = lgamma(x + 1) - ln x.
#include <math/constants/lgamma.h>
#include <math/estimates.h>

IMPORT real log(real), sinpi(real);

// x must be positive and finite.
HELPER real lgamma_of_positive(real x) {
  real ln_x = log(x);
  if (is_smaller(x, LGAMMA_MIDDLE_HIGH)) {
    bool is_low = is_smaller(x, LGAMMA_MIDDLE_LOW);
    real less_one = settled(is_low ? x : x - 1), less_two = settled(less_one - 1);
    real quotient = lgamma_middle_polynomial(quick_quotient(less_two, less_one + 3));
    return mul_add(less_one * less_two, settled(quotient), is_low ? -ln_x : 0);
  }
  // If this underflows, its term is far too small to matter.
  real t = reciprocal(x);
  real rest = mul_add(t, lgamma_stirling_polynomial(t * t), STIRLING_CONSTANT);
  return mul_add(settled(x - 0.5f), settled(ln_x - 1), settled(rest));
}

// Below this size, lgamma x rounds to -ln |x|.
#define TINY_LIMIT 0x1p-60f

// For an x that is not both positive and normal. By the reflection formula, gamma(x) gamma(-x) = -pi / (x sin(pi x)).
// Beside the zeros on the negative axis the terms cancel, so only the absolute error is small there.
RARE real lgamma_of_other(real x) {
  if (!is_finite(x)) return fabs(x);
  if (is_smaller(x, TINY_LIMIT)) return -log(fabs(x));
  if (floor(x) == x) return INFINITY;
  return LN_PI - log(fabs(x * sinpi(x))) - lgamma_of_positive(-x);
}

BUILTIN real lgamma(real x) { return is_positive_normal(x) ? lgamma_of_positive(x) : lgamma_of_other(x); }

// The sign of gamma changes at each pole, where OpenCL takes it to be zero.
HELPER int sign_of_gamma(real x) {
  if (x > 0) return 1;
  if (floor(x) == x) return 0;
  real pairs_of_poles = 0.5f * floor(x);
  return floor(pairs_of_poles) == pairs_of_poles ? 1 : -1;
}

BUILTIN real lgamma_r(real x, __private int *sign) {
  *sign = sign_of_gamma(x);
  return lgamma(x);
}
