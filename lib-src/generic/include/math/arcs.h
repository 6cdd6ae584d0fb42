// The form in which the inverse trigonometric functions find an angle, before it is rounded in the unit that is wanted.
#ifndef MATH_ARCS_H
#define MATH_ARCS_H

#include <math/constants/arcs.h>
#include <math/pair.h>

// The angle right_angles * pi/2 + lead * (1 + excess), where right_angles is 0, 1 or 2, and |lead| is at most 1.
typedef struct {
  real right_angles;
  real lead;
  real excess;
} arc;

// right_angles * pi/2 + atan t, for |t| <= 1.
HELPER arc arc_of_tangent(real right_angles, real t) {
  real z = t * t;
  return (arc){right_angles, t, z * atan_polynomial(z)};
}

// A fused product of the two factors is nearer to pi/2 than any one real, and takes no more work than one.
HELPER real in_radians(arc angle) {
  real rest = settled(mul_add(angle.lead, settled(angle.excess), angle.lead));
  return mul_add(settled(angle.right_angles * RIGHT_ANGLE_FACTOR), RIGHT_ANGLE_COFACTOR, rest);
}

// Dividing by pi may move a number from the bottom of a binade to the top of one, which doubles an error as counted in
// ulp. So this is done in pairs. The angle is magnified meanwhile, to keep their low parts from underflowing.
HELPER real in_half_turns(arc angle) {
  const real magnifier = 0x1p64f;
  real lead = settled(angle.lead * magnifier);
  pair rest = product(pair_of(lead, lead * angle.excess), pair_of(INVERSE_PI_HI, INVERSE_PI_LO));
  pair sum = ordered_sum(angle.right_angles * (magnifier / 2), rest.hi);
  return settled(sum.hi + settled(sum.lo + rest.lo)) * (1 / magnifier);
}

#endif
