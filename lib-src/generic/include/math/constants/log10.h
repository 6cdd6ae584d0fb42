// Made by tools/log10.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define LOG10_E_HI (0x1.bcb7b1526e50ep-2)
#define LOG10_E_LO (0x1.95355baaafad3p-57)
#define DIGITS_PER_OCTAVE_HI (0x1.34413p-2)
#define DIGITS_PER_OCTAVE_LO (0x1.427de7fbcc47cp-24)
#else
#define LOG10_E_HI (0x1.bcb7b2p-2f)
#define LOG10_E_LO (-0x1.5b235ep-27f)
#define DIGITS_PER_OCTAVE (0x1.344136p-2f)

// The approximation's error is below 2^-25.1.
HELPER real log10_polynomial(real x) {
  real p = 0x1.367bfcp-5f;
  p = mul_add(p, x, -0x1.ff4352p-5f);
  p = mul_add(p, x, 0x1.09f9f6p-4f);
  p = mul_add(p, x, -0x1.269ccap-4f);
  p = mul_add(p, x, 0x1.630174p-4f);
  p = mul_add(p, x, -0x1.bcc14ap-4f);
  p = mul_add(p, x, 0x1.287c68p-3f);
  p = mul_add(p, x, -0x1.bcb7aap-3f);
  p = mul_add(p, x, -0x1.6efe24p-26f);
  return p;
}
#endif
