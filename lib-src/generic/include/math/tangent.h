// The last step of the tangent.
//
// By the parity of the quadrant, tan(k pi/2 + r) is tan r or -cot r. With g = r cot r, those are r / g and -g / r. So
// one polynomial and one division serve both. The series of g converges fast, since its first pole is as far off as pi.
#ifndef MATH_TANGENT_H
#define MATH_TANGENT_H

#include <math/quotient.h>

// The unit of r does not matter, if g is in the same one. In an odd quadrant, r must not be zero.
// g.lo is left out unless `is_pair`.
HELPER real tangent_in_quadrant(real r, pair g, bool is_pair, uint quadrant) {
  bool is_odd = quadrant & 1;
  real above = is_odd ? g.hi : r, below = is_odd ? -r : g.hi;
  real inverse = reciprocal(below);
  real q = settled(above * inverse);
  real residual = quotient_residual(above, below, q);
  if (is_pair) residual = mul_add(g.lo, is_odd ? 1 : -q, residual);
  return mul_add(residual, inverse, q);
}

#endif
