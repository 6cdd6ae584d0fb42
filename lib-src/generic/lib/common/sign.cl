#include <gentype.h>

#define BODY <common/sign.inc>
#include <each-floating.inc>
