// The hyperbolic tangent.
#include <math/constants/hyperbolic.h>
#include <math/exp.h>
#include <math/quotient.h>

#if HAS_EXP2_ESTIMATE
// tanh |x| = 1 - 2 / (e^(2 |x|) + 1). From 1 on, the quotient is below a quarter, so that estimates are enough for it.
// A polynomial serves below that.
BUILTIN real tanh(real x) {
  real size = fabs(x), z = x * x;
  real near_zero = mul_add(size * z, tanh_polynomial(z), size);
  real near_one = mul_add(rough_reciprocal(exp2_estimate(size * (2 * LOG2_E)) + 1), -2, 1);
  return copysign(size < 1 ? near_zero : near_one, x);
}
#else
// From this size on, the result rounds to 1.
#define TANH_LIMIT BY_PRECISION(9.5f, 19.5)

// tanh |x| = t / (t + 2), with t = e^(2 |x|) - 1. One step of Newton's method takes out the errors of the sum and of
// the division, which leaves that of t.
BUILTIN real tanh(real x) {
  real t = settled(exp_less_one(2 * clamp_size(fabs(x), TANH_LIMIT)));
  // The low part is exact even where t is the larger, until 2 is less than an ulp of it.
  pair sum = ordered_sum(2, t);
  real inverse = reciprocal(sum.hi);
  real q = settled(t * inverse);
  return copysign(mul_add(mul_add(-q, sum.lo, quotient_residual(t, sum.hi, q)), inverse, q), x);
}
#endif
