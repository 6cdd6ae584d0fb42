#include <gentype.h>

#define BODY <integer/bits.inc>
#include <each-integer.inc>
