#include <geometric/geometric.h>

#define BODY <geometric/fast.inc>
#include <each-width.inc>
