// Made by tools/hyperbolic.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-61.1.
HELPER real sinh_polynomial(real x) {
  real p = 0x1.af521p-26;
  p = mul_add(p, x, 0x1.71dep-19);
  p = mul_add(p, x, 0x1.a01a01aca8d5p-13);
  p = mul_add(p, x, 0x1.111111110ff72p-7);
  p = mul_add(p, x, 0x1.5555555555557p-3);
  return p;
}

// The approximation's error is below 2^-57.6.
HELPER real cosh_polynomial(real x) {
  real p = 0x1.28b5fp-22;
  p = mul_add(p, x, 0x1.a0199p-16);
  p = mul_add(p, x, 0x1.6c16c18848982p-10);
  p = mul_add(p, x, 0x1.555555554f303p-5);
  p = mul_add(p, x, 0x1.000000000000ep-1);
  return p;
}
#else

// The approximation's error is below 2^-26.1.
HELPER real sinh_polynomial(real x) {
  real p = 0x1.1227ap-7f;
  p = mul_add(p, x, 0x1.5554bp-3f);
  return p;
}

// The approximation's error is below 2^-33.2.
HELPER real cosh_polynomial(real x) {
  real p = 0x1.6d5152p-10f;
  p = mul_add(p, x, 0x1.5554e4p-5f);
  p = mul_add(p, x, 0x1p-1f);
  return p;
}

// The approximation's error is below 2^-27.6.
HELPER real tanh_polynomial(real x) {
  real p = -0x1.7806d8p-12f;
  p = mul_add(p, x, 0x1.2db79ep-9f);
  p = mul_add(p, x, -0x1.04675p-7f);
  p = mul_add(p, x, 0x1.600bd6p-6f);
  p = mul_add(p, x, -0x1.b96288p-5f);
  p = mul_add(p, x, 0x1.110be6p-3f);
  p = mul_add(p, x, -0x1.55553cp-2f);
  return p;
}
#endif
