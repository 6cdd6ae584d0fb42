// length and distance: the root of the sum of the scaled lanes' squares, scaled back.
//
// Each of the sum's n roundings costs the root at most 0.36 ulp, and the root itself is within 0.86 ulp.
#if WIDTH <= 4

BUILTIN real length(gentype x) {
#if WIDTH == 1
  return fabs(x);
#else
  int n = scaling_exponent(largest_top_word(x));
  x = scaled(x, n);
  real sum = sum_of_products(x, x);
  // A zero, an infinity and a NaN are their own roots.
  return is_positive_normal(sum) ? close_root(sum) * power_of_two(-n) : sum;
#endif
}

// A difference overflows only if the distance does.
BUILTIN real distance(gentype x, gentype y) { return length(x - y); }

#ifndef IN_DOUBLE
BUILTIN half length(N(half) x) { return length(CONVERT(float, x)); }
BUILTIN half distance(N(half) x, N(half) y) { return distance(CONVERT(float, x), CONVERT(float, y)); }
#endif

#endif
