#include <gentype.h>

#define BODY <shared/vload_vstore.inc>
#include <each-integer.inc>
#include <each-floating.inc>
