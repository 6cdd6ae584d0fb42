// Made by tools/lgamma.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define LGAMMA_MIDDLE_LOW (0x1.8p-1)
#define LGAMMA_MIDDLE_HIGH (0x1p2)
#define STIRLING_CONSTANT (0x1.acfe390c97d69p-2)
#define LN_PI (0x1.250d048e7a1bdp0)

// The approximation's error is below 2^-53.5.
HELPER real lgamma_middle_polynomial(real x) {
  real p = 0x1.d32d0102d8d25p-3;
  p = mul_add(p, x, 0x1.4359cb0a7777cp-4);
  p = mul_add(p, x, -0x1.3b3aea274179fp-4);
  p = mul_add(p, x, -0x1.767cbba4f9b15p-4);
  p = mul_add(p, x, 0x1.698b888a2591ap-5);
  p = mul_add(p, x, -0x1.5174e6a0544bdp-7);
  p = mul_add(p, x, 0x1.abf10f432b424p-6);
  p = mul_add(p, x, -0x1.1711f095a54b5p-5);
  p = mul_add(p, x, 0x1.002f114cd7f81p-5);
  p = mul_add(p, x, -0x1.252e5d780f7bap-5);
  p = mul_add(p, x, 0x1.248ad106d204fp-5);
  p = mul_add(p, x, -0x1.5973dd594c1dep-5);
  p = mul_add(p, x, 0x1.551d34285a564p-5);
  p = mul_add(p, x, -0x1.a06d3a06cae8p-5);
  p = mul_add(p, x, 0x1.990df8140b2a1p-5);
  p = mul_add(p, x, -0x1.069558388f915p-4);
  p = mul_add(p, x, 0x1.fe8d462581b15p-5);
  p = mul_add(p, x, -0x1.64fe1964e453ap-4);
  p = mul_add(p, x, 0x1.53b6dbff851a9p-4);
  p = mul_add(p, x, -0x1.1ca03a9321a91p-3);
  p = mul_add(p, x, 0x1.0265d68d0b202p-3);
  p = mul_add(p, x, -0x1.9ae6509ea1086p-2);
  p = mul_add(p, x, 0x1.b0ee6072093cep-2);
  return p;
}

// The approximation's error is below 2^-54.8.
HELPER real lgamma_stirling_polynomial(real x) {
  real p = -0x1.1f569cd5917e8p-7;
  p = mul_add(p, x, 0x1.3935ec3ee1fa5p-8);
  p = mul_add(p, x, -0x1.e1ab1365ac848p-10);
  p = mul_add(p, x, 0x1.b8100d518b15ep-11);
  p = mul_add(p, x, -0x1.380ddc35b49d7p-11);
  p = mul_add(p, x, 0x1.a019f3f48685bp-11);
  p = mul_add(p, x, -0x1.6c16c16856afcp-9);
  p = mul_add(p, x, 0x1.55555555554bbp-4);
  return p;
}
#else
#define LGAMMA_MIDDLE_LOW (0x1.8p-1f)
#define LGAMMA_MIDDLE_HIGH (0x1p2f)
#define STIRLING_CONSTANT (0x1.acfe3ap-2f)
#define LN_PI (0x1.250d04p0f)

// The approximation's error is below 2^-23.9.
HELPER real lgamma_middle_polynomial(real x) {
  real p = -0x1.0a26ecp-3f;
  p = mul_add(p, x, 0x1.d08c0cp-5f);
  p = mul_add(p, x, -0x1.700bacp-5f);
  p = mul_add(p, x, 0x1.fed45ep-5f);
  p = mul_add(p, x, -0x1.6beddep-4f);
  p = mul_add(p, x, 0x1.53948ap-4f);
  p = mul_add(p, x, -0x1.1c8236p-3f);
  p = mul_add(p, x, 0x1.026658p-3f);
  p = mul_add(p, x, -0x1.9ae674p-2f);
  p = mul_add(p, x, 0x1.b0ee6p-2f);
  return p;
}

// The approximation's error is below 2^-24.4.
HELPER real lgamma_stirling_polynomial(real x) {
  real p = -0x1.645c94p-9f;
  p = mul_add(p, x, 0x1.555464p-4f);
  return p;
}
#endif
