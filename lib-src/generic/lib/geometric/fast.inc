// The fast forms exist for float alone. They need no scaling, since the squares may overflow and underflow.
#if WIDTH <= 4

BUILTIN real fast_length(gentype x) {
  real sum = sum_of_products(x, x);
  return is_positive_normal(sum) ? sum * rough_reciprocal_root(sum) : sum;
}

BUILTIN real fast_distance(gentype x, gentype y) { return fast_length(x - y); }

// The specification lets a vector with a subnormal sum stay as it is.
BUILTIN gentype fast_normalize(gentype x) {
  real sum = sum_of_products(x, x);
  return x * (is_smaller(sum, from_bits(LEAST_NORMAL_BITS)) ? 1 : rough_reciprocal_root(sum));
}

#endif
