#include <gentype.h>

#define BODY <misc/shuffle.inc>
#include <each-integer.inc>
#include <each-floating.inc>
