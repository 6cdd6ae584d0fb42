#include <gentype.h>

#define BODY <relational/compare.inc>
#include <each-floating.inc>
