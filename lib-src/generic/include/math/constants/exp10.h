// Made by tools/exp10.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define LOG2_10 (0x1.a934f0979a371p1)
#define LOG10_2_HI (0x1.34413p-2)
#define LOG10_2_LO (0x1.427de7fbcc47cp-24)

// The approximation's error is below 2^-57.3.
HELPER real exp10_polynomial(real x) {
  real p = 0x1.f722cp-13;
  p = mul_add(p, x, 0x1.2f72ap-10);
  p = mul_add(p, x, 0x1.489ap-8);
  p = mul_add(p, x, 0x1.41166p-6);
  p = mul_add(p, x, 0x1.16e4dee1aa854p-4);
  p = mul_add(p, x, 0x1.a7ed70a0dd913p-3);
  p = mul_add(p, x, 0x1.1429ffd222017p-1);
  p = mul_add(p, x, 0x1.2bd7609fd5379p0);
  p = mul_add(p, x, 0x1.0470591de2b42p1);
  p = mul_add(p, x, 0x1.53524c73cea76p1);
  p = mul_add(p, x, 0x1.26bb1bbb55516p1);
  return p;
}
#else
#define LOG2_10 (0x1.a934fp1f)
#define LOG10_2_HI (0x1.3442p-2f)
#define LOG10_2_LO (-0x1.95ec1p-19f)

// The approximation's error is below 2^-28.3.
HELPER real exp10_polynomial(real x) {
  real p = 0x1.a4985p-3f;
  p = mul_add(p, x, 0x1.156bbcp-1f);
  p = mul_add(p, x, 0x1.2bdbdap0f);
  p = mul_add(p, x, 0x1.046f9ap1f);
  p = mul_add(p, x, 0x1.535248p1f);
  p = mul_add(p, x, 0x1.26bb1cp1f);
  return p;
}
#endif
