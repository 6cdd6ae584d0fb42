// The hardware's estimates, in place of generic/include/math/estimates.h, which says how exact each must be.
#ifndef MATH_ESTIMATES_H
#define MATH_ESTIMATES_H

#include <math/real.h>

// Not every LLVM has an intrinsic for each of these instructions.
#ifdef IN_DOUBLE
#define ESTIMATE(name, result, x) __asm__(name ".approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(x))
#else
#define ESTIMATE(name, result, x) __asm__(name ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x))
#endif

HELPER real rough_reciprocal(real x) {
  real estimate;
  ESTIMATE("rcp", estimate, x);
  return estimate;
}

HELPER real rough_reciprocal_root(real x) {
  real estimate;
  ESTIMATE("rsqrt", estimate, x);
  return estimate;
}

// With e = 1 - x * estimate, 1 / x is estimate * (1 + e + e^2 + ...). Three terms triple the bits that are right.
HELPER real reciprocal(real x) {
  real estimate = rough_reciprocal(x);
#ifdef IN_DOUBLE
  real e = mul_add(-x, estimate, 1);
  estimate = mul_add(estimate, mul_add(e, e, e), estimate);
#endif
  return estimate;
}

HELPER real quick_quotient(real a, real b) { return a * reciprocal(b); }

// With e = 1 - x * estimate^2, the reciprocal root is estimate * (1 + e / 2 + 3 e^2 / 8 + ...).
HELPER real reciprocal_root(real x) {
  real estimate = rough_reciprocal_root(x);
#ifdef IN_DOUBLE
  real e = mul_add(-x, estimate * estimate, 1);
  estimate = mul_add(estimate * e, mul_add(e, 0.375f, 0.5f), estimate);
#endif
  return estimate;
}

#define HAS_EXP2_ESTIMATE BY_PRECISION(1, 0)

#if HAS_EXP2_ESTIMATE
HELPER real exp2_estimate(real x) {
  real estimate;
  ESTIMATE("ex2", estimate, x);
  return estimate;
}
#endif

#endif
