#include <gentype.h>

#define BODY <relational/bitselect.inc>
#include <each-integer.inc>
#include <each-floating.inc>
