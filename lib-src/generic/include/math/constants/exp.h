// Made by tools/exp.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-57.8.
HELPER real exp_polynomial(real x) {
  real p = 0x1.ad9371fbf06c3p-26;
  p = mul_add(p, x, 0x1.28ae10fc92d74p-22);
  p = mul_add(p, x, 0x1.71df18b9a77afp-19);
  p = mul_add(p, x, 0x1.a019994c1319bp-16);
  p = mul_add(p, x, 0x1.a01a012ffa313p-13);
  p = mul_add(p, x, 0x1.6c16c1847c94ap-10);
  p = mul_add(p, x, 0x1.1111111126b2ep-7);
  p = mul_add(p, x, 0x1.55555555506acp-5);
  p = mul_add(p, x, 0x1.55555555554fep-3);
  p = mul_add(p, x, 0x1.000000000000ap-1);
  return p;
}
#else

// The approximation's error is below 2^-28.1.
HELPER real exp_polynomial(real x) {
  real p = 0x1.694cd2p-10f;
  p = mul_add(p, x, 0x1.123988p-7f);
  p = mul_add(p, x, 0x1.555a26p-5f);
  p = mul_add(p, x, 0x1.555492p-3f);
  p = mul_add(p, x, 0x1.fffffap-2f);
  return p;
}
#endif
