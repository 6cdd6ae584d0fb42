// 2^x.
//
// Write x = k + r, with k whole and |r| <= 1/2, which takes no rounding. Then 2^x = 2^k (1 + r P(r)), which is exact
// for a whole x.
#include <math/clamp.h>
#include <math/constants/exp2.h>
#include <math/estimates.h>

// From this size on, 2^x rounds to zero or to infinity.
#define EXP2_LIMIT BY_PRECISION(151.0f, 1076.0)

BUILTIN real exp2(real x) {
#if HAS_EXP2_ESTIMATE
  // The estimate has no subnormal results, so those are scaled down from normal ones.
  bool is_tiny = x < 1 - EXPONENT_BIAS;
  real power = exp2_estimate(is_tiny ? x + REAL_WIDTH : x);
  return is_tiny ? power * power_of_two(-REAL_WIDTH) : power;
#else
  x = clamp_size(x, EXP2_LIMIT);
  whole k = nearest_whole(x, 1);
  real r = settled(x - k.value);
  return scale(mul_add(r, exp2_polynomial(r), 1), k.integer);
#endif
}
