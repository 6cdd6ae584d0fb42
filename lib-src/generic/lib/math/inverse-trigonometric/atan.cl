// The inverse tangent, in radians and in half turns.
//
// Up to 1, atan x = x (1 + z P(z)) with z = x^2. Above that, atan x = pi/2 - atan(1 / x).
#include <math/arcs.h>
#include <math/clamp.h>
#include <math/estimates.h>

// 1 / a within an ulp, for a >= 1. Where that is too small to show beside pi/2, any number as small will do.
HELPER real cotangent_of(real a) {
#if IS_GPU && !defined(IN_DOUBLE)
  // A GPU's reciprocal of a float is that exact already, and is zero at infinity.
  return reciprocal(a);
#else
  a = clamp_size(a, 0x1p64f);
  real inverse = reciprocal(a);
  IF_FLOAT(inverse = settled(mul_add(settled(mul_add(-a, inverse, 1)), inverse, inverse));)
  return inverse;
#endif
}

// atan |x|
HELPER arc arc_of_slope(real x) {
  bool is_steep = !is_smaller(x, 1);
  real cotangent = cotangent_of(fabs(x));
  return arc_of_tangent(is_steep ? 1 : 0, is_steep ? -cotangent : fabs(x));
}

BUILTIN real atan(real x) { return flip_sign(in_radians(arc_of_slope(x)), top_word(x)); }
BUILTIN real atanpi(real x) { return flip_sign(in_half_turns(arc_of_slope(x)), top_word(x)); }
