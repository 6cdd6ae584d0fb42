// The hardware's instructions, in place of generic/include/convert/saturated.h, which takes several more here.
#ifndef CONVERT_SATURATED_H
#define CONVERT_SATURATED_H

#include <builtins.h>

// LLVM 21 and older take the conversion toward zero for a plain cast, which is undefined beyond the range. So these
// drop the fraction in a step of their own.
HELPER int saturated_to_int(float x) { return __nvvm_f2i_rn(__builtin_truncf(x)); }
HELPER uint saturated_to_uint(float x) { return __nvvm_f2ui_rn(__builtin_truncf(x)); }

// From a double, the hardware does not make 0 of a NaN.
HELPER int saturated_to_int(double x) { return x != x ? 0 : __nvvm_d2i_rn(__builtin_trunc(x)); }
HELPER uint saturated_to_uint(double x) { return x != x ? 0 : __nvvm_d2ui_rn(__builtin_trunc(x)); }

#endif
