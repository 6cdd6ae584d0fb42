// The sine and the cosine. math/quadrants.h explains the method. They share a file, and so one reduce_large_angle.
#include <math/quadrants.h>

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
