#include <convert/conversions.h>
#include <convert/inexact.h>

#define BODY <convert/to_floating.inc>

#define RESULT half
#include <each-integer.inc>
#include <each-floating.inc>
#undef RESULT

#define RESULT float
#include <each-integer.inc>
#include <each-floating.inc>
#undef RESULT

#define RESULT double
#include <each-integer.inc>
#include <each-floating.inc>
#undef RESULT
