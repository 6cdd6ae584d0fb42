// Tests that let a function deal with its rare arguments without a branch, and that hold for a NaN in Mesa too.
#ifndef MATH_CLAMP_H
#define MATH_CLAMP_H

#include <math/real.h>

// Whether x is zero, or a subnormal that the device flushes.
HELPER bool is_zero(real x) { return (IS_GPU || is_smaller(x, 1)) && x == 0; }

// x, with its size cut down to the limit, which must suit is_smaller. A NaN stays. A double keeps its low word, and so
// may lie beyond the limit by a millionth.
HELPER real clamp_size(real x, real limit) {
  bool is_beyond = IS_GPU ? fabs(x) > limit : !is_smaller(x, limit) && !is_nan(x);
  return with_top_word(x, is_beyond ? (top_word(x) & TOP_SIGN) | top_word(limit) : top_word(x));
}

#endif
