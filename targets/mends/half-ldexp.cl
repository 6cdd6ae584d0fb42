// libclc 15 to 18 declare this overload and never define it. Every half is a float, and so is every result that a half can hold.
#include <clc/clc.h>
#if defined(cl_khr_fp16) && __has_include(<math/clc_ldexp.h>)
#include <math/clc_ldexp.h>
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// The releases declare its result as float, and a patch may have corrected that.
_CLC_DEF _CLC_OVERLOAD __typeof__(__clc_ldexp((half)0, 0)) __clc_ldexp(half x, int n) {
  return __clc_ldexp((float)x, n);
}
#endif
