#include <geometric/geometric.h>

// The root of a positive normal number. A device's root of a float may be 3 ulp off, so that one takes Newton's step.
HELPER real close_root(real x) {
#ifdef IN_DOUBLE
  return settled(sqrt(x));
#else
  real inverse = rough_reciprocal_root(x), root = settled(x * inverse);
  return settled(mul_add(settled(mul_add(-root, root, x)), 0.5f * inverse, root));
#endif
}

#define BODY <geometric/length.inc>
#include <each-width.inc>
