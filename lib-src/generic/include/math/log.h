// The parts of the logarithm.
//
// Write x = 2^e (1 + f), with e whole and 1 + f between the roots of 1/2 and of 2. Then ln x = e ln 2 + ln(1 + f).
// With u = 2f / (2 + f), ln(1 + f) is 2 atanh(u / 2) = u + u^3 / 12 + u^5 / 80 + ..., which converges fast.
#ifndef MATH_LOG_H
#define MATH_LOG_H

#include <math/clamp.h>
#include <math/constants/ln2.h>
#include <math/constants/log.h>
#include <math/estimates.h>
#include <math/pair.h>

typedef struct {
  real e;
  real f;
} log_parts;

// e + shift. Converting e where it stands in the top word, and scaling it down, takes a GPU the fewest instructions.
HELPER real exponent_as_real(int e, int shift) {
  return settled(mul_add((int)((uint)e << TOP_FRACTION_WIDTH), power_of_two(-TOP_FRACTION_WIDTH), shift));
}

// x must be positive and normal. It stands for x * 2^shift.
HELPER log_parts split_for_log(real x, int shift) {
  int e = (int)(top_word(x) - top_word(ROOT_OF_HALF)) >> TOP_FRACTION_WIDTH;
  return (log_parts){exponent_as_real(e, shift), settled(shift_exponent(x, -e) - 1)};
}

// Makes a subnormal x normal, and gives the shift that makes up for it. A device that flushes leaves zero in x.
// Afterwards, x has a finite logarithm if it is positive and normal.
HELPER int normalise_for_log(__private real *x) {
  bool is_tiny = is_smaller(*x, from_bits(LEAST_NORMAL_BITS));
  real scaled = *x * power_of_two(FRACTION_WIDTH);
  *x = is_tiny ? scaled : *x;
  return is_tiny ? -FRACTION_WIDTH : 0;
}

// The logarithm, to any base, of a zero, a negative number, an infinity or a NaN.
HELPER real log_of_special(real x) {
  // The sum of infinities is NaN for a negative x, in one instruction.
  real of_nonzero = MAY_REASSOCIATE ? (has_sign(x) ? NAN : x) : mul_add(x, INFINITY, INFINITY);
  return is_zero(x) ? -INFINITY : of_nonzero;
}

#ifdef IN_DOUBLE
// ln(1 + f) as two terms, for f up to 1/2: the quotient u, and all the rest. Their sum is within a fifth of an ulp.
HELPER pair log_terms(real f) {
  real half_f = 0.5f * f;
  real inverse = reciprocal(half_f + 1);
  real u = settled(f * inverse);
  // The quotient's residual is f - u (1 + f / 2), in which f - u is exact.
  real u_lo = settled(mul_add(-u, half_f, settled(f - u))) * inverse;
  real z = u * u;
  return pair_of(u, settled(mul_add(u * z, log_tail_polynomial(z), u_lo)));
}

// factor * ln(1 + f) + small.
HELPER real scaled_log(real f, pair factor, real small) {
  pair terms = log_terms(f);
  real rest = settled(mul_add(terms.lo, factor.hi, mul_add(terms.hi, factor.lo, small)));
  return settled(mul_add(terms.hi, factor.hi, rest));
}
#endif

// ln x, with a relative error below 2^-29, or 2^-63 for a double. The low part is at most half an ulp of the high one.
HELPER pair log_as_pair(log_parts x) {
  real inverse = reciprocal(mul_add(x.f, 0.5f, 1));
  real u = settled(x.f * inverse);
  // The quotient's residual is f - u (1 + f / 2), in which f - u is exact.
  real u_lo = -product_excess(u, 0.5f * x.f, settled(x.f - u)) * inverse;
  pair head = ordered_sum(x.e * LN2_HI, u);
#ifdef IN_DOUBLE
  // The term in u^3 is up to a hundredth of the whole, so its rounding errors would show in pow.
  pair square = exact_product(u, u);
  pair factor = ordered_sum(TWELFTH_HI, mul_add(square.hi, log_series_polynomial(square.hi), TWELFTH_LO));
  pair tail = product(product(square, u), factor);
  real z = square.hi;
#else
  real z = u * u;
  pair tail = pair_of(settled(u * z * log_series_polynomial(z)), -0.0f);
#endif
  // The series has the slope 1 + u^2 / 4 at u.
  real rest = mul_add(x.e, LN2_LO, mul_add(u_lo, mul_add(z, 0.25f, 1), head.lo + tail.lo));
  pair sum = ordered_sum(head.hi, tail.hi);
  return ordered_sum(sum.hi, settled(sum.lo + rest));
}

#endif
