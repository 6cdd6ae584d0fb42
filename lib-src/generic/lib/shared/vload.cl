#include <builtins.h>

#define BODY <shared/vload.inc>
#include <each-width.inc>
