#include <convert/conversions.h>

#if IS_GPU
// A GPU's conversion to 32 bits saturates by itself, and these intrinsics let LLVM count on that.
IMPORT int saturated_to_int(float) __asm__("llvm.fptosi.sat.i32.f32");
IMPORT int saturated_to_int(double) __asm__("llvm.fptosi.sat.i32.f64");
IMPORT uint saturated_to_uint(float) __asm__("llvm.fptoui.sat.i32.f32");
IMPORT uint saturated_to_uint(double) __asm__("llvm.fptoui.sat.i32.f64");
#endif

#define BODY <convert/floating_to_integer.inc>

#define RESULT char
#include <each-floating.inc>
#undef RESULT

#define RESULT uchar
#include <each-floating.inc>
#undef RESULT

#define RESULT short
#include <each-floating.inc>
#undef RESULT

#define RESULT ushort
#include <each-floating.inc>
#undef RESULT

#define RESULT int
#include <each-floating.inc>
#undef RESULT

#define RESULT uint
#include <each-floating.inc>
#undef RESULT

#define RESULT long
#include <each-floating.inc>
#undef RESULT

#define RESULT ulong
#include <each-floating.inc>
#undef RESULT
