// Made by tools/quadrants.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define QUADRANTS_PER_RADIAN (0x1.45f306dc9c883p-1)
#define HALF_PI_1 (0x1.921fb54442d18p0)
#define HALF_PI_2 (0x1.1a62633145c07p-54)
#define HALF_PI_3 (-0x1.f1976b7ed8fbcp-110)
#define SHORT_HALF_PI_1 (0x1.921fb544p0)
#define SHORT_HALF_PI_2 (0x1.0b4611a6p-34)
#define SHORT_HALF_PI_3 (0x1.3198a2ep-69)
#define SHORT_HALF_PI_REST (0x1.b839a252049c1p-104)

static __constant real_bits turns_per_radian[] = {
    0x0000000000000000,
    0x28be60db9391054a,
    0x7f09d5f47d4d3770,
    0x36d8a5664f10e410,
    0x7f9458eaf7aef158,
    0x6dc91b8e909374b8,
    0x01924bba82746487,
    0x3f877ac72c4a69cf,
    0xba208d7d4baed121,
    0x3a671c09ad17df90,
    0x4e64758e60d4ce7d,
    0x272117e2ef7e4a0e,
    0xc7fe25fff7816603,
    0xfbcbc462d6829b47,
    0xdb4d9fb3c9f2c26d,
    0xd3d18fd9a797fa8b,
    0x5d49eeb1faf97c5e,
    0xcf41ce7de294a4ba,
    0x9afed7ec47e35742,
    0x1580cc11bf1edaea,
};

// The approximation's error is below 2^-57.8.
HELPER real sin_polynomial(real x) {
  real p = 0x1.5d8cep-33;
  p = mul_add(p, x, -0x1.ae5e5p-26);
  p = mul_add(p, x, 0x1.71de3559b94f6p-19);
  p = mul_add(p, x, -0x1.a01a019becdd4p-13);
  p = mul_add(p, x, 0x1.111111110f74p-7);
  p = mul_add(p, x, -0x1.5555555555548p-3);
  return p;
}

// The approximation's error is below 2^-60.2.
HELPER real cos_polynomial(real x) {
  real p = -0x1.8db2ep-37;
  p = mul_add(p, x, 0x1.1ee57p-29);
  p = mul_add(p, x, -0x1.27e4fp-22);
  p = mul_add(p, x, 0x1.a01a018e3bb39p-16);
  p = mul_add(p, x, -0x1.6c16c16c078c7p-10);
  p = mul_add(p, x, 0x1.5555555555488p-5);
  p = mul_add(p, x, -0x1.fffffffffffffp-2);
  return p;
}
#else
#define QUADRANTS_PER_RADIAN (0x1.45f306p-1f)
#define HALF_PI_1 (0x1.921fb6p0f)
#define HALF_PI_2 (-0x1.777a5cp-25f)
#define HALF_PI_3 (-0x1.ee59dap-50f)
#define SHORT_HALF_PI_1 (0x1.922p0f)
#define SHORT_HALF_PI_2 (-0x1.2aep-18f)
#define SHORT_HALF_PI_3 (-0x1.deap-31f)
#define SHORT_HALF_PI_REST (0x1.184698p-44f)

static __constant real_bits turns_per_radian[] = {
    0x00000000,
    0x28be60db,
    0x9391054a,
    0x7f09d5f4,
    0x7d4d3770,
    0x36d8a566,
    0x4f10e410,
    0x7f9458ea,
};

// The approximation's error is below 2^-27.8.
HELPER real sin_polynomial(real x) {
  real p = -0x1.992786p-13f;
  p = mul_add(p, x, 0x1.1106dcp-7f);
  p = mul_add(p, x, -0x1.555544p-3f);
  return p;
}

// The approximation's error is below 2^-32.9.
HELPER real cos_polynomial(real x) {
  real p = 0x1.99e528p-16f;
  p = mul_add(p, x, -0x1.6c0c22p-10f);
  p = mul_add(p, x, 0x1.55554ap-5f);
  p = mul_add(p, x, -0x1p-1f);
  return p;
}
#endif
