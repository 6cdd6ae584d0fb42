// The parts of the exponential function.
//
// Write x = k ln 2 + r, with k whole and |r| <= ln 2 / 2. Then e^x = 2^k e^r, and a polynomial gives e^r.
#ifndef MATH_EXP_H
#define MATH_EXP_H

#include <math/clamp.h>
#include <math/constants/exp.h>
#include <math/constants/expm1.h>
#include <math/constants/ln2.h>
#include <math/pair.h>

// Below this size of x, e^x is normal.
#define EXP_NORMAL_LIMIT BY_PRECISION(87.0f, 708.0)
// From this size on, e^x rounds to zero or to infinity.
#define EXP_LIMIT BY_PRECISION(105.0f, 746.0)

// r, for the k of x.hi. The first step is exact, with or without fma.
HELPER real less_multiple_of_ln2(pair x, whole k) {
  return settled(mul_add(k.value, -LN2_HI, x.hi)) + settled(mul_add(k.value, -LN2_LO, x.lo));
}

HELPER real less_multiple_of_ln2(real x, whole k) {
  return mul_add(k.value, -LN2_LO, settled(mul_add(k.value, -LN2_HI, x)));
}

// r as two terms, for a function whose result may be no larger than r, so that the rounding of r would show. The high
// term is exact, and has no bits below those of x and of LN2_HI.
HELPER pair terms_less_multiple_of_ln2(real x, whole k) {
  return pair_of(settled(mul_add(k.value, -LN2_HI, x)), settled(k.value * -LN2_LO));
}

// e^r = 1 + r (1 + r P(r)).
HELPER real exp_near_zero(real r) { return mul_add(r, settled(mul_add(r, exp_polynomial(r), 1)), 1); }

// e^x, from its two factors e^r and 2^k. Those may be nonsense where x is large or not finite.
HELPER real exp_from_factors(real x, real exp_r, int k) {
  if (is_smaller(x, EXP_NORMAL_LIMIT)) return shift_exponent(exp_r, k);
  if (is_smaller(x, EXP_LIMIT)) return scale(exp_r, k);
  return is_nan(x) ? NAN : has_sign(x) ? 0 : INFINITY;
}

// e^(x.hi + x.lo), where x.lo is no more than a few ulp of x.hi.
HELPER real exp_of_pair(pair x) {
  whole k = nearest_whole(x.hi, LOG2_E);
  return exp_from_factors(x.hi, exp_near_zero(less_multiple_of_ln2(x, k)), k.integer);
}

// A term 2^-k no longer shows beside 1 if k is this large.
#define NEGLIGIBLE_OCTAVES 60

// e^x - 1 = 2^k ((1 - 2^-k) + r + r^2 P(r)), for an x whose k is no more than one past the largest exponent. The sum of
// the first two terms is exact where they cancel. The bracket is doubled, so that the power before it stays finite.
HELPER real exp_less_one(real x) {
  whole k = nearest_whole(x, LOG2_E);
  pair terms = terms_less_multiple_of_ln2(x, k);
  real r = settled(terms.hi + terms.lo);
  int octaves = k.integer < -NEGLIGIBLE_OCTAVES ? -NEGLIGIBLE_OCTAVES : k.integer;
  // At the largest k, the power of two has an exponent field of zero, and so is zero.
  real head = settled(mul_add(terms.hi, 2, settled(2 - power_of_two(1 - octaves))));
  real tail = settled(mul_add(r * r, expm1_polynomial(r), terms.lo));
  return settled(mul_add(tail, 2, head)) * power_of_two(octaves - 1);
}

#endif
