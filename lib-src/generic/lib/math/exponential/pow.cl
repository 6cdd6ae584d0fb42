// x to the power y, as e^(y ln |x|).
//
// An absolute error in y ln |x| becomes a relative error of the result, and that product may be in the hundreds. So
// the logarithm and the product are pairs.
#include <math/exp.h>
#include <math/log.h>

HELPER bool is_whole(real y) { return trunc(y) == y; }

// The cases of C99's annex F. `size` is |x| as normalise_for_log left it, and `power` is right if that is normal.
HELPER real pow_of_special(real x, real y, real size, real power) {
  if (is_smaller(y, 1) && y == 0) return 1;
  if (bits_of(x) == bits_of(1)) return 1;
  if (is_nan(x) || is_nan(y)) return NAN;
  if (is_infinite(y)) return fabs(x) == 1 ? 1 : (fabs(x) > 1) == has_sign(y) ? 0 : INFINITY;
  if (!is_positive_normal(size)) power = is_infinite(size) == has_sign(y) ? 0 : INFINITY;
  else if (has_sign(x) && !is_whole(y)) return NAN;
  return is_whole(y) && !is_whole(0.5f * y) ? flip_sign(power, top_word(x)) : power;
}

BUILTIN real pow(real x, real y) {
  real size = fabs(x);
  int shift = normalise_for_log(&size);
  real power = exp_of_pair(product(log_as_pair(split_for_log(size, shift)), y));
  return is_positive_normal(x) && is_finite(y) ? power : pow_of_special(x, y, size, power);
}
