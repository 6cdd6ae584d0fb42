// Made by tools/expm1.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-55.5.
HELPER real expm1_polynomial(real x) {
  real p = 0x1.ae799p-26;
  p = mul_add(p, x, 0x1.28a2ap-22);
  p = mul_add(p, x, 0x1.71de8p-19);
  p = mul_add(p, x, 0x1.a019a69321a39p-16);
  p = mul_add(p, x, 0x1.a01a017845b66p-13);
  p = mul_add(p, x, 0x1.6c16c17f32ce9p-10);
  p = mul_add(p, x, 0x1.11111111187aep-7);
  p = mul_add(p, x, 0x1.5555555552103p-5);
  p = mul_add(p, x, 0x1.555555555553bp-3);
  p = mul_add(p, x, 0x1.0000000000005p-1);
  return p;
}
#else

// The approximation's error is below 2^-26.0.
HELPER real expm1_polynomial(real x) {
  real p = 0x1.6b7382p-10f;
  p = mul_add(p, x, 0x1.12279ep-7f);
  p = mul_add(p, x, 0x1.555716p-5f);
  p = mul_add(p, x, 0x1.5554bp-3f);
  p = mul_add(p, x, 0x1.fffffep-2f);
  return p;
}
#endif
