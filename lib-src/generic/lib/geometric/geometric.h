// What the geometric builtins share. Like the math sources, they are compiled once for float and once for double.
// They exist at widths of up to 4, and a half is computed as a float.
#ifndef GEOMETRIC_H
#define GEOMETRIC_H

#include <gentype.h>
#include <math/estimates.h>
#include <math/pair.h>

#define ELEMENT real

// A vector is scaled by a power of two before its lanes are squared, so that their sum neither overflows nor
// underflows. The largest lane goes to about 2^SCALED_EXPONENT, which keeps normal every lane that could matter.
#define SCALED_EXPONENT 30

// The exponent of that power, for the top word of the largest magnitude. For the smallest vectors it stops where the
// power's reciprocal would no longer be normal, which is still far enough.
HELPER int scaling_exponent(uint largest) {
  int wanted = SCALED_EXPONENT + EXPONENT_BIAS - (int)(largest >> TOP_FRACTION_WIDTH);
  return wanted < EXPONENT_BIAS - 1 ? wanted : EXPONENT_BIAS - 1;
}

#define BODY <geometric/lanes.inc>
#include <each-width.inc>
#undef BODY

#endif
