#include <gentype.h>

#define BODY <relational/spirv_select.inc>
#include <each-integer.inc>
#include <each-floating.inc>
