// The sine, the cosine and the tangent. They share a file, and so one reduce_large_angle. math/quadrants.h and
// math/tangent.h explain the methods.
#include <math/constants/tan.h>
#include <math/quadrants.h>
#include <math/tangent.h>

BUILTIN real sin(real x) {
  reduced_angle angle = reduce_angle(x);
  return flip_sign(sine_of(angle.r, angle.quadrant), top_word(x));
}

// The cosine is the sine of an angle one quadrant further on.
BUILTIN real cos(real x) {
  reduced_angle angle = reduce_angle(x);
  return sine_of(angle.r, angle.quadrant + 1);
}

BUILTIN real sincos(real x, __private real *cosine) {
  reduced_angle angle = reduce_angle(x);
  *cosine = sine_of(angle.r, angle.quadrant + 1);
  return flip_sign(sine_of(angle.r, angle.quadrant), top_word(x));
}

BUILTIN real tan(real x) {
  reduced_angle angle = reduce_angle(x);
  real z = angle.r * angle.r;
  real p = cot_polynomial(z);
  real g = settled(mul_add(z, p, 1));
  pair exact_g = pair_of(g, mul_add(z, p, settled(1 - g)));
  // Only a float's bound leaves room for the rounding of g.
  return flip_sign(tangent_in_quadrant(angle.r, exact_g, BY_PRECISION(false, true), angle.quadrant), top_word(x));
}
