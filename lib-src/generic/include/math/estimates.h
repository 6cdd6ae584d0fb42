// Reciprocals and roots that trade the last bits for speed. A target's layer may replace this header.
//
// Every operand must be normal, and so must its reciprocal. These are the errors that a caller must allow for:
//
//                            float      double
//   rough_reciprocal         2.5 ulp    2^-19
//   reciprocal               2.5 ulp    1 ulp
//   quick_quotient           2.5 ulp    2 ulp
//   rough_reciprocal_root    2 ulp      2^-19
#ifndef MATH_ESTIMATES_H
#define MATH_ESTIMATES_H

#include <math/real.h>

HELPER real rough_reciprocal(real x) { return settled(1 / settled(x)); }
HELPER real reciprocal(real x) { return rough_reciprocal(x); }
HELPER real quick_quotient(real a, real b) { return settled(settled(a) / settled(b)); }

#if IS_GPU
HELPER real rough_reciprocal_root(real x) { return 1 / sqrt(x); }
#else
IMPORT real rsqrt(real);
HELPER real rough_reciprocal_root(real x) { return settled(rsqrt(settled(x))); }
#endif

#endif
