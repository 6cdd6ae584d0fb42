// Made by tools/exp2.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE

// The approximation's error is below 2^-57.0.
HELPER real exp2_polynomial(real x) {
  real p = 0x1.ea482p-32;
  p = mul_add(p, x, 0x1.e627ap-28);
  p = mul_add(p, x, 0x1.b524ap-24);
  p = mul_add(p, x, 0x1.62bfcp-20);
  p = mul_add(p, x, 0x1.ffcbfc9def157p-17);
  p = mul_add(p, x, 0x1.430913121c7bp-13);
  p = mul_add(p, x, 0x1.5d87fe78954fdp-10);
  p = mul_add(p, x, 0x1.3b2ab6fb9ef47p-7);
  p = mul_add(p, x, 0x1.c6b08d704a14bp-5);
  p = mul_add(p, x, 0x1.ebfbdff82c5acp-3);
  p = mul_add(p, x, 0x1.62e42fefa39efp-1);
  return p;
}
#else

// The approximation's error is below 2^-28.0.
HELPER real exp2_polynomial(real x) {
  real p = 0x1.3fa206p-13f;
  p = mul_add(p, x, 0x1.5f0b82p-10f);
  p = mul_add(p, x, 0x1.3b30ap-7f);
  p = mul_add(p, x, 0x1.c6af76p-5f);
  p = mul_add(p, x, 0x1.ebfbd8p-3f);
  p = mul_add(p, x, 0x1.62e43p-1f);
  return p;
}
#endif
