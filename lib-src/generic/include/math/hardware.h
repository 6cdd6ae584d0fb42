// The hardware's own approximations, for the native_ builtins. A target's layer replaces this header. Portable code
// has no such instructions, so the full-precision builtins stand in.
#ifndef MATH_HARDWARE_H
#define MATH_HARDWARE_H

#include <builtins.h>

IMPORT float cos(float), exp2(float), log2(float), rsqrt(float), sin(float), sqrt(float);

HELPER float hardware_cos(float x) { return cos(x); }
HELPER float hardware_exp2(float x) { return exp2(x); }
HELPER float hardware_log2(float x) { return log2(x); }
HELPER float hardware_recip(float x) { return 1 / x; }
HELPER float hardware_rsqrt(float x) { return rsqrt(x); }
HELPER float hardware_sin(float x) { return sin(x); }
HELPER float hardware_sqrt(float x) { return sqrt(x); }

#endif
