#include <gentype.h>

#define BODY <common/mix.inc>
#include <each-floating.inc>
