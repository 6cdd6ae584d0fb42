// Made by tools/arcs.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define RIGHT_ANGLE_FACTOR (0x1.2ap0)
#define RIGHT_ANGLE_COFACTOR (0x1.5972dd01f13d7p0)
#define INVERSE_PI_HI (0x1.45f306dc9c883p-2)
#define INVERSE_PI_LO (-0x1.6b01ec5417056p-56)
#define ASIN_INNER_LIMIT (0x1.16p-1)

// The approximation's error is below 2^-55.9.
HELPER real asin_polynomial(real x) {
  real p = 0x1.7d6036807ae25p-5;
  p = mul_add(p, x, -0x1.6ef72c4fee56ap-5);
  p = mul_add(p, x, 0x1.452f0ccb8f15ep-5);
  p = mul_add(p, x, -0x1.13d04d0594946p-8);
  p = mul_add(p, x, 0x1.aacd0c924b451p-7);
  p = mul_add(p, x, 0x1.67756ba782b06p-7);
  p = mul_add(p, x, 0x1.cbf6e6f609abep-7);
  p = mul_add(p, x, 0x1.1c34e5354d208p-6);
  p = mul_add(p, x, 0x1.6e8d1f6af765dp-6);
  p = mul_add(p, x, 0x1.f1c70e734dad1p-6);
  p = mul_add(p, x, 0x1.6db6db9477fe1p-5);
  p = mul_add(p, x, 0x1.33333332fd3e4p-4);
  p = mul_add(p, x, 0x1.55555555556f9p-3);
  return p;
}

// The approximation's error is below 2^-54.9.
HELPER real atan_polynomial(real x) {
  real p = -0x1.53e5c930b22f2p-16;
  p = mul_add(p, x, 0x1.d3bb112b624b5p-13);
  p = mul_add(p, x, -0x1.312a3f031e478p-10);
  p = mul_add(p, x, 0x1.f96cc72693d7ap-9);
  p = mul_add(p, x, -0x1.2cf76bec5bd48p-7);
  p = mul_add(p, x, 0x1.162c3d9481203p-6);
  p = mul_add(p, x, -0x1.a726a9184d759p-6);
  p = mul_add(p, x, 0x1.1715db009b2bap-5);
  p = mul_add(p, x, -0x1.4f4521c9da317p-5);
  p = mul_add(p, x, 0x1.7ee3f62d4d82ep-5);
  p = mul_add(p, x, -0x1.ad32ba4e017dbp-5);
  p = mul_add(p, x, 0x1.e1781735b68dep-5);
  p = mul_add(p, x, -0x1.11089d02ddf01p-4);
  p = mul_add(p, x, 0x1.3b12b2e8e2d27p-4);
  p = mul_add(p, x, -0x1.745d02310537bp-4);
  p = mul_add(p, x, 0x1.c71c709e19f6ap-4);
  p = mul_add(p, x, -0x1.2492491fa2135p-3);
  p = mul_add(p, x, 0x1.999999998411p-3);
  p = mul_add(p, x, -0x1.555555555544cp-2);
  return p;
}
#else
#define RIGHT_ANGLE_FACTOR (0x1.a9p0f)
#define RIGHT_ANGLE_COFACTOR (0x1.e470e4p-1f)
#define INVERSE_PI_HI (0x1.45f306p-2f)
#define INVERSE_PI_LO (0x1.b9391p-27f)
#define ASIN_INNER_LIMIT (0x1.16p-1f)

// The approximation's error is below 2^-25.9.
HELPER real asin_polynomial(real x) {
  real p = 0x1.8937f2p-5f;
  p = mul_add(p, x, 0x1.52a962p-6f);
  p = mul_add(p, x, 0x1.7a6672p-5f);
  p = mul_add(p, x, 0x1.32c566p-4f);
  p = mul_add(p, x, 0x1.555686p-3f);
  return p;
}

// The approximation's error is below 2^-25.8.
HELPER real atan_polynomial(real x) {
  real p = 0x1.7ec1c4p-9f;
  p = mul_add(p, x, -0x1.0c23fep-6f);
  p = mul_add(p, x, 0x1.61f756p-5f);
  p = mul_add(p, x, -0x1.3553f4p-4f);
  p = mul_add(p, x, 0x1.b4dfdcp-4f);
  p = mul_add(p, x, -0x1.230abp-3f);
  p = mul_add(p, x, 0x1.9978eep-3f);
  p = mul_add(p, x, -0x1.5554dcp-2f);
  return p;
}
#endif
