#include <convert/conversions.h>
#include <convert/saturated.h>

#define BODY <convert/floating_to_integer.inc>

#define RESULT char
#include <each-floating.inc>
#undef RESULT

#define RESULT uchar
#include <each-floating.inc>
#undef RESULT

#define RESULT short
#include <each-floating.inc>
#undef RESULT

#define RESULT ushort
#include <each-floating.inc>
#undef RESULT

#define RESULT int
#include <each-floating.inc>
#undef RESULT

#define RESULT uint
#include <each-floating.inc>
#undef RESULT

#define RESULT long
#include <each-floating.inc>
#undef RESULT

#define RESULT ulong
#include <each-floating.inc>
#undef RESULT
