// The bits of x in a format of `size` bits, of which `fraction_size` are the fraction. This takes integers alone, so
// the device needs no such type, and neither its rounding nor its flushing plays a part.
HELPER uint narrowed_bits(ELEMENT x, int size, int fraction_size, enum rounding mode) {
  typedef UNSIGNED(ELEMENT) word;
  const int own_fraction_size = FRACTION_BITS(ELEMENT);
  const word hidden_bit = (word)1 << own_fraction_size;
  const int last_exponent = MOST(SIGNED(ELEMENT)) >> own_fraction_size;
  const uint sign_bit = 1u << (size - 1), infinity = sign_bit - (1u << fraction_size);
  // An exponent's bias is half of the last exponent.
  const int change_of_bias = last_exponent / 2 - (infinity >> fraction_size) / 2;

  bool is_negative = AS(SIGNED(ELEMENT), x) < 0;
  word magnitude = AS(word, x) & MOST(SIGNED(ELEMENT)), fraction = magnitude & (hidden_bit - 1);
  int exponent = magnitude >> own_fraction_size;

  // The result is `exact` without its last `dropped` bits. Each binade below the normal ones drops one more, until
  // less than half of the least subnormal is left, which rounds like anything smaller.
  int shortfall = change_of_bias + 1 - exponent;
  word significand = exponent == 0 ? fraction : fraction | hidden_bit;
  word exact = shortfall > 0 ? significand : magnitude - change_of_bias * hidden_bit;
  uint lost_binades = shortfall < 0 ? 0 : shortfall > fraction_size + 2 ? fraction_size + 2 : shortfall;
  uint dropped = own_fraction_size - fraction_size + lost_binades;
  // A carry out of the fraction raises the exponent, as it should.
  word rounded = (exact >> dropped) + rounding_carry(exact, dropped, mode, is_negative);

  uint on_overflow = may_grow(mode, is_negative) ? infinity : infinity - 1;
  uint finite = rounded > on_overflow ? on_overflow : rounded;
  // Every NaN gives the one with all bits set, which is quiet.
  uint not_finite = fraction == 0 ? infinity : sign_bit - 1;
  return (exponent == last_exponent ? not_finite : finite) | (is_negative ? sign_bit : 0);
}

HELD_ONCE ushort half_bits(ELEMENT x, enum rounding mode) {
#if IS_GPU
  if (mode == TO_NEAREST_EVEN) return AS(ushort, (half)x);
#endif
  return narrowed_bits(x, BITS(half), FRACTION_BITS(half), mode);
}
