// Two-part arithmetic: a pair stands for the sum hi + lo, and carries about twice the bits of a real.
#ifndef MATH_PAIR_H
#define MATH_PAIR_H

#include <math/real.h>

// OpenCL calls the lanes of a 2-vector `lo` and `hi`.
typedef JOIN(real, 2) pair;

HELPER pair pair_of(real hi, real lo) { return (pair)(lo, hi); }

// a + b, exactly, if a is zero or no smaller in size than b (Dekker).
HELPER pair ordered_sum(real a, real b) {
  real sum = settled(a + b);
  return pair_of(sum, settled(b - settled(sum - a)));
}

// a + b, exactly, whatever their sizes (Knuth).
HELPER pair exact_sum(real a, real b) {
  real sum = settled(a + b);
  real from_b = settled(sum - a);
  real from_a = settled(sum - from_b);
  return pair_of(sum, settled(settled(a - from_a) + settled(b - from_b)));
}

// The top half of x's significant bits. The product of two such halves is exact.
HELPER real upper_half(real x) { return from_bits(bits_of(x) & ~(real_bits)0 << BY_PRECISION(12, 27)); }

// a * b - c, with no rounding of the product, for a c within a few ulp of it. That is the error of a product, or the
// residual of a quotient or of a root.
HELPER real product_excess(real a, real b, real c) {
#if HAS_FMA
  return mul_add(a, b, -c);
#else
  real a_hi = upper_half(a), a_lo = settled(a - a_hi);
  real b_hi = upper_half(b), b_lo = settled(b - b_hi);
  real excess = settled(mul_add(a_hi, b_hi, -c));
  excess = settled(mul_add(a_hi, b_lo, excess));
  excess = settled(mul_add(a_lo, b_hi, excess));
  return settled(mul_add(a_lo, b_lo, excess));
#endif
}

// a * b, exactly, unless the low part underflows.
HELPER pair exact_product(real a, real b) {
  real product = settled(a * b);
  return pair_of(product, product_excess(a, b, product));
}

HELPER pair product(pair a, real b) {
  pair top = exact_product(a.hi, b);
  return pair_of(top.hi, mul_add(a.lo, b, top.lo));
}

HELPER pair product(pair a, pair b) {
  pair top = product(a, b.hi);
  return pair_of(top.hi, mul_add(a.hi, b.lo, top.lo));
}

// The pair, rounded to one real.
HELPER real total(pair a) { return a.hi + settled(a.lo); }

#endif
