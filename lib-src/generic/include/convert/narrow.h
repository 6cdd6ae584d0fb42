// Rounds a float or a double to a narrower floating-point type.
#ifndef CONVERT_NARROW_H
#define CONVERT_NARROW_H

#include <convert/rounding.h>

#define ELEMENT float
#include <convert/narrow.inc>
#undef ELEMENT

#define ELEMENT double
#include <convert/narrow.inc>
#undef ELEMENT

#endif
