#include <builtins.h>

#define INFINITY_BITS_half 0x7c00
#define INFINITY_BITS_float 0x7f800000
#define INFINITY_BITS_double 0x7ff0000000000000

#define BODY <math/nextafter.inc>
#include <each-width.inc>
