// The hyperbolic sine and cosine.
//
// Write |x| = k ln 2 + r, as math/exp.h does. By the addition theorems, and with w = 4^-k,
//
//   sinh |x| = 2^(k - 1) ((1 - w) cosh r + (1 + w) sinh r)
//   cosh x   = 2^(k - 1) ((1 + w) cosh r + (1 - w) sinh r)
//
// That takes no division, and one formula serves from the subnormals, where 1 - w is zero, up to overflow.
#include <math/constants/hyperbolic.h>
#include <math/exp.h>
#include <math/exp_estimate.h>

// Here both functions overflow, but 2^(k - 2) does not yet.
#define HYPERBOLIC_LIMIT BY_PRECISION(89.5f, 710.5)

// (e^|x| + sign e^-|x|) / 2. The bracket is doubled, so that the power before it stays finite.
HELPER real mean_of_exponentials(real x, real sign) {
  real size = clamp_size(fabs(x), HYPERBOLIC_LIMIT);
  whole k = nearest_whole(size, LOG2_E);
  pair terms = terms_less_multiple_of_ln2(size, k);
  real r = settled(terms.hi + terms.lo), z = r * r;
  uint octaves = k.integer;
  real twice_w = sign * power_of_two(1 - 2 * (int)(octaves < NEGLIGIBLE_OCTAVES ? octaves : NEGLIGIBLE_OCTAVES));
  real of_cosh = settled(2 + twice_w), of_sinh = settled(2 - twice_w);
  // The leading terms, 1 and r, are summed apart from the others, since they may cancel.
  real head = settled(mul_add(of_sinh, terms.hi, of_cosh));
  real tail = mul_add(of_sinh, mul_add(r * z, sinh_polynomial(z), terms.lo), of_cosh * z * cosh_polynomial(z));
  return settled(head + settled(tail)) * power_of_two(octaves - 2);
}

BUILTIN real sinh(real x) { return copysign(mean_of_exponentials(x, -1), x); }

BUILTIN real cosh(real x) {
#if HAS_EXP2_ESTIMATE
  // Nothing cancels in this sum, so estimates are enough. A reciprocal too small to be normal does not show in it.
  real larger = estimate_power(fabs(x), OCTAVES_OF_E_HI, OCTAVES_OF_E_LO, -1);
  return mul_add(rough_reciprocal(larger), 0.25f, larger);
#else
  return mean_of_exponentials(x, 1);
#endif
}
