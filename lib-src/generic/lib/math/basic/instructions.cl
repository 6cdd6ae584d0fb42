// The builtins that LLVM has an intrinsic for, and that a GPU does in one instruction or a few.
#include <math/precision.h>

// This leaves it to the back end whether mad is fused.
#pragma OPENCL FP_CONTRACT ON

#define INSTRUCTIONS(type, suffix)                                                                                     \
  BUILTIN type ceil(type x) { return __builtin_ceil##suffix(x); }                                                      \
  BUILTIN type fabs(type x) { return __builtin_fabs##suffix(x); }                                                      \
  BUILTIN type floor(type x) { return __builtin_floor##suffix(x); }                                                    \
  BUILTIN type rint(type x) { return __builtin_rint##suffix(x); }                                                      \
  BUILTIN type round(type x) { return __builtin_round##suffix(x); }                                                    \
  BUILTIN type sqrt(type x) { return __builtin_sqrt##suffix(x); }                                                      \
  BUILTIN type trunc(type x) { return __builtin_trunc##suffix(x); }                                                    \
  BUILTIN type copysign(type x, type y) { return __builtin_copysign##suffix(x, y); }                                   \
  BUILTIN type fmax(type x, type y) { return __builtin_fmax##suffix(x, y); }                                           \
  BUILTIN type fmin(type x, type y) { return __builtin_fmin##suffix(x, y); }                                           \
  BUILTIN type mad(type x, type y, type z) { return x * y + z; }

#ifdef IN_DOUBLE
INSTRUCTIONS(double, )
#else
INSTRUCTIONS(float, f)
INSTRUCTIONS(half, f16)
#endif
