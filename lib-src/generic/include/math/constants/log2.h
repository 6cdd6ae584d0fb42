// Made by tools/log2.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define LOG2_E_HI (0x1.71547652b82fep0)
#define LOG2_E_LO (0x1.777d0ffda0d24p-56)
#else

// The approximation's error is below 2^-27.6.
HELPER real log2_polynomial(real x) {
  real p = -0x1.c34d4p-4f;
  p = mul_add(p, x, 0x1.7e087cp-3f);
  p = mul_add(p, x, -0x1.877cb6p-3f);
  p = mul_add(p, x, 0x1.a2e75cp-3f);
  p = mul_add(p, x, -0x1.eab172p-3f);
  p = mul_add(p, x, 0x1.277efp-2f);
  p = mul_add(p, x, -0x1.715ac8p-2f);
  p = mul_add(p, x, 0x1.ec7094p-2f);
  p = mul_add(p, x, -0x1.71547p-1f);
  p = mul_add(p, x, 0x1.4b0b5cp-26f);
  return p;
}
#endif
