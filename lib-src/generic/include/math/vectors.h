// For a vectors.cl under math/: makes the vector forms of a builtin, and its half forms, from its scalar code.
//
// A half is computed as a float. The float's error is below a hundredth of a half's ulp.
#ifndef MATH_VECTORS_H
#define MATH_VECTORS_H

#include <lift.h>
#include <math/precision.h>

// real name(real)
#define UNARY(name)                                                                                                    \
  LIFT_1(real, name, real)                                                                                             \
  IF_FLOAT(BUILTIN half name(half x) { return name((float)x); } LIFT_1(half, name, half))

// real name(real, real)
#define BINARY(name)                                                                                                   \
  LIFT_2(real, name, real, real)                                                                                       \
  IF_FLOAT(BUILTIN half name(half x, half y) { return name((float)x, (float)y); } LIFT_2(half, name, half, half))

// real name(real, int)
#define WITH_INT(name)                                                                                                 \
  LIFT_2(real, name, real, int)                                                                                        \
  IF_FLOAT(BUILTIN half name(half x, int n) { return name((float)x, n); } LIFT_2(half, name, half, int))

// real name(real, int *)
#define STORING_INT(name)                                                                                              \
  LIFT_1_STORING(real, name, int)                                                                                      \
  IF_FLOAT(BUILTIN half name(half x, __private int *out) { return name((float)x, out); }                               \
           LIFT_1_STORING(half, name, int))

// real name(real, real *)
#define STORING_REAL(name)                                                                                             \
  LIFT_1_STORING(real, name, real)                                                                                     \
  IF_FLOAT(                                                                                                            \
      BUILTIN half name(half x, __private half *out) {                                                                 \
        float stored;                                                                                                  \
        float result = name((float)x, &stored);                                                                        \
        *out = stored;                                                                                                 \
        return result;                                                                                                 \
      } LIFT_1_STORING(half, name, half))

// These make only the vector forms, for a builtin that has scalar code of its own for halves.
#define UNARY_WIDTHS(name) LIFT_1(real, name, real) IF_FLOAT(LIFT_1(half, name, half))
#define BINARY_WIDTHS(name) LIFT_2(real, name, real, real) IF_FLOAT(LIFT_2(half, name, half, half))
#define TERNARY_WIDTHS(name) LIFT_3(real, name, real, real, real) IF_FLOAT(LIFT_3(half, name, half, half, half))

// These are for a builtin that exists only for float.
#define FLOAT_UNARY(name) IF_FLOAT(LIFT_1(float, name, float))
#define FLOAT_BINARY(name) IF_FLOAT(LIFT_2(float, name, float, float))

// R name(R, B), in which one scalar B serves every lane. The forms with a vector of B must come first.
#define WITH_SCALAR(R, name, B) EACH_SPLIT(SPREAD_SCALAR, R, name, B)
#define SPREAD_SCALAR(n, n1, n2, first, second, R, name, B)                                                            \
  BUILTIN R##n name(R##n x, B y) { return name(x, (B##n)y); }

#endif
