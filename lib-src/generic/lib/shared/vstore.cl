#include <widths.h>

#define BODY <shared/vstore.inc>
#include <each-width.inc>
