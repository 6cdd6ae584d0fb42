// The hardware's own approximations, for the native_ builtins. A target's layer may replace this header.
#ifndef MATH_HARDWARE_H
#define MATH_HARDWARE_H

#include <builtins.h>

#if __has_builtin(__builtin_amdgcn_rcpf)
#define FROM_HARDWARE(intrinsic, builtin) intrinsic
#else
// Another back end may have no code for these intrinsics, so the full-precision builtins stand in.
#define FROM_HARDWARE(intrinsic, builtin) builtin
IMPORT float cos(float), exp2(float), log2(float), rsqrt(float), sin(float), sqrt(float);
#endif

HELPER float hardware_cos(float x) { return FROM_HARDWARE(__builtin_cosf, cos)(x); }
HELPER float hardware_exp2(float x) { return FROM_HARDWARE(__builtin_exp2f, exp2)(x); }
HELPER float hardware_log2(float x) { return FROM_HARDWARE(__builtin_log2f, log2)(x); }
HELPER float hardware_recip(float x) { return FROM_HARDWARE(__builtin_amdgcn_rcpf(x), 1 / x); }
HELPER float hardware_rsqrt(float x) { return FROM_HARDWARE(__builtin_amdgcn_rsqf, rsqrt)(x); }
HELPER float hardware_sin(float x) { return FROM_HARDWARE(__builtin_sinf, sin)(x); }
HELPER float hardware_sqrt(float x) { return FROM_HARDWARE(__builtin_amdgcn_sqrtf, sqrt)(x); }

#endif
