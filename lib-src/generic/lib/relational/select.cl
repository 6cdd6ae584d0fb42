#include <gentype.h>

#define BODY <relational/select.inc>
#include <each-integer.inc>
#include <each-floating.inc>
