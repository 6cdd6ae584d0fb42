#include <gentype.h>

#define BODY <common/step.inc>
#include <each-floating.inc>
