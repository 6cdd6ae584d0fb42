// The error function.
//
// erfc = 1 - erf falls too steeply for a short polynomial, but a root of it does not. So a polynomial gives that root,
// and squaring it a few times is cheaper than an exponential.
#include <math/clamp.h>
#include <math/constants/erf.h>

#ifdef IN_DOUBLE
// With E(n) = n (1 - erfc(a)^(1/n)), erf a is E(1), and E(n) = E(2n) - E(2n)^2 / (4n). In this form nothing cancels
// near zero, so one polynomial for E(8) / a serves every argument.
HELPER real squaring_step(real e, real n) { return settled(mul_add(e * (-0.25f / n), e, e)); }

HELPER real erf_of_size(real a) {
  a = clamp_size(a, ERF_LIMIT);
  return squaring_step(squaring_step(squaring_step(settled(a * erf_root_polynomial(a)), 4), 2), 1);
}
#else
// A float's bound leaves no room for the roundings of the double's method. Below 1, erf a = a + a P(a^2). From 1 on,
// erf a = 1 - Q(a - 1)^4, where the power is small enough to hide the error that squaring magnifies.
HELPER real erf_of_size(real a) {
  real p = settled(erf_polynomial(a * a));
  // Beside the subnormals, a device may flush the product a P if it does not fuse it.
  real inner = !HAS_FMA && is_smaller(a, 0x1p-100f) ? a * settled(1 + p) : mul_add(a, p, a);
  real root = erfc_root_polynomial(settled(clamp_size(a, ERF_LIMIT) - 1));
  real square = root * root;
  real outer = mul_add(-square, square, 1);
  return is_smaller(a, 1) ? inner : outer;
}
#endif

BUILTIN real erf(real x) { return flip_sign(erf_of_size(fabs(x)), top_word(x)); }
