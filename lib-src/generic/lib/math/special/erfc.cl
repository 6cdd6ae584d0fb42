// The complementary error function.
//
// For a = |x|, erfc a falls like e^(-a^2) / a. With t = 1 / (a + ERFC_POLE), it is 2t e^(-a^2 + P), where P lies
// between about -1 and 1/2, and is close to one polynomial in t for every a. For a negative x, erfc x = 2 - erfc a.
#include <math/clamp.h>
#include <math/constants/erfc.h>
#include <math/estimates.h>
#include <math/exp_of_terms.h>

// The result is first made larger by this power of two, so that one last product rounds it if it is subnormal.
#define HEADROOM 64

BUILTIN real erfc(real x) {
  real a = clamp_size(fabs(x), ERFC_LIMIT);
  real t = reciprocal(a + ERFC_POLE);
  // An exact t would make this equal to a t, so their difference is t's relative error. The condition polynomial is
  // the factor by which that error reaches the result. The error of rounding `share` itself nearly cancels.
  real share = settled(mul_add(t, -ERFC_POLE, 1));
  real t_error = settled(mul_add(-a, t, share));
  real centred = settled(share - 0.5f);

  pair square = exact_product(a, a);
  real correction = mul_add(t_error, erfc_condition_polynomial(centred), -square.lo);
  exp_factors power = exp_of_terms((exp_terms){-square.hi, settled(erfc_polynomial(centred)), correction});
  real factor = shift_exponent(t, (uint)power.k + 1 + HEADROOM);
  real tail = settled(settled(mul_add(factor, power.excess, factor)) * power_of_two(-HEADROOM));
  return has_sign(x) ? 2 - tail : tail;
}
