// libclc 22 defines this function `inline` in a header. At -O0 clang does not inline it, and no source emits it.
// A declaration without `inline` makes the header's own definition an external one.
#if __has_include(<clc/math/math.h>)
#include <clc/math/math.h>

#ifndef __clc_flush_denormal_if_not_supported
__attribute__((overloadable)) float __clc_flush_denormal_if_not_supported(float x);
#endif
#endif
