// Includes the file that BODY names for each floating-point type, as ELEMENT, at each width.
// Half comes last, so that its code can call that of float.

#define ELEMENT float
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT double
#include <each-width.inc>
#undef ELEMENT

#define ELEMENT half
#include <each-width.inc>
#undef ELEMENT
