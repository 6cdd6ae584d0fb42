#include <geometric/geometric.h>

#define BODY <geometric/normalize.inc>
#include <each-width.inc>
