#include <convert/conversions.h>

#define BODY <convert/integer_to_integer.inc>

#define RESULT char
#include <each-integer.inc>
#undef RESULT

#define RESULT uchar
#include <each-integer.inc>
#undef RESULT

#define RESULT short
#include <each-integer.inc>
#undef RESULT

#define RESULT ushort
#include <each-integer.inc>
#undef RESULT

#define RESULT int
#include <each-integer.inc>
#undef RESULT

#define RESULT uint
#include <each-integer.inc>
#undef RESULT

#define RESULT long
#include <each-integer.inc>
#undef RESULT

#define RESULT ulong
#include <each-integer.inc>
#undef RESULT
