// AMD's approximating instructions, in place of generic/include/math/hardware.h.
#ifndef MATH_HARDWARE_H
#define MATH_HARDWARE_H

#include <builtins.h>

HELPER float hardware_cos(float x) { return __builtin_cosf(x); }
HELPER float hardware_exp2(float x) { return __builtin_exp2f(x); }
HELPER float hardware_log2(float x) { return __builtin_log2f(x); }
HELPER float hardware_recip(float x) { return __builtin_amdgcn_rcpf(x); }
HELPER float hardware_rsqrt(float x) { return __builtin_amdgcn_rsqf(x); }
HELPER float hardware_sin(float x) { return __builtin_sinf(x); }
HELPER float hardware_sqrt(float x) { return __builtin_amdgcn_sqrtf(x); }

#endif
