#include <builtins.h>

#define BODY <math/half_divide_sqrt.inc>
#include <each-width.inc>
