// A float's power of any base, from the hardware's estimate of 2^x.
//
// With c = log2(base), write c x = k + r, with k whole and 0 <= r <= 1. Then base^x = 2^k 2^r. The estimate is at its
// best on that range. k stops at the ends of the normal exponents, and r takes the rest, so that the last product
// overflows and underflows as it should.
#ifndef MATH_EXP_ESTIMATE_H
#define MATH_EXP_ESTIMATE_H

#include <math/estimates.h>

#if HAS_EXP2_ESTIMATE
#include <math/constants/exp_estimate.h>

// 2^shift base^x, where c is c_hi + c_lo.
HELPER real estimate_power(real x, real c_hi, real c_lo, int shift) {
  // The exponent field of 2^(k + shift) runs from 1 to 1 + span. A clamp to [0, 1] costs no instruction, so it is
  // applied to the share of that span. A little over 1/2 is taken off, so that the rounding never goes up.
  const real span = 2 * EXPONENT_BIAS - 1, shifter = 0x1p23f, field_of_zero = EXPONENT_BIAS + shift;
  real share = mul_add(x, c_hi / span, (field_of_zero - 1 - (0.5f + 0x1p-14f)) / span);
  real field = mul_add(INTRINSIC(fmin)(INTRINSIC(fmax)(share, 0), 1), span, shifter + 1);
  real r = mul_add(x, c_lo, mul_add(x, c_hi, (shifter + field_of_zero) - field));
  return exp2_estimate(r) * from_bits(bits_of(field) << FRACTION_WIDTH);
}
#endif

#endif
