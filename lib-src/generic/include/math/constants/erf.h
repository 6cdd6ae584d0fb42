// Made by tools/erf.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define ERF_LIMIT (0x1.8p2)

// The approximation's error is below 2^-52.2.
HELPER real erf_root_polynomial(real x) {
  real p = -0x1.ad82cf7d85186p-50;
  p = mul_add(p, x, 0x1.491a395b52567p-44);
  p = mul_add(p, x, -0x1.d26e30dbd6d38p-40);
  p = mul_add(p, x, 0x1.94cd0d3902b5p-36);
  p = mul_add(p, x, -0x1.df406e9b94529p-33);
  p = mul_add(p, x, 0x1.965962c854fe2p-30);
  p = mul_add(p, x, -0x1.f3a3cc87aa8e5p-28);
  p = mul_add(p, x, 0x1.ae87758831b42p-26);
  p = mul_add(p, x, -0x1.b2db05da1518dp-25);
  p = mul_add(p, x, -0x1.02612aa37257dp-26);
  p = mul_add(p, x, 0x1.25c1766a0475dp-21);
  p = mul_add(p, x, -0x1.21e4ce8db2f9ap-19);
  p = mul_add(p, x, 0x1.187f2f37923afp-18);
  p = mul_add(p, x, -0x1.7d3bebcb0cd03p-23);
  p = mul_add(p, x, -0x1.a3def50a8385bp-16);
  p = mul_add(p, x, 0x1.5a481a1a068b2p-14);
  p = mul_add(p, x, -0x1.e2596ae89f67dp-14);
  p = mul_add(p, x, -0x1.10366f20375e8p-11);
  p = mul_add(p, x, 0x1.01c646e4c245ap-8);
  p = mul_add(p, x, -0x1.6bfcb4a531186p-10);
  p = mul_add(p, x, -0x1.b028f565983ccp-5);
  p = mul_add(p, x, 0x1.11f29c6740e8ap-6);
  p = mul_add(p, x, 0x1.1d34a6010913ep-1);
  p = mul_add(p, x, 0x1.20dd750429b6cp0);
  return p;
}
#else
#define ERF_LIMIT (0x1p2f)

// The approximation's error is below 2^-24.5.
HELPER real erf_polynomial(real x) {
  real p = -0x1.273a16p-11f;
  p = mul_add(p, x, 0x1.4244e6p-8f);
  p = mul_add(p, x, -0x1.b5a2dep-6f);
  p = mul_add(p, x, 0x1.ce0934p-4f);
  p = mul_add(p, x, -0x1.812674p-2f);
  p = mul_add(p, x, 0x1.06eba2p-3f);
  return p;
}

// The approximation's error is below 2^-24.3.
HELPER real erfc_root_polynomial(real x) {
  real p = -0x1.588ffep-13f;
  p = mul_add(p, x, 0x1.e9a40cp-10f);
  p = mul_add(p, x, -0x1.9b27aap-8f);
  p = mul_add(p, x, -0x1.99d294p-9f);
  p = mul_add(p, x, 0x1.9e3ef6p-5f);
  p = mul_add(p, x, 0x1.1e78dp-8f);
  p = mul_add(p, x, -0x1.a975fp-2f);
  p = mul_add(p, x, 0x1.427128p-1f);
  return p;
}
#endif
