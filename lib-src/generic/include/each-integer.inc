// Includes the file that BODY names for each integer type, as ELEMENT, at each width.

#define ELEMENT char
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT uchar
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT short
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT ushort
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT int
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT uint
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT long
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT ulong
#include <each-width.inc>
#undef ELEMENT
