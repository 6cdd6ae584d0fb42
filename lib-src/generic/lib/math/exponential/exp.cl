// e^x. math/exp.h explains the method, and math/exp_estimate.h the one for hardware that can estimate 2^x.
#include <math/exp.h>
#include <math/exp_estimate.h>

BUILTIN real exp(real x) {
#if HAS_EXP2_ESTIMATE
  return estimate_power(x, OCTAVES_OF_E_HI, OCTAVES_OF_E_LO, 0);
#else
  x = clamp_size(x, EXP_LIMIT);
  whole k = nearest_whole(x, LOG2_E);
  return scale(exp_near_zero(less_multiple_of_ln2(x, k)), k.integer);
#endif
}
