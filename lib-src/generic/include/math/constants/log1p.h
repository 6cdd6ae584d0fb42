// Made by tools/log1p.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#else

// The approximation's error is below 2^-27.3.
HELPER real log1p_polynomial(real x) {
  real p = -0x1.80a3b4p-5f;
  p = mul_add(p, x, 0x1.b6b6d2p-4f);
  p = mul_add(p, x, -0x1.0f6bap-3f);
  p = mul_add(p, x, 0x1.286668p-3f);
  p = mul_add(p, x, -0x1.54c1c8p-3f);
  p = mul_add(p, x, 0x1.996548p-3f);
  p = mul_add(p, x, -0x1.0000b8p-2f);
  p = mul_add(p, x, 0x1.5555b2p-2f);
  p = mul_add(p, x, -0x1p-1f);
  return p;
}
#endif
