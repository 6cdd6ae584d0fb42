// The builtins that LLVM has an intrinsic for, and that a GPU does in one instruction.
// round is here too, since it needs just three of them.
#include <math/precision.h>

// This leaves it to the back end whether mad is fused.
#pragma OPENCL FP_CONTRACT ON

// round adds the number just below 1/2, because the sum with 1/2 itself could be rounded up to the next whole number.
#define INSTRUCTIONS(type, suffix, epsilon)                                                                            \
  BUILTIN type ceil(type x) { return __builtin_ceil##suffix(x); }                                                      \
  BUILTIN type fabs(type x) { return __builtin_fabs##suffix(x); }                                                      \
  BUILTIN type floor(type x) { return __builtin_floor##suffix(x); }                                                    \
  BUILTIN type rint(type x) { return __builtin_rint##suffix(x); }                                                      \
  BUILTIN type sqrt(type x) { return __builtin_sqrt##suffix(x); }                                                      \
  BUILTIN type trunc(type x) { return __builtin_trunc##suffix(x); }                                                    \
  BUILTIN type copysign(type x, type y) { return __builtin_copysign##suffix(x, y); }                                   \
  BUILTIN type fmax(type x, type y) { return __builtin_fmax##suffix(x, y); }                                           \
  BUILTIN type fmin(type x, type y) { return __builtin_fmin##suffix(x, y); }                                           \
  BUILTIN type mad(type x, type y, type z) { return x * y + z; }                                                       \
  BUILTIN type round(type x) { return trunc(x + copysign((type)(0.5f - epsilon / 4), x)); }

#ifdef IN_DOUBLE
INSTRUCTIONS(double, , 0x1p-52)
#else
INSTRUCTIONS(float, f, 0x1p-23f)
INSTRUCTIONS(half, f16, 0x1p-10f)
#endif
