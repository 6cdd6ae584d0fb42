#include <builtins.h>

// Unfused, every target does the arithmetic that the tests measure.
#pragma OPENCL FP_CONTRACT OFF

#define BODY <math/half_trig.inc>
#include <each-width.inc>
