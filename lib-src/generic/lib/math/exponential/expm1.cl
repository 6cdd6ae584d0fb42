// e^x - 1. math/exp.h explains the method.
#include <math/exp.h>

// Here e^x overflows, but its k is only one past the largest exponent.
#define EXPM1_LIMIT BY_PRECISION(89.0f, 710.0)

// The result has the sign of x, even if that is a zero.
BUILTIN real expm1(real x) { return copysign(exp_less_one(clamp_size(x, EXPM1_LIMIT)), x); }
