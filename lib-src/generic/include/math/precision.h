// Every source under math/ is compiled twice: once for float, and once with IN_DOUBLE for double. `real` is that type.
//
// A literal such as 0.5f is exact in both. Any other constant comes from a Sollya script, through constants/.
#ifndef MATH_PRECISION_H
#define MATH_PRECISION_H

#include <builtins.h>

#ifdef IN_DOUBLE
#define real double
#define real_bits ulong
#define signed_bits long
#define BY_PRECISION(for_float, for_double) (for_double)
#define IF_FLOAT(...)
#else
#define real float
#define real_bits uint
#define signed_bits int
#define BY_PRECISION(for_float, for_double) (for_float)
#define IF_FLOAT(...) __VA_ARGS__
#endif

#define REAL_WIDTH BY_PRECISION(32, 64)
#define FRACTION_WIDTH BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)

#define SIGN_BIT ((real_bits)1 << (REAL_WIDTH - 1))
#define LEAST_NORMAL_BITS ((real_bits)1 << FRACTION_WIDTH)
#define INFINITY_BITS (SIGN_BIT - LEAST_NORMAL_BITS)

#define INFINITY BY_PRECISION(__builtin_inff(), __builtin_inf())
#define NAN BY_PRECISION(__builtin_nanf(""), __builtin_nan(""))

#endif
