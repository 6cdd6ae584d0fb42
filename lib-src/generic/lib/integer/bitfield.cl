#include <gentype.h>

#define BODY <integer/bitfield.inc>
#include <each-integer.inc>
