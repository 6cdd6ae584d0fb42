// Reciprocals, roots and powers that trade the last bits for speed. A target's layer may replace this header.
//
// Every operand must be normal, and so must its reciprocal. These are the errors that a caller must allow for:
//
//                            float      double
//   rough_reciprocal         2.5 ulp    2^-19
//   reciprocal               2.5 ulp    1 ulp
//   quick_quotient           2.5 ulp    2 ulp
//   rough_reciprocal_root    2 ulp      2^-19
//   reciprocal_root          2 ulp      1.5 ulp
//
// A layer that sets HAS_EXP2_ESTIMATE also has exp2_estimate, for floats. That is within 2 ulp of 2^x, and exact for a
// whole x. It takes any operand, and gives zero in place of a subnormal result. That layer's rough_reciprocal gives
// zero likewise, and for an infinity.
#ifndef MATH_ESTIMATES_H
#define MATH_ESTIMATES_H

#include <math/real.h>

#define HAS_EXP2_ESTIMATE 0

HELPER real rough_reciprocal(real x) { return settled(1 / settled(x)); }
HELPER real reciprocal(real x) { return rough_reciprocal(x); }
HELPER real quick_quotient(real a, real b) { return settled(settled(a) / settled(b)); }

#if IS_GPU
HELPER real rough_reciprocal_root(real x) { return 1 / sqrt(x); }
#else
IMPORT real rsqrt(real);
HELPER real rough_reciprocal_root(real x) { return settled(rsqrt(settled(x))); }
#endif

HELPER real reciprocal_root(real x) { return BY_PRECISION(rough_reciprocal_root(x), rough_reciprocal(sqrt(x))); }

#endif
