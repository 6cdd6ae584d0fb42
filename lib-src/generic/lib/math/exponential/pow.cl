// Powers and roots, as e^(y ln |x|).
//
// An absolute error in y ln |x| becomes a relative error of the result, and that product may be in the hundreds. So
// the logarithm and the product are pairs.
#include <math/exp.h>
#include <math/log.h>

HELPER bool is_whole(real y) { return trunc(y) == y; }

// A power of zero or of infinity, to any y but zero.
HELPER real power_of_extreme(real size, real y) { return is_infinite(size) == has_sign(y) ? 0 : INFINITY; }

// The cases of C99's annex F. `size` is |x| as normalise_for_log left it, and `power` is right if that is normal.
HELPER real pow_of_special(real x, real y, real size, real power) {
  if (is_zero(y)) return 1;
  if (bits_of(x) == bits_of(1)) return 1;
  if (is_nan(x) || is_nan(y)) return NAN;
  if (is_infinite(y)) return fabs(x) == 1 ? 1 : (fabs(x) > 1) == has_sign(y) ? 0 : INFINITY;
  if (!is_positive_normal(size)) power = power_of_extreme(size, y);
  else if (has_sign(x) && !is_whole(y)) return NAN;
  return is_whole(y) && !is_whole(0.5f * y) ? flip_sign(power, top_word(x)) : power;
}

BUILTIN real pow(real x, real y) {
  real size = fabs(x);
  int shift = normalise_for_log(&size);
  pair exponent = product(log_as_pair(split_for_log(size, shift)), y);
  whole k = nearest_whole(exponent.hi, LOG2_E);
  real exp_r = exp_near_zero(less_multiple_of_ln2(exponent, k));
  // One test serves for all rare cases, since a y that is not finite gives an exponent that is not.
  if (is_positive_normal(x) && is_smaller(exponent.hi, EXP_NORMAL_LIMIT)) return shift_exponent(exp_r, k.integer);
  return pow_of_special(x, y, size, exp_from_factors(exponent.hi, exp_r, k.integer));
}

HELPER bool is_negative(real x) { return has_sign(x) && !is_zero(x); }

// This is pow, but with no value wherever y ln x has none.
BUILTIN real powr(real x, real y) {
  bool is_indeterminate = is_zero(y) ? is_zero(x) || is_infinite(x) : bits_of(x) == bits_of(1) && is_infinite(y);
  real power = pow(fabs(x), y);
  return is_indeterminate || is_negative(x) || is_nan(x) || is_nan(y) ? NAN : power;
}

// |x|^y for a finite y other than zero, with the sign of x if n is odd. pown and rootn share one copy of it.
static real signed_power(real x, pair y, int n) {
  real size = fabs(x);
  int shift = normalise_for_log(&size);
  real power = exp_of_pair(product(log_as_pair(split_for_log(size, shift)), y));
  if (!is_positive_normal(size)) power = is_nan(x) ? NAN : power_of_extreme(size, y.hi);
  return flip_sign(power, top_word(x) & (uint)n << 31);
}

// n, exactly. A float has room for all but its lowest byte.
HELPER pair int_as_pair(int n) { return BY_PRECISION(ordered_sum(n & ~0xff, n & 0xff), pair_of(n, 0)); }

BUILTIN real pown(real x, int n) {
  real power = signed_power(x, int_as_pair(n), n);
  return n == 0 ? 1 : power;
}

BUILTIN real rootn(real x, int n) {
  pair degree = int_as_pair(n);
  real inverse = reciprocal(degree.hi);
  real excess = mul_add(inverse, degree.lo, product_excess(inverse, degree.hi, 1));
  real root = signed_power(x, pair_of(inverse, -excess * inverse), n);
  return n == 0 || (is_negative(x) && (n & 1) == 0) ? NAN : root;
}
