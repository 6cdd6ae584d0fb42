// The inverse sine and cosine, in radians and in half turns.
//
// For the inner arguments, asin x = x (1 + z P(z)) with z = x^2, and acos x = pi/2 - asin x. For the outer ones, the
// angle acos |x| has the chord c = 2 sqrt(z), with z = (1 - |x|) / 2. That angle is 2 asin(c / 2) = c (1 + z P(z)), so
// the same polynomial serves. Beyond 1, the root is a NaN.
#include <math/arcs.h>
#include <math/estimates.h>

// 2 sqrt(z), within little more than half an ulp, by Newton's method.
HELPER real chord_of(real z) {
  // The tiny term keeps the estimate finite at zero, and changes no other z.
  real inverse = rough_reciprocal_root(z + 0x1p-120f);
  real root = settled(z * inverse);
#ifdef IN_DOUBLE
  root = settled(mul_add(root, settled(mul_add(-root, 0.5f * inverse, 0.5f)), root));
#endif
  return settled(mul_add(-product_excess(root, root, z), inverse, root + root));
}

typedef struct {
  bool is_inner;
  real chord;
  real excess;
} sine_parts;

HELPER sine_parts split_sine(real x) {
  bool is_inner = is_smaller(x, ASIN_INNER_LIMIT);
  real outer_z = settled(mul_add(fabs(x), -0.5f, 0.5f));
  real z = is_inner ? x * x : outer_z;
  return (sine_parts){is_inner, chord_of(outer_z), z * asin_polynomial(z)};
}

// asin |x|
HELPER arc arc_of_sine(real x) {
  sine_parts parts = split_sine(x);
  return (arc){parts.is_inner ? 0 : 1, parts.is_inner ? fabs(x) : -parts.chord, parts.excess};
}

HELPER arc arc_of_cosine(real x) {
  sine_parts parts = split_sine(x);
  real right_angles = parts.is_inner ? 1 : has_sign(x) ? (real)2 : 0;
  return (arc){right_angles, parts.is_inner ? -x : flip_sign(parts.chord, top_word(x)), parts.excess};
}

BUILTIN real asin(real x) { return flip_sign(in_radians(arc_of_sine(x)), top_word(x)); }
BUILTIN real asinpi(real x) { return flip_sign(in_half_turns(arc_of_sine(x)), top_word(x)); }
BUILTIN real acos(real x) { return in_radians(arc_of_cosine(x)); }
BUILTIN real acospi(real x) { return in_half_turns(arc_of_cosine(x)); }
