#include <geometric/geometric.h>

#define BODY <geometric/products.inc>
#include <each-width.inc>
