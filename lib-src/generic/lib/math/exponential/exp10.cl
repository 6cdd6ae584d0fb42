// 10^x.
//
// Write x = k log10(2) + r, with k whole and |r| <= log10(2) / 2. Then 10^x = 2^k (1 + r P(r)). math/exp_estimate.h
// explains the method for hardware that can estimate 2^x.
#include <math/clamp.h>
#include <math/constants/exp10.h>
#include <math/exp_estimate.h>

// From this size on, 10^x rounds to zero or to infinity.
#define EXP10_LIMIT BY_PRECISION(46.0f, 324.0)

BUILTIN real exp10(real x) {
#if HAS_EXP2_ESTIMATE
  return estimate_power(x, OCTAVES_OF_TEN_HI, OCTAVES_OF_TEN_LO, 0);
#else
  x = clamp_size(x, EXP10_LIMIT);
  whole k = nearest_whole(x, LOG2_10);
  real r = mul_add(k.value, -LOG10_2_LO, settled(mul_add(k.value, -LOG10_2_HI, x)));
  return scale(mul_add(r, exp10_polynomial(r), 1), k.integer);
#endif
}
