// The sine, the cosine and the tangent of pi x.
//
// Write |x| = k/2 + r, with k whole and |r| <= 1/4, which takes no rounding. Then k mod 4 is the quadrant, as in
// math/quadrants.h, and polynomials in r give the functions of pi r.
#include <math/constants/half_turns.h>
#include <math/quadrants.h>
#include <math/tangent.h>

// Reduces |x|. Whole turns go first, so that k is small. An infinity or a NaN gives a NaN, and a zero r is +0.
HELPER reduced_angle reduce_half_turns(real x) {
  real within_turn = settled(mul_add(rint(0.5f * fabs(x)), -2, fabs(x)));
  whole k = nearest_whole(within_turn, 2);
  return (reduced_angle){settled(mul_add(k.value, -0.5f, within_turn)), k.integer};
}

HELPER real without_negative_zero(real x) {
#if MAY_REASSOCIATE
  return bits_of(x) == SIGN_BIT ? 0 : x;
#else
  return x + 0;
#endif
}

// Every zero of this function is +0.
HELPER real sinpi_of(real r, uint quadrant) {
  real z = r * r;
  real tail = settled(r * mul_add(z, sinpi_polynomial(z), RADIANS_PER_HALF_TURN_LO));
  real sine = mul_add(r, RADIANS_PER_HALF_TURN_HI, tail);
  return without_negative_zero(sine_in_quadrant(sine, mul_add(z, cospi_polynomial(z), 1), quadrant));
}

BUILTIN real sinpi(real x) {
  reduced_angle angle = reduce_half_turns(x);
  return flip_sign(sinpi_of(angle.r, angle.quadrant), top_word(x));
}

BUILTIN real cospi(real x) {
  reduced_angle angle = reduce_half_turns(x);
  return sinpi_of(angle.r, angle.quadrant + 1);
}

// Below this, tan(pi r) is pi r to the last bit, and the division's residual might underflow. Only a tiny x gives such
// an r, unless r is zero.
#define TINY_HALF_TURNS 0x1p-60f

BUILTIN real tanpi(real x) {
  reduced_angle angle = reduce_half_turns(x);
  real r = angle.r;
  pair g = ordered_sum(HALF_TURNS_PER_RADIAN, cotpi_polynomial(r * r));
  real tangent = tangent_in_quadrant(r, g, true, angle.quadrant);
  // At the multiples of 1/2, the specification asks for +0, +infinity, -0 and -infinity in turn.
  real near_axis = flip_sign(angle.quadrant & 1 ? INFINITY : r * RADIANS_PER_HALF_TURN_HI, angle.quadrant << 30);
  return flip_sign(is_smaller(r, TINY_HALF_TURNS) ? near_axis : tangent, top_word(x));
}
