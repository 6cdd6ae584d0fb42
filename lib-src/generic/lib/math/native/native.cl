// The native_ builtins, which exist only for float. They have no bound, so each is the fewest instructions that do it.
#ifndef IN_DOUBLE

#include <math/constants/exp10.h>
#include <math/constants/ln2.h>
#include <math/hardware.h>

BUILTIN float native_cos(float x) { return hardware_cos(x); }
BUILTIN float native_sin(float x) { return hardware_sin(x); }
BUILTIN float native_tan(float x) { return hardware_sin(x) * hardware_recip(hardware_cos(x)); }

BUILTIN float native_exp(float x) { return hardware_exp2(x * LOG2_E); }
BUILTIN float native_exp2(float x) { return hardware_exp2(x); }
BUILTIN float native_exp10(float x) { return hardware_exp2(x * LOG2_10); }
BUILTIN float native_log(float x) { return hardware_log2(x) * LN2; }
BUILTIN float native_log2(float x) { return hardware_log2(x); }
BUILTIN float native_log10(float x) { return hardware_log2(x) * (1 / LOG2_10); }
BUILTIN float native_powr(float x, float y) { return hardware_exp2(y * hardware_log2(x)); }

BUILTIN float native_divide(float x, float y) { return x * hardware_recip(y); }
BUILTIN float native_recip(float x) { return hardware_recip(x); }
BUILTIN float native_rsqrt(float x) { return hardware_rsqrt(x); }
BUILTIN float native_sqrt(float x) { return hardware_sqrt(x); }

#endif
