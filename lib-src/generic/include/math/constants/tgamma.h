// Made by tools/tgamma.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define GAMMA_LIMIT (0x1.74p7)
#define LN_HALF_PI_HI (0x1.ce6bb25aa1316p-2)
#define LN_HALF_PI_LO (-0x1.dcd49c8e5aff6p-57)

// The approximation's error is below 2^-53.5.
HELPER real gamma_polynomial(real x) {
  real p = -0x1.e657fd1404637p-15;
  p = mul_add(p, x, 0x1.38d6ca8f34175p-11);
  p = mul_add(p, x, -0x1.743b388c7b4b7p-9);
  p = mul_add(p, x, 0x1.0f0a49c525603p-7);
  p = mul_add(p, x, -0x1.0ce92d63bdf35p-6);
  p = mul_add(p, x, 0x1.7da6758f240f6p-6);
  p = mul_add(p, x, -0x1.88f25536e45e9p-6);
  p = mul_add(p, x, 0x1.1ec70ee90dc6bp-6);
  p = mul_add(p, x, -0x1.0b6c5d5585bacp-7);
  p = mul_add(p, x, 0x1.780203c68f556p-10);
  p = mul_add(p, x, 0x1.5abddd0f901fdp-11);
  p = mul_add(p, x, -0x1.0484f7efed5e7p-18);
  p = mul_add(p, x, -0x1.34899e9a03eadp-11);
  p = mul_add(p, x, -0x1.88c4a04afceccp-20);
  p = mul_add(p, x, 0x1.a031aa0d3789p-11);
  p = mul_add(p, x, -0x1.c0bd88c05395ap-27);
  p = mul_add(p, x, -0x1.6c16bc69d3c94p-9);
  p = mul_add(p, x, -0x1.fb11bb9e62fcfp-37);
  p = mul_add(p, x, 0x1.555555555843bp-4);
  p = mul_add(p, x, 0x1.acfe390c97d5ep-2);
  return p;
}
#else
#define GAMMA_LIMIT (0x1.6p5f)
#define LN_HALF_PI_HI (0x1.ce6bb2p-2f)
#define LN_HALF_PI_LO (0x1.6a84c6p-28f)

// The approximation's error is below 2^-23.9.
HELPER real gamma_polynomial(real x) {
  real p = -0x1.283e96p-14f;
  p = mul_add(p, x, 0x1.e40d52p-11f);
  p = mul_add(p, x, -0x1.a5303cp-9f);
  p = mul_add(p, x, 0x1.9a3c8p-14f);
  p = mul_add(p, x, 0x1.554bd8p-4f);
  p = mul_add(p, x, 0x1.acfe48p-2f);
  return p;
}
#endif
