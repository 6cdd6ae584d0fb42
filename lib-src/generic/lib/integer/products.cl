#include <gentype.h>

#define BODY <integer/products.inc>
#include <each-integer.inc>
