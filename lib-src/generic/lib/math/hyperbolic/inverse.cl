// The inverse hyperbolic functions. Each is ln(1 + t), for a t that is computed without cancellation.
#include <math/log1p.h>
#include <math/quotient.h>

// From this size on, asinh x and acosh x are ln(1 + x) + ln 2 to the last bit. Their usual t would overflow further on.
#define LARGE_SIZE BY_PRECISION(0x1p28f, 0x1p58)

HELPER real log_of_sum_with_root(real size, real t) {
  bool is_usual = is_smaller(size, LARGE_SIZE);
  return log_of_one_plus(is_usual ? t : size, is_usual ? 0 : 1);
}

// Below this size, asinh x rounds to x, and the root's error might not be small beside x.
#define TINY_SIZE BY_PRECISION(0x1p-12f, 0x1p-26)

// t = |x| + m, where 1 + m is the root of 1 + x^2. An estimate of m is refined by one step of Newton's method. In its
// residual, x^2 - 2m - m^2, the ones have cancelled, so that the errors shrink with x.
BUILTIN real asinh(real x) {
  real size = fabs(x), square = mul_add(x, x, 1);
  real inverse = reciprocal_root(square);
  real m = settled(mul_add(square, inverse, -1));
  real residual = settled(mul_add(x, x, settled(mul_add(-m, m, -2 * m))));
  real usual = copysign(log_of_sum_with_root(size, settled(size + settled(mul_add(residual, 0.5f * inverse, m)))), x);
  return !is_smaller(x, TINY_SIZE) && is_smaller(x, INFINITY) ? usual : x;
}

// t = d + the root of d^2 + 2d, where d = x - 1. The root is refined by one step of Newton's method.
BUILTIN real acosh(real x) {
  real d = settled(x - 1), square = settled(mul_add(d, d, 2 * d));
  // The tiny term shows only at x = 1, where it keeps the estimate finite.
  real inverse = reciprocal_root(settled(square + 0x1p-120f));
  real root = settled(square * inverse);
  real residual = quotient_residual(square, root, root);
#ifdef IN_DOUBLE
  // A double's bound leaves no room for the rounding of the square.
  residual += settled(mul_add(d, d, settled(2 * d - square)));
#endif
  real usual = log_of_sum_with_root(x, settled(root + settled(mul_add(residual, 0.5f * inverse, d))));
  real from_one = is_smaller(x, INFINITY) ? usual : x;
  return (int)top_word(x) < (int)top_word(1) ? NAN : from_one;
}

// atanh |x| = ln(1 + t) / 2, with t = 2 |x| (1 + |x| / (1 - |x|)). In that form the quotient's error fades near zero,
// where the logarithm would pass all of it on.
BUILTIN real atanh(real x) {
  real size = fabs(x), rest = settled(1 - size);
  real t = settled(mul_add(2 * size, quick_quotient(size, rest), 2 * size));
  real usual = 0.5f * log_of_one_plus(t, 0), special = bits_of(size) == bits_of(1) ? INFINITY : NAN;
  return copysign(is_smaller(x, 1) ? usual : special, x);
}
