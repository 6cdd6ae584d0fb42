// e^x. math/exp.h explains the method.
#include <math/exp.h>

BUILTIN real exp(real x) {
  whole k = nearest_whole(x, LOG2_E);
  return exp_from_factors(x, exp_near_zero(less_multiple_of_ln2(x, k)), k.integer);
}
