// Made by tools/log.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define ROOT_OF_HALF (0x1.6a09e667f3bcdp-1)
#define TWELFTH_HI (0x1.5555555555555p-4)
#define TWELFTH_LO (0x1.5555555555555p-58)

// The approximation's error is below 2^-66.2.
HELPER real log_series_polynomial(real x) {
  real p = 0x1.0e431a3cd36bcp-20;
  p = mul_add(p, x, 0x1.0f7fe089117f1p-18);
  p = mul_add(p, x, 0x1.3b1eec5023503p-16);
  p = mul_add(p, x, 0x1.745ce9e27fce5p-14);
  p = mul_add(p, x, 0x1.c71c722d673p-12);
  p = mul_add(p, x, 0x1.2492492457d62p-9);
  p = mul_add(p, x, 0x1.9999999999b3p-7);
  return p;
}

// The approximation's error is below 2^-59.4.
HELPER real log_polynomial(real x) {
  real p = 0x1.2f041b9804a66p-3;
  p = mul_add(p, x, 0x1.39a1e2da1a237p-3);
  p = mul_add(p, x, 0x1.74663d045e55p-3);
  p = mul_add(p, x, 0x1.c71c52148103dp-3);
  p = mul_add(p, x, 0x1.24924941e082ap-2);
  p = mul_add(p, x, 0x1.999999997ff2bp-2);
  p = mul_add(p, x, 0x1.5555555555592p-1);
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
