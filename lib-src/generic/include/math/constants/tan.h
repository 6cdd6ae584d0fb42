// Made by tools/tan.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-56.8.
HELPER real cot_polynomial(real x) {
  real p = -0x1.ab58cp-29;
  p = mul_add(p, x, -0x1.68eb7p-26);
  p = mul_add(p, x, -0x1.d8cffp-23);
  p = mul_add(p, x, -0x1.22724p-19);
  p = mul_add(p, x, -0x1.66a97p-16);
  p = mul_add(p, x, -0x1.bbd77692a55b9p-13);
  p = mul_add(p, x, -0x1.1566abc414a31p-9);
  p = mul_add(p, x, -0x1.6c16c16c10b0ap-6);
  p = mul_add(p, x, -0x1.555555555556fp-2);
  return p;
}
#else

// The approximation's error is below 2^-27.3.
HELPER real cot_polynomial(real x) {
  real p = -0x1.043e4cp-12f;
  p = mul_add(p, x, -0x1.12c3bep-9f);
  p = mul_add(p, x, -0x1.6c28d8p-6f);
  p = mul_add(p, x, -0x1.555542p-2f);
  return p;
}
#endif
