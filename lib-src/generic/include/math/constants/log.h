// Made by tools/log.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define ROOT_OF_HALF (0x1.6a09e667f3bcdp-1)
#define TWELFTH_HI (0x1.5555555555555p-4)
#define TWELFTH_LO (0x1.5555555555555p-58)

// The approximation's error is below 2^-66.2.
HELPER real log_series_polynomial(real x) {
  real p = 0x1.0e45ep-20;
  p = mul_add(p, x, 0x1.0f7f9p-18);
  p = mul_add(p, x, 0x1.3b1efp-16);
  p = mul_add(p, x, 0x1.745ce9cc5c6ebp-14);
  p = mul_add(p, x, 0x1.c71c722dae081p-12);
  p = mul_add(p, x, 0x1.24924924579e5p-9);
  p = mul_add(p, x, 0x1.9999999999b32p-7);
  return p;
}

// The approximation's error is below 2^-59.1.
HELPER real log_polynomial(real x) {
  real p = 0x1.2f592p-3;
  p = mul_add(p, x, 0x1.3998cp-3);
  p = mul_add(p, x, 0x1.7466ap-3);
  p = mul_add(p, x, 0x1.c71c5p-3);
  p = mul_add(p, x, 0x1.24924944bdf1ep-2);
  p = mul_add(p, x, 0x1.999999997c412p-2);
  p = mul_add(p, x, 0x1.555555555559fp-1);
  return p;
}

// The approximation's error is below 2^-60.4.
HELPER real log_tail_polynomial(real x) {
  real p = 0x1.10d81p-20;
  p = mul_add(p, x, 0x1.0f808p-18);
  p = mul_add(p, x, 0x1.3b196p-16);
  p = mul_add(p, x, 0x1.745d4p-14);
  p = mul_add(p, x, 0x1.c71c7p-12);
  p = mul_add(p, x, 0x1.24924927bb375p-9);
  p = mul_add(p, x, 0x1.9999999994f2ap-7);
  p = mul_add(p, x, 0x1.5555555555567p-4);
  return p;
}
#else
#define ROOT_OF_HALF (0x1.6a09e6p-1f)

// The approximation's error is below 2^-34.9.
HELPER real log_series_polynomial(real x) {
  real p = 0x1.ec1e3cp-12f;
  p = mul_add(p, x, 0x1.23f1ap-9f);
  p = mul_add(p, x, 0x1.999bd4p-7f);
  p = mul_add(p, x, 0x1.555554p-4f);
  return p;
}

// The approximation's error is below 2^-27.8.
HELPER real log_polynomial(real x) {
  real p = -0x1.38378cp-4f;
  p = mul_add(p, x, 0x1.085d96p-3f);
  p = mul_add(p, x, -0x1.0f40c2p-3f);
  p = mul_add(p, x, 0x1.226e72p-3f);
  p = mul_add(p, x, -0x1.5425bap-3f);
  p = mul_add(p, x, 0x1.99a416p-3f);
  p = mul_add(p, x, -0x1.000432p-2f);
  p = mul_add(p, x, 0x1.55555p-2f);
  p = mul_add(p, x, -0x1.fffff8p-2f);
  return p;
}
#endif
