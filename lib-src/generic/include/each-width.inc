// Includes the file that BODY names once for scalars and once for each vector width, with WIDTH set.
// CONVERT(type, value) converts each element, and LANE(value, i) is one element.

#define CONVERT(type, value) ((type)(value))
#define LANE(value, i) (value)

#define WIDTH 1
#include BODY
#undef WIDTH

#undef CONVERT
#undef LANE
#define CONVERT(type, value) __builtin_convertvector((value), N(type))
#define LANE(value, i) (value)[i]

#define WIDTH 2
#include BODY
#undef WIDTH

#define WIDTH 3
#include BODY
#undef WIDTH

#define WIDTH 4
#include BODY
#undef WIDTH

#define WIDTH 8
#include BODY
#undef WIDTH

#define WIDTH 16
#include BODY
#undef WIDTH

#undef CONVERT
#undef LANE
#undef BODY
