// The reciprocal of the square root. Dividing 1 by the root would round twice, and be up to 1.5 ulp off.
//
// For an estimate y, let e = 1 - x y^2. The result is y / sqrt(1 - e) = y (1 + e / 2 + 3 e^2 / 8 + ...).
#include <math/estimates.h>
#include <math/pair.h>

// This even power of two makes every subnormal normal.
#define SUBNORMAL_SHIFT BY_PRECISION(24, 52)

BUILTIN real rsqrt(real x) {
  bool is_subnormal = is_smaller(x, from_bits(LEAST_NORMAL_BITS));
  if (is_subnormal) x *= power_of_two(SUBNORMAL_SHIFT);
  real y = rough_reciprocal_root(x);
  pair root = exact_product(x, y);
  real e = mul_add(-root.lo, y, mul_add(-root.hi, y, 1));
  real result = mul_add(y * e, BY_PRECISION(0.5f, mul_add(e, 0.375f, 0.5f)), y);
  if (is_subnormal) result *= power_of_two(SUBNORMAL_SHIFT / 2);
  real of_special = x == 0 ? copysign(INFINITY, x) : x > 0 ? 0 : NAN;
  return is_positive_normal(x) ? result : of_special;
}
