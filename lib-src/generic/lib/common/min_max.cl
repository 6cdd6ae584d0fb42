#include <gentype.h>

#define BODY <common/min_max.inc>
#include <each-integer.inc>
#include <each-floating.inc>
