#include <gentype.h>

#define BODY <relational/any_all.inc>
#include <each-integer.inc>
