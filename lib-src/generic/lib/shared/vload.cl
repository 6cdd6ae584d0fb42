#include <widths.h>

#define BODY <shared/vload.inc>
#include <each-width.inc>
