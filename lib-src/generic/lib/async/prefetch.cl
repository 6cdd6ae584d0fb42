#include <gentype.h>

#define BODY <async/prefetch.inc>
#include <each-integer.inc>
#include <each-floating.inc>
