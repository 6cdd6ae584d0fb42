// The half_ builtins, which exist only for float and need only about ten right bits. A shorter polynomial would save
// little beside the reduction and the special cases, so most of them are the full-precision builtin.
#ifndef IN_DOUBLE

#include <builtins.h>

#define AT_FULL_PRECISION(name)                                                                                        \
  IMPORT float name(float);                                                                                            \
  BUILTIN float half_##name(float x) { return name(x); }

AT_FULL_PRECISION(cos)
AT_FULL_PRECISION(exp)
AT_FULL_PRECISION(exp2)
AT_FULL_PRECISION(exp10)
AT_FULL_PRECISION(log)
AT_FULL_PRECISION(log2)
AT_FULL_PRECISION(log10)
AT_FULL_PRECISION(rsqrt)
AT_FULL_PRECISION(sin)
AT_FULL_PRECISION(sqrt)
AT_FULL_PRECISION(tan)

BUILTIN float half_divide(float x, float y) { return x / y; }
BUILTIN float half_recip(float x) { return 1 / x; }

// A product below 150 that is a few ulp off moves the result by some hundreds, so this needs none of powr's pairs.
// Its special values are those of this formula.
BUILTIN float half_powr(float x, float y) { return exp2(y * log2(x)); }

#endif
