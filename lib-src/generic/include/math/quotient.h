// The step that takes the error of an estimated reciprocal out of a quotient.
#ifndef MATH_QUOTIENT_H
#define MATH_QUOTIENT_H

#include <math/estimates.h>
#include <math/pair.h>

// a - q b, for a q within a few ulp of a / b. Where a float's mad is not fused, the product is rounded. The bounds
// allow for that, whereas the pieces of an exact product could be flushed to zero.
HELPER real quotient_residual(real a, real b, real q) {
  return BY_PRECISION(settled(mul_add(-q, b, a)), -product_excess(q, b, a));
}

#endif
