// The toolbox of every scalar math function: the basic operations, and a number's bits.
#ifndef MATH_REAL_H
#define MATH_REAL_H

#include <math/precision.h>

#if IS_GPU
#define INTRINSIC(name) BY_PRECISION(__builtin_##name##f, __builtin_##name)
HELPER real fabs(real x) { return INTRINSIC(fabs)(x); }
HELPER real copysign(real x, real sign) { return INTRINSIC(copysign)(x, sign); }
HELPER real floor(real x) { return INTRINSIC(floor)(x); }
HELPER real trunc(real x) { return INTRINSIC(trunc)(x); }
HELPER real rint(real x) { return INTRINSIC(rint)(x); }
HELPER real sqrt(real x) { return INTRINSIC(sqrt)(x); }
#else
IMPORT real fabs(real), copysign(real, real);
IF_FLOAT(IMPORT real floor(real), trunc(real), rint(real);)
// The root of a float may be 3 ulp off here.
IMPORT real sqrt(real);
IMPORT real mad(real, real, real);
#endif

// a * b + c. Without HAS_FMA the product may or may not be rounded, and the caller must be right both ways.
HELPER real mul_add(real a, real b, real c) {
#if HAS_FMA
  return INTRINSIC(fma)(a, b, c);
#else
  return mad(a, b, c);
#endif
}

HELPER real_bits bits_of(real x) { return AS(real_bits, x); }
HELPER real from_bits(real_bits bits) { return AS(real, bits); }

// x itself, rounded. It keeps the consumer's compiler from turning (x + a) - a into x, or from fusing a product whose
// rounding error is accounted for. That compiler cannot see through the integer step, which changes only one NaN.
HELPER real settled(real x) {
#if MAY_REASSOCIATE
  IMPORT real_bits min(real_bits, real_bits);
  return from_bits(min(bits_of(x), ~(real_bits)1));
#else
  return x;
#endif
}

// The top 32 bits hold the sign and the exponent. Work on them alone costs no more for a double than for a float.
#define TOP_FRACTION_WIDTH BY_PRECISION(23, 20)
#define TOP_SIGN 0x80000000u
#define TOP_LEAST_NORMAL (1u << TOP_FRACTION_WIDTH)
#define TOP_INFINITY (TOP_SIGN - TOP_LEAST_NORMAL)

#ifdef IN_DOUBLE
HELPER uint top_word(real x) { return AS(uint2, x).hi; }
HELPER uint low_word(real x) { return AS(uint2, x).lo; }
HELPER real with_top_word(real x, uint word) { return AS(real, ((uint2)(low_word(x), word))); }
#else
HELPER uint top_word(real x) { return bits_of(x); }
HELPER uint low_word(real x) { return bits_of(x); }
HELPER real with_top_word(real x, uint word) { return from_bits(word); }
#endif

// These look at the bits, because Mesa's compiler may assume that a comparison meets no NaN.
HELPER bool is_nan(real x) { return (bits_of(x) & ~SIGN_BIT) > INFINITY_BITS; }
HELPER bool is_infinite(real x) { return (bits_of(x) & ~SIGN_BIT) == INFINITY_BITS; }
HELPER bool is_finite(real x) { return (top_word(x) & ~TOP_SIGN) < TOP_INFINITY; }
HELPER bool is_positive_normal(real x) { return top_word(x) - TOP_LEAST_NORMAL < TOP_INFINITY - TOP_LEAST_NORMAL; }
HELPER bool has_sign(real x) { return (int)top_word(x) < 0; }

// Whether |x| < limit, which is false for a NaN. As a double, the limit must have a low word of zero.
HELPER bool is_smaller(real x, real limit) {
#if IS_GPU && !defined(IN_DOUBLE)
  return fabs(x) < limit;
#else
  return (top_word(x) & ~TOP_SIGN) < top_word(limit);
#endif
}

#if !IS_GPU && defined(IN_DOUBLE)
// Mesa's CPU device rounds no double beyond 2^24. From 2^52 on there is no fraction, so adding that rounds one away.
HELPER real rint(real x) { return is_smaller(x, 0x1p52) ? copysign(settled(fabs(x) + 0x1p52) - 0x1p52, x) : x; }
HELPER real floor(real x) { return rint(x) > x ? rint(x) - 1 : rint(x); }
HELPER real trunc(real x) { return copysign(floor(fabs(x)), x); }
#endif

// -x if the top bit of `word` is set, and otherwise x.
HELPER real flip_sign(real x, uint word) { return with_top_word(x, top_word(x) ^ (word & TOP_SIGN)); }

// x * 2^n, where x and the result are both normal.
HELPER real shift_exponent(real x, int n) { return with_top_word(x, top_word(x) + ((uint)n << TOP_FRACTION_WIDTH)); }

// 2^n, which must be normal.
HELPER real power_of_two(int n) { return shift_exponent(1, n); }

// x * 2^n, for x within a factor 4 of 1 and |n| up to twice the largest exponent. The first product is exact, so the
// result is rounded once, whether it overflows or is subnormal.
HELPER real scale(real x, int n) { return settled(x * power_of_two(n >> 1)) * power_of_two(n - (n >> 1)); }

// A whole number, in both forms.
typedef struct {
  real value;
  int integer;
} whole;

// The whole number nearest to a * b, which must be below 2^22 in size, or below 2^31 as a double. Adding 1.5 times a
// large power of two rounds the fraction away, and leaves the integer in the sum's low bits. That takes no conversion,
// so any other product gives nonsense but nothing undefined.
HELPER whole nearest_whole(real a, real b) {
  const real shifter = BY_PRECISION(0x1.8p23f, 0x1.8p52);
  real sum = settled(mul_add(a, b, shifter));
  return (whole){settled(sum - shifter), (int)(low_word(sum) - low_word(shifter))};
}

#endif
