// The root of x^2 + y^2.
//
// Both are divided by a power of two near the larger, so that their sum of squares s stays in range. An estimate r of
// 1 / sqrt(s) gives the root t = s r, which Newton's step t - (t^2 - s) r / 2 refines. The root is then so nearly
// correctly rounded that it gives back |x| when y is zero.
#include <math/estimates.h>
#include <math/pair.h>

// The top word of a power of two near the larger of |x| and |y|. Its exponent field is one more than a multiple of 4,
// so that it and its reciprocal are both normal.
HELPER uint unit_for(real x, real y) {
  const uint mask = TOP_INFINITY - 3 * TOP_LEAST_NORMAL;
  uint of_x = top_word(x) & mask, of_y = top_word(y) & mask;
  return (of_x > of_y ? of_x : of_y) + TOP_LEAST_NORMAL;
}

BUILTIN real hypot(real x, real y) {
  uint unit = unit_for(x, y);
  real per_unit = with_top_word(0, 2 * top_word(1) - unit);
  real a = settled(x * per_unit), b = settled(y * per_unit);
  // The least normal number keeps s from zero. It shows only when x and y are zeros, and then the result underflows.
  real s = settled(mul_add(a, a, mul_add(b, b, from_bits(LEAST_NORMAL_BITS))));
  real r = rough_reciprocal_root(s);
  real t = settled(s * r);
#ifdef IN_DOUBLE
  t = settled(mul_add(mul_add(t, t, -s), -0.5f * r, t));
#endif
  t = settled(mul_add(product_excess(t, t, s), -0.5f * r, t));
  real root = t * with_top_word(0, unit);
  return is_infinite(x) || is_infinite(y) ? INFINITY : root;
}
