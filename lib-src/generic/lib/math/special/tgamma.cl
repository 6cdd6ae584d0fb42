// The gamma function.
//
// With y = |x| + 1, Stirling's formula is ln gamma(y) = (y - 1/2) (ln y - 1) + P(1 / y), and one polynomial serves all
// y from 1 on. For a positive x, gamma(x) = gamma(y) / x. For a negative one, the reflection formula gives
// gamma(x) = pi / (gamma(y) sin(pi x)). Both are an exponential over a divisor.
//
// An absolute error in the exponent becomes a relative error of the result, so the first term is a pair.
#include <math/constants/tgamma.h>
#include <math/exp_of_terms.h>
#include <math/log.h>

IMPORT real sinpi(real);

// Below this size, gamma(x) is 1 / x to far less than an ulp.
#define TINY_LIMIT 0x1p-60f
// Up to here, gamma(x) is finite.
#define FINITE_LIMIT BY_PRECISION(35.0f, 171.0)

// ln gamma(a + 1), for 0 <= a < GAMMA_LIMIT. Any other a gives nonsense but nothing undefined.
HELPER exp_terms log_factorial(real a) {
  real y = settled(a + 1), t = reciprocal(y);
  pair ln_y = log_as_pair(split_for_log(y, 0));
  pair lead = product(pair_of(settled(ln_y.hi - 1), ln_y.lo), settled(y - 0.5f));
  // Rounding y loses a little of a. The slope of ln gamma is about ln y - 1 / (2y).
  real lost = settled(a - settled(y - 1));
  return (exp_terms){lead.hi, settled(gamma_polynomial(t)), mul_add(lost, mul_add(t, -0.5f, ln_y.hi), lead.lo)};
}

// The number value * 2^k.
typedef struct {
  real value;
  int k;
} scaled;

// e^exponent / divisor. The reciprocal's relative error is taken out of the exponent, where that costs no rounding.
HELPER scaled exp_over(exp_terms exponent, real divisor) {
  real inverse = reciprocal(divisor);
  exponent.small -= product_excess(inverse, divisor, 1);
  exp_factors power = exp_of_terms(exponent);
  return (scaled){settled(mul_add(inverse, power.excess, inverse)), power.k};
}

// For an x that is negative, tiny or large. The terms are those of log_factorial(|x|).
RARE real tgamma_of_other(real x, real large, real moderate, real small) {
  if (is_nan(x)) return NAN;
  if (is_smaller(x, TINY_LIMIT)) return 1 / x;
  exp_terms exponent = {large, moderate, small};
  real divisor = x;
  if (has_sign(x)) {
    if (floor(x) == x) return NAN;
    // The exponent takes pi/2 and not pi, because its logarithm is so near to P that they subtract exactly.
    exponent = (exp_terms){-large, settled(LN_HALF_PI_HI - moderate), LN_HALF_PI_LO - small};
    divisor = settled(0.5f * sinpi(x));
  }
  if (!is_smaller(x, GAMMA_LIMIT)) return has_sign(x) ? from_bits(bits_of(divisor) & SIGN_BIT) : INFINITY;
  scaled result = exp_over(exponent, divisor);
  // The value may be far from 1, but it is normal after half of the scaling, so it is still rounded only once.
  return scale(result.value, result.k);
}

BUILTIN real tgamma(real x) {
  exp_terms exponent = log_factorial(fabs(x));
  bool is_common = top_word(x) - top_word(TINY_LIMIT) < top_word(FINITE_LIMIT) - top_word(TINY_LIMIT);
  if (!is_common) return tgamma_of_other(x, exponent.large, exponent.moderate, exponent.small);
  scaled result = exp_over(exponent, x);
  real gamma = shift_exponent(result.value, result.k);
  // Rounding makes the small factorials exact, as their callers expect.
  return rint(x) == x ? rint(gamma) : gamma;
}
