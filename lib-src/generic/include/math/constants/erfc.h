// Made by tools/erfc.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define ERFC_LIMIT (0x1.b4p4)
#define ERFC_POLE (0x1.8p1)

// The approximation's error is below 2^-52.9.
HELPER real erfc_polynomial(real x) {
  real p = 0x1.50e326eb1ce5ep-3;
  p = mul_add(p, x, 0x1.131186f8a76acp-4);
  p = mul_add(p, x, -0x1.6eb51bffe200ap-2);
  p = mul_add(p, x, -0x1.cf2b33ae0db04p-5);
  p = mul_add(p, x, 0x1.d558432a1d3f5p-2);
  p = mul_add(p, x, -0x1.4c94dfd0bea2p-4);
  p = mul_add(p, x, -0x1.c99c5a54e773cp-2);
  p = mul_add(p, x, 0x1.09036b68981f2p-2);
  p = mul_add(p, x, 0x1.59786cb3c4d84p-2);
  p = mul_add(p, x, -0x1.90c4a52557ca5p-2);
  p = mul_add(p, x, -0x1.46e42a56f7af8p-3);
  p = mul_add(p, x, 0x1.bfa09614ca79dp-2);
  p = mul_add(p, x, -0x1.6c6b4c0d12d7ep-5);
  p = mul_add(p, x, -0x1.897b579c603b4p-2);
  p = mul_add(p, x, 0x1.d8832b21b3b18p-3);
  p = mul_add(p, x, 0x1.e6344a783311ep-3);
  p = mul_add(p, x, -0x1.6f06ff127d7b7p-2);
  p = mul_add(p, x, -0x1.602ee7c0e46bap-8);
  p = mul_add(p, x, 0x1.87d5e1aa604d9p-2);
  p = mul_add(p, x, -0x1.49896156ad034p-2);
  p = mul_add(p, x, -0x1.7150921c02782p-3);
  p = mul_add(p, x, 0x1.b0b6b56b88ddcp-1);
  p = mul_add(p, x, -0x1.a5219f03b2efcp0);
  p = mul_add(p, x, -0x1.3e561d5f7c449p-1);
  return p;
}

// The approximation's error is below 2^-2.7.
HELPER real erfc_condition_polynomial(real x) {
  real p = -0x1.440793fd08c56p1;
  p = mul_add(p, x, 0x1.f919467b96d3p0);
  return p;
}
#else
#define ERFC_LIMIT (0x1.44p3f)
#define ERFC_POLE (0x1.8p1f)

// The approximation's error is below 2^-25.5.
HELPER real erfc_polynomial(real x) {
  real p = 0x1.4647bcp-2f;
  p = mul_add(p, x, 0x1.5cd8fap-3f);
  p = mul_add(p, x, -0x1.8342d2p-2f);
  p = mul_add(p, x, -0x1.c2a2c8p-11f);
  p = mul_add(p, x, 0x1.893382p-2f);
  p = mul_add(p, x, -0x1.49aec6p-2f);
  p = mul_add(p, x, -0x1.715fa2p-3f);
  p = mul_add(p, x, 0x1.b0b706p-1f);
  p = mul_add(p, x, -0x1.a5219ep0f);
  p = mul_add(p, x, -0x1.3e561ep-1f);
  return p;
}

// The approximation's error is below 2^-3.2.
HELPER real erfc_condition_polynomial(real x) {
  real p = -0x1.5d45c4p1f;
  p = mul_add(p, x, 0x1.eb7c6ap0f);
  return p;
}
#endif
