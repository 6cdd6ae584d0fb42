// libclc 22 defines __clc_flush_denormal_if_not_supported `inline` in a header. At -O0 clang does not inline it, and no
// source emits it. Without that keyword the header's own definition is an external one, however a patch has changed it.
#if __has_include(<clc/clcfunc.h>) && __has_include(<clc/math/math.h>)
#include <clc/clcfunc.h>
#undef _CLC_INLINE
#define _CLC_INLINE
#include <clc/math/math.h>
#endif
