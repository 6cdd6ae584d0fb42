// Takes a number's exponent apart from its significand, and puts the two together again, subnormals included.
#ifndef MATH_EXPONENT_H
#define MATH_EXPONENT_H

#include <math/real.h>

#define EXPONENT_WIDTH (REAL_WIDTH - 1 - FRACTION_WIDTH)
#define LEAST_EXPONENT (1 - EXPONENT_BIAS)

// The bits of |x|, which are in the same order as the sizes. A device that flushes can tell subnormals apart by them.
HELPER real_bits size_bits(real x) { return bits_of(x) & ~SIGN_BIT; }
HELPER bool has_zero_bits(real x) { return size_bits(x) == 0; }

// The word must not be zero.
HELPER int leading_zeros(real_bits word) {
#if IS_GPU
  return BY_PRECISION(__builtin_clz(word), __builtin_clzl(word));
#else
  IMPORT real_bits clz(real_bits);
  return clz(word);
#endif
}

// The number significand * 2^(exponent - FRACTION_WIDTH). The significand's leading one is bit FRACTION_WIDTH.
typedef struct {
  real_bits significand;
  int exponent;
} unpacked;

// |x|. A zero, an infinity or a NaN gives nonsense but nothing undefined.
HELPER unpacked unpack(real x) {
  real_bits size = size_bits(x);
  int shift = size < LEAST_NORMAL_BITS ? leading_zeros(size | 1) - EXPONENT_WIDTH : 0;
  size <<= shift;
  int field = size >> FRACTION_WIDTH;
  return (unpacked){(size & (LEAST_NORMAL_BITS - 1)) | LEAST_NORMAL_BITS, field - EXPONENT_BIAS - shift};
}

// The significand as a real, from 1 up to 2.
HELPER real significand_of(unpacked x) { return from_bits(x.significand | bits_of(1)); }

HELPER int nearest_normal_exponent(int n) {
  int raised = n < LEAST_EXPONENT ? LEAST_EXPONENT : n;
  return raised > EXPONENT_BIAS ? EXPONENT_BIAS : raised;
}

// x * 2^n, rounded once, for any x and n.
//
// Three normal factors take any number out of range. The most extreme comes last. So an earlier product rounds only if
// it overflows, or if it is subnormal and the last factor will take it to zero anyway.
HELPER real times_power_of_two(real x, int n) {
  int last = nearest_normal_exponent(n);
  int middle = nearest_normal_exponent(n - last);
  int first = nearest_normal_exponent(n - last - middle);
  return settled(settled(x * power_of_two(first)) * power_of_two(middle)) * power_of_two(last);
}

#endif
