// The parts of the sine and the cosine.
//
// Write x = k pi/2 + r, with k whole and |r| <= pi/4. By the quadrant k mod 4, sin x is sin r, cos r, -sin r or -cos r.
#ifndef MATH_QUADRANTS_H
#define MATH_QUADRANTS_H

#include <math/constants/quadrants.h>
#include <math/pair.h>

typedef struct {
  real r;
  uint quadrant;
} reduced_angle;

#define HALF_WIDTH (REAL_WIDTH / 2)
#define LOW_HALF (((real_bits)1 << HALF_WIDTH) - 1)

// The high word of a * b. It is made from half words, since float code may not use 64-bit integers.
HELPER real_bits high_word_of_product(real_bits a, real_bits b) {
  real_bits a0 = a & LOW_HALF, a1 = a >> HALF_WIDTH, b0 = b & LOW_HALF, b1 = b >> HALF_WIDTH;
  real_bits middle = a1 * b0 + (a0 * b0 >> HALF_WIDTH);
  return a1 * b1 + (middle >> HALF_WIDTH) + ((a0 * b1 + (middle & LOW_HALF)) >> HALF_WIDTH);
}

// The word of 1 / (2 pi) that begins `place` bits into its table.
HELPER real_bits word_of_turns(uint place) {
  uint index = place / REAL_WIDTH, shift = place % REAL_WIDTH;
  return turns_per_radian[index] << shift | turns_per_radian[index + 1] >> 1 >> (REAL_WIDTH - 1 - shift);
}

// Payne and Hanek's reduction, for x of at least 2^12. It gives r and the quadrant.
//
// x is m 2^e with m whole. In x / (2 pi), the first e bits of 1 / (2 pi) add only whole turns, so the product starts
// after them. Three words are enough: no float comes nearer to a multiple of pi/2 than 2^-30, and no double than 2^-62.
RARE pair reduce_large_angle(real x) {
  if (!is_finite(x)) return pair_of(NAN, 0);
  real_bits m = (bits_of(x) & (LEAST_NORMAL_BITS - 1)) | LEAST_NORMAL_BITS;
  uint place = (top_word(x) >> TOP_FRACTION_WIDTH) - EXPONENT_BIAS - FRACTION_WIDTH + REAL_WIDTH;
  real_bits second = word_of_turns(place + REAL_WIDTH);
  real_bits carried = high_word_of_product(m, word_of_turns(place + 2 * REAL_WIDTH));
  real_bits low = m * second + carried;
  real_bits high = m * word_of_turns(place) + high_word_of_product(m, second) + (low < carried ? 1 : 0);

  // The top two bits are the quadrant. The others are a signed fraction of a quadrant, whose half words are exact reals.
  uint quadrant = (high + (SIGN_BIT >> 2)) >> (REAL_WIDTH - 2);
  high = high << 2 | low >> (REAL_WIDTH - 2);
  low <<= 2;
  const real unit = power_of_two(-HALF_WIDTH);
  pair a = ordered_sum((int)((signed_bits)high >> HALF_WIDTH), (uint)(high & LOW_HALF) * unit);
  pair b = ordered_sum(a.hi, (uint)(low >> HALF_WIDTH) * (unit * unit));
  pair c = ordered_sum(b.hi, (uint)(low & LOW_HALF) * (unit * unit * unit));
  pair r = product(pair_of(c.hi, a.lo + b.lo + c.lo), pair_of(HALF_PI_1 * unit, HALF_PI_2 * unit));
  return pair_of(total(r), quadrant);
}

// Below this, k is small enough for Cody and Waite's reduction, which subtracts k pi/2 in pieces.
#if HAS_FMA
#define SMALL_ANGLE_LIMIT BY_PRECISION(0x1p16f, 0x1p30)
#else
#define SMALL_ANGLE_LIMIT BY_PRECISION(0x1p12f, 0x1p20)
#endif

HELPER real less_quadrants(real x, real k) {
#if HAS_FMA
  return mul_add(k, -HALF_PI_3, mul_add(k, -HALF_PI_2, mul_add(k, -HALF_PI_1, x)));
#else
  // The short pieces have exact products with k. The second subtraction may round, so its error joins the third.
  pair rest = ordered_sum(settled(mul_add(k, -SHORT_HALF_PI_1, x)), k * -SHORT_HALF_PI_2);
  real r = settled(rest.hi + settled(mul_add(k, -SHORT_HALF_PI_3, rest.lo)));
  return mul_add(k, -SHORT_HALF_PI_REST, r);
#endif
}

// Reduces |x|. An infinity or a NaN gives a NaN.
HELPER reduced_angle reduce_angle(real x) {
  whole k = nearest_whole(fabs(x), QUADRANTS_PER_RADIAN);
  reduced_angle angle = {less_quadrants(fabs(x), k.value), k.integer};
  if (!is_smaller(x, SMALL_ANGLE_LIMIT)) {
    pair large = reduce_large_angle(fabs(x));
    angle = (reduced_angle){large.hi, (uint)large.lo};
  }
  return angle;
}

// Picks the sine of the whole angle from the sine and the cosine of r.
HELPER real sine_in_quadrant(real sin_r, real cos_r, uint quadrant) {
  return flip_sign(quadrant & 1 ? cos_r : sin_r, quadrant << 30);
}

// Both polynomials are evaluated, which is quicker on a GPU than choosing their coefficients thread by thread.
HELPER real sine_of(real r, uint quadrant) {
  real z = r * r;
  return sine_in_quadrant(mul_add(r * z, sin_polynomial(z), r), mul_add(z, cos_polynomial(z), 1), quadrant);
}

#endif
