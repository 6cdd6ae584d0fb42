// The builtins that choose their result by comparing two numbers.
#include <math/exponent.h>

BUILTIN real fdim(real x, real y) { return is_nan(x) || is_nan(y) ? NAN : x > y ? x - y : 0; }

// With the sign moved below the size, the bits are in the order of the sizes, and of the values where those are equal.
HELPER real_bits rank_by_size(real x) { return bits_of(x) << 1 | !has_sign(x); }

BUILTIN real maxmag(real x, real y) { return is_nan(y) || (!is_nan(x) && rank_by_size(x) > rank_by_size(y)) ? x : y; }

// A NaN ranks above every number, so it gives way with no test.
BUILTIN real minmag(real x, real y) { return rank_by_size(x) < rank_by_size(y) ? x : y; }
