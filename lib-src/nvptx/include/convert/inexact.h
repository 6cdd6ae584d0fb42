// The hardware's conversions, in place of generic/include/convert/inexact.h.
#ifndef CONVERT_INEXACT_H
#define CONVERT_INEXACT_H

#include <convert/narrow.h>

// The intrinsics are declared by name, since clang's builtins for them take a long long, which has 128 bits in OpenCL.
#define ROUNDED_BY(R, A, name, toward_zero)                                                                            \
  R name##_down(A) __asm__("llvm.nvvm." #name ".rm"), name##_up(A) __asm__("llvm.nvvm." #name ".rp");                  \
  HELD_ONCE R rounded_to_##R(A x, enum rounding mode) {                                                                \
    R down = name##_down(x), up = name##_up(x);                                                                        \
    return mode == TOWARD_NEGATIVE ? down : mode == TOWARD_POSITIVE ? up : mode == TOWARD_ZERO ? toward_zero : (R)x;   \
  }

// LLVM 19 and older take an integer's conversion toward zero for a plain cast, which rounds to nearest.
ROUNDED_BY(float, int, i2f, (x < 0 ? up : down))
ROUNDED_BY(float, uint, ui2f, down)
ROUNDED_BY(float, long, ll2f, (x < 0 ? up : down))
ROUNDED_BY(float, ulong, ull2f, down)
ROUNDED_BY(double, long, ll2d, (x < 0 ? up : down))
ROUNDED_BY(double, ulong, ull2d, down)
ROUNDED_BY(float, double, d2f, __nvvm_d2f_rz(x))

#endif
