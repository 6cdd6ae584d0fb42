// Comparisons of numbers without a sign, which treat a NaN alike under every compiler.
#ifndef MATH_SIZES_H
#define MATH_SIZES_H

#include <math/real.h>

// Whether a > b, which is false if either is a NaN. Neither may have its sign bit set.
HELPER bool exceeds(real a, real b) {
#if IS_GPU
  return a > b;
#else
  return bits_of(a) > bits_of(b) && !is_nan(a);
#endif
}

// The smaller of a and the limit. Unlike fmin, it keeps a NaN.
HELPER real at_most(real a, real limit) { return exceeds(a, limit) ? limit : a; }

// Whether low <= x < high, for positive limits. As doubles, they must have low words of zero.
HELPER bool is_between(real x, real low, real high) {
  return top_word(x) - top_word(low) < top_word(high) - top_word(low);
}

#endif
