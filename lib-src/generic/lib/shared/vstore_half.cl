#include <convert/narrow.h>

#define BODY <shared/vstore_half.inc>
#include <each-floating.inc>
