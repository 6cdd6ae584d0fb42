// Made by tools/exp.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-57.5.
HELPER real exp_polynomial(real x) {
  real p = 0x1.acce4p-26;
  p = mul_add(p, x, 0x1.28a87p-22);
  p = mul_add(p, x, 0x1.71df9p-19);
  p = mul_add(p, x, 0x1.a019ap-16);
  p = mul_add(p, x, 0x1.a01a00fda8dbp-13);
  p = mul_add(p, x, 0x1.6c16c181b8bep-10);
  p = mul_add(p, x, 0x1.111111112f3bfp-7);
  p = mul_add(p, x, 0x1.555555555152cp-5);
  p = mul_add(p, x, 0x1.55555555554ep-3);
  p = mul_add(p, x, 0x1.0000000000007p-1);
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
