// The exponential of a sum that one real cannot hold exactly enough. math/exp.h explains the reduction.
#ifndef MATH_EXP_OF_TERMS_H
#define MATH_EXP_OF_TERMS_H

#include <math/exp.h>

typedef struct {
  real large;
  // At most about 1 in size.
  real moderate;
  // At most a few ulp of `large` or of 1.
  real small;
} exp_terms;

// The number 2^k (1 + excess).
typedef struct {
  int k;
  real excess;
} exp_factors;

// The multiple of ln 2 cancels most of the large term before another one is added to it.
HELPER exp_factors exp_of_terms(exp_terms x) {
  whole k = nearest_whole(settled(x.large + x.moderate), LOG2_E);
  real head = settled(settled(mul_add(k.value, -LN2_HI, x.large)) + x.moderate);
  real r = settled(head + settled(mul_add(k.value, -LN2_LO, x.small)));
  return (exp_factors){k.integer, settled(mul_add(r * r, exp_polynomial(r), r))};
}

#endif
