// x times the reciprocal root of s, the sum of its scaled lanes' squares.
//
// With an estimate r and e = 1 - s r^2, that root is r (1 + e / 2 + 3 e^2 / 8 + ...). It is kept in two parts, so each
// lane is rounded once, and each of the sum's n roundings adds at most half an ulp to that.
#if WIDTH <= 4

// Beside an infinite lane, a finite one counts as zero.
#define DIRECTION_OF_LANE(i) (is_infinite(LANE(x, i)) ? copysign((real)1, LANE(x, i)) : 0 * LANE(x, i))
// The low part may have the other sign, which would spoil that of a zero.
#define TIMES_INVERSE(i) copysign(mul_add(LANE(x, i), inverse.hi, LANE(x, i) * inverse.lo), LANE(x, i))

BUILTIN gentype normalize(gentype x) {
  if (largest_top_word(x) >= TOP_INFINITY) x = (gentype)(EACH_LANE(DIRECTION_OF_LANE));
  x = scaled(x, scaling_exponent(largest_top_word(x)));
  real s = sum_of_products(x, x), r = rough_reciprocal_root(s);
  pair root = exact_product(s, r);
  real e = -mul_add(root.lo, r, product_excess(root.hi, r, 1));
  // The result stays scaled until the end, so that the low part does not underflow in a small lane.
  pair inverse = r * power_of_two(SCALED_EXPONENT) * pair_of(1, e * mul_add(e, 0.375f, 0.5f));
  return s == 0 ? x : scaled((gentype)(EACH_LANE(TIMES_INVERSE)), -SCALED_EXPONENT);
}

IF_FLOAT(BUILTIN N(half) normalize(N(half) x) { return CONVERT(half, normalize(CONVERT(float, x))); })

#endif
