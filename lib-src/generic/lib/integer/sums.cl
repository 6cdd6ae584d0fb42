#include <gentype.h>

#define BODY <integer/sums.inc>
#include <each-integer.inc>
