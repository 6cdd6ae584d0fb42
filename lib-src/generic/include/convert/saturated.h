// A GPU's conversions to 32 bits, which saturate by themselves. A target's layer may replace this header.
#ifndef CONVERT_SATURATED_H
#define CONVERT_SATURATED_H

#include <builtins.h>

#if IS_GPU
IMPORT int saturated_to_int(float) __asm__("llvm.fptosi.sat.i32.f32");
IMPORT int saturated_to_int(double) __asm__("llvm.fptosi.sat.i32.f64");
IMPORT uint saturated_to_uint(float) __asm__("llvm.fptoui.sat.i32.f32");
IMPORT uint saturated_to_uint(double) __asm__("llvm.fptoui.sat.i32.f64");
#endif

#endif
