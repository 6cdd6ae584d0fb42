// The angle of the point (x, y), in radians and in half turns.
//
// With t the ratio of the smaller coordinate's size to the larger one's, the angle of (x, |y|) lies atan t away from
// the nearest axis.
#include <math/arcs.h>
#include <math/estimates.h>
#include <math/exponent.h>

// Between this and its reciprocal, neither the ratio of two numbers nor its correction underflows.
#define MODERATE_LIMIT BY_PRECISION(0x1p44f, 0x1p480)

// a / b, within little more than half an ulp. The ratio's error passes straight into a small angle.
HELPER real moderate_ratio(real a, real b) {
  real inverse = reciprocal(b);
  real ratio = settled(a * inverse);
  return settled(mul_add(-product_excess(ratio, b, a), inverse, ratio));
}

// smaller / larger, for any two sizes. Annex F of C99 takes 0 / 0 for 0 here, and the ratio of two infinities for 1.
RARE real extreme_ratio(real smaller, real larger) {
  if (is_nan(smaller) || is_nan(larger)) return NAN;
  if (is_infinite(larger)) return is_infinite(smaller) ? 1 : 0;
  // A GPU that flushes has compared two subnormals as zeros, so they may be in either order.
  if (has_zero_bits(smaller) || (IS_GPU && larger == 0)) return 0;
  unpacked a = unpack(smaller), b = unpack(larger);
  return times_power_of_two(moderate_ratio(significand_of(a), significand_of(b)), a.exponent - b.exponent);
}

// The angle of (x, |y|).
HELPER arc arc_of_point(real y, real x) {
  // Mesa's compiler may make fmin and fmax of a comparison of reals, and so lose a NaN.
  bool is_steep = IS_GPU ? fabs(y) > fabs(x) : size_bits(y) > size_bits(x);
  real smaller = fabs(is_steep ? x : y), larger = fabs(is_steep ? y : x);
  real t = moderate_ratio(smaller, larger);
  // A NaN that escapes this test spreads to t.
  if (is_smaller(smaller, 1 / MODERATE_LIMIT) || !is_smaller(larger, MODERATE_LIMIT))
    t = extreme_ratio(smaller, larger);
  t = flip_sign(t, top_word(x));
  return arc_of_tangent(is_steep ? 1 : has_sign(x) ? (real)2 : 0, is_steep ? -t : t);
}

BUILTIN real atan2(real y, real x) { return flip_sign(in_radians(arc_of_point(y, x)), top_word(y)); }

// The results for two infinities must be exact.
BUILTIN real atan2pi(real y, real x) {
  real turns = in_half_turns(arc_of_point(y, x));
  if (is_infinite(x) && is_infinite(y)) turns = has_sign(x) ? 0.75f : 0.25f;
  return flip_sign(turns, top_word(y));
}
