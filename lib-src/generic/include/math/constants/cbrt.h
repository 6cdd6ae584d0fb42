// Made by tools/cbrt.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define TWO_NINTHS (0x1.c71c71c71c71cp-3)
#define FIVE_NINTHS (0x1.1c71c71c71c72p-1)

// The approximation's error is below 2^-20.5.
HELPER real cbrt_polynomial(real x) {
  real p = 0x1.054d453602f85p-2;
  p = mul_add(p, x, -0x1.79426ff4ce9fbp0);
  p = mul_add(p, x, 0x1.b88d14a7f6d53p1);
  p = mul_add(p, x, -0x1.0997427debc0cp2);
  p = mul_add(p, x, 0x1.7698f4145f58p1);
  return p;
}
#else
#define THIRD (0x1.555556p-2f)

// The approximation's error is below 2^-16.1.
HELPER real cbrt_polynomial(real x) {
  real p = -0x1.3b183ep-2f;
  p = mul_add(p, x, 0x1.72f922p0f);
  p = mul_add(p, x, -0x1.51f0a8p1f);
  p = mul_add(p, x, 0x1.3fd614p1f);
  return p;
}
#endif
