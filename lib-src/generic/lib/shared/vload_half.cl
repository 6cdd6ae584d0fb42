#include <widths.h>

#define BODY <shared/widen_half.inc>
#include <each-width.inc>

#define BODY <shared/vload_half.inc>
#include <each-width.inc>
