#include <gentype.h>

#define BODY <integer/mad_sat.inc>
#include <each-integer.inc>
