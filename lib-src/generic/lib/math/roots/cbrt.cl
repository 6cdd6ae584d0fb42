// The cube root, with no division.
//
// A number's bits are nearly a linear function of its logarithm, so a third of them gives a rough y for |x|^(-1/3).
// With w = |x| y^3, |x|^(-2/3) is y^2 w^(-2/3), and a polynomial in w gives an estimate s of that. Then t = x s is
// close to the root. With t^3 = x (1 + e), the root is t (1 - e / 3 + 2 e^2 / 9 - ...), and t e is (t^3 - x) s.
#include <math/constants/cbrt.h>
#include <math/pair.h>

// Below this, t^3 - x could be subnormal. Multiplying by the cube of SMALL_SCALE takes any such x above it.
#define SMALL_LIMIT BY_PRECISION(0x1p-64f, 0x1p-900)
#define SMALL_SCALE BY_PRECISION(0x1p32f, 0x1p64)

// The top 16 bits of a float are enough for y, and their product is quicker than a division.
HELPER uint third_of_top_word(real x) {
  uint word = top_word(x) & ~TOP_SIGN;
  return BY_PRECISION((word >> 16) * (0x10000 / 3), word / 3);
}

BUILTIN real cbrt(real x) {
  bool is_small = is_smaller(x, SMALL_LIMIT);
  if (is_small) x = settled(x * (SMALL_SCALE * SMALL_SCALE * SMALL_SCALE));
  real y = with_top_word(0, top_word(1) / 3 * 4 - third_of_top_word(x));
  real y_squared = settled(y * y);
  // The polynomial is a little low, so that t^3 cannot overflow.
  real s = settled(y_squared * cbrt_polynomial(settled(fabs(x) * y) * y_squared));
  real t = settled(x * s);
  real t_squared = settled(t * t);
#ifdef IN_DOUBLE
  real excess = product_excess(t_squared, t, x);
  // t^2 s is 1 + e, so the second factor is -1/3 + 2 e / 9.
  real factor = s * mul_add(t_squared * s, TWO_NINTHS, -FIVE_NINTHS);
#else
  real excess = settled(mul_add(t_squared, t, -x));
  real factor = s * -THIRD;
#endif
  // For an infinity s is not finite, and so x is passed on.
  real root = is_smaller(x, INFINITY) ? mul_add(excess, factor, t) : x;
  return is_small ? root * (1 / SMALL_SCALE) : root;
}
