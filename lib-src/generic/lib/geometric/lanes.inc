// The helpers that go over a vector's lanes.
#if WIDTH <= 4

// Adding -0 changes nothing, not even the sign of a zero, so the first step is a plain product.
#define ADD_PRODUCT(i) sum = mul_add(LANE(x, i), LANE(y, i), sum)
HELPER real sum_of_products(gentype x, gentype y) {
  real sum = -0.0f;
  EACH_LANE(ADD_PRODUCT);
  return sum;
}

// The top word of the largest magnitude. A NaN counts as no smaller than an infinity.
HELPER uint largest_top_word(gentype x) {
#if WIDTH == 1
  return top_word(x) & ~TOP_SIGN;
#else
  uint first = largest_top_word(x.FIRST), second = largest_top_word(x.SECOND);
  return first > second ? first : second;
#endif
}

// x * 2^n, where that power is normal.
#define SCALED_LANE(i) settled(LANE(x, i) * power_of_two(n))
HELPER gentype scaled(gentype x, int n) { return (gentype)(EACH_LANE(SCALED_LANE)); }

#endif
