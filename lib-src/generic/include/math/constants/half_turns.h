// Made by tools/half_turns.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define RADIANS_PER_HALF_TURN_HI (0x1.921fb54442d18p1)
#define RADIANS_PER_HALF_TURN_LO (0x1.1a62633145c07p-53)

// The approximation's error is below 2^-57.8.
HELPER real sinpi_polynomial(real x) {
  real p = 0x1.e3fc3p-12;
  p = mul_add(p, x, -0x1.e3009p-8);
  p = mul_add(p, x, 0x1.50783003190ecp-4);
  p = mul_add(p, x, -0x1.32d2cce31b5f9p-1);
  p = mul_add(p, x, 0x1.466bc67758c43p1);
  p = mul_add(p, x, -0x1.4abbce625be46p2);
  return p;
}

// The approximation's error is below 2^-60.7.
HELPER real cospi_polynomial(real x) {
  real p = -0x1.afc07p-14;
  p = mul_add(p, x, 0x1.f9c31p-10);
  p = mul_add(p, x, -0x1.a6d1ep-6);
  p = mul_add(p, x, 0x1.e1f50672c7f1cp-3);
  p = mul_add(p, x, -0x1.55d3c7e3be19ap0);
  p = mul_add(p, x, 0x1.03c1f081b5a45p2);
  p = mul_add(p, x, -0x1.3bd3cc9be45dep2);
  return p;
}
#define HALF_TURNS_PER_RADIAN (0x1.45f306dc9c883p-2)

// The approximation's error is below 2^-57.3.
HELPER real cotpi_polynomial(real x) {
  real p = -0x1.c1fa690254b28p-1;
  p = mul_add(p, x, -0x1.3455aaed6218dp-1);
  p = mul_add(p, x, -0x1.4750a484970cbp-1);
  p = mul_add(p, x, -0x1.45f7d580f6e3fp-1);
  p = mul_add(p, x, -0x1.46467598f4693p-1);
  p = mul_add(p, x, -0x1.47473f0680c2fp-1);
  p = mul_add(p, x, -0x1.4b9a2f3905d1fp-1);
  p = mul_add(p, x, -0x1.60c8539c17915p-1);
  p = mul_add(p, x, -0x1.0c152382d737ep0);
  p = mul_add(p, x, -0x1.4b1d4cf292255p-56);
  return p;
}
#else
#define RADIANS_PER_HALF_TURN_HI (0x1.921fb6p1f)
#define RADIANS_PER_HALF_TURN_LO (-0x1.777a5cp-24f)

// The approximation's error is below 2^-27.8.
HELPER real sinpi_polynomial(real x) {
  real p = -0x1.2dbd92p-1f;
  p = mul_add(p, x, 0x1.465fc4p1f);
  p = mul_add(p, x, -0x1.4abbbep2f);
  return p;
}

// The approximation's error is below 2^-30.8.
HELPER real cospi_polynomial(real x) {
  real p = 0x1.d684aap-3f;
  p = mul_add(p, x, -0x1.55b7cep0f);
  p = mul_add(p, x, 0x1.03c1b8p2f);
  p = mul_add(p, x, -0x1.3bd3ccp2f);
  return p;
}
#define HALF_TURNS_PER_RADIAN (0x1.45f306p-2f)

// The approximation's error is below 2^-27.4.
HELPER real cotpi_polynomial(real x) {
  real p = -0x1.812a46p-1f;
  p = mul_add(p, x, -0x1.483de4p-1f);
  p = mul_add(p, x, -0x1.60dc8cp-1f);
  p = mul_add(p, x, -0x1.0c150ep0f);
  p = mul_add(p, x, 0x1.7c5f3cp-27f);
  return p;
}
#endif
