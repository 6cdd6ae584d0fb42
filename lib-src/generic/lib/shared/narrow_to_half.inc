// From a float or a double to a half's bits. It takes integers alone, so the device's own rounding plays no part.

HELPER N(ushort) round_float_bits(N(uint) bits, enum rounding mode) {
  const N(uint) none = 0u, all = ~0u, one = 1u;
  N(uint) magnitude = bits & 0x7fffffffu;
  N(uint) exponent = magnitude >> 23;
  N(uint) fraction = magnitude & 0x007fffffu;

  // The half's magnitude is `exact` without its last `dropped` bits. Below 2^-14, each binade drops one more, until
  // 25 leave less than half of the smallest half.
  N(uint) significand = exponent == 0u ? fraction : fraction | 0x00800000u;
  N(uint) exact = exponent > 112u ? magnitude - (112u << 23) : significand;
  N(uint) dropped = exponent > 112u ? (N(uint))13u : exponent > 101u ? 126u - exponent : (N(uint))25u;
  N(uint) dropped_mask = (one << dropped) - 1u;

  N(uint) negative = bits > 0x7fffffffu ? all : none;
  N(uint) may_grow = mode == TOWARD_ZERO ? none
                     : mode == TOWARD_POSITIVE ? ~negative
                     : mode == TOWARD_NEGATIVE ? negative
                                               : all;
  N(uint) bias = mode == TO_NEAREST_EVEN ? (dropped_mask >> 1) + (exact >> dropped & 1u) : dropped_mask & may_grow;
  // A carry out of the fraction raises the exponent, as it should.
  N(uint) rounded = (exact + bias) >> dropped;

  // Overflow gives infinity only where the magnitude may grow, and otherwise the largest half.
  N(uint) limit = 0x7bffu + (may_grow & 1u);
  N(uint) finite = rounded > limit ? limit : rounded;
  // The quiet bit keeps a NaN from becoming infinity when its payload is cut.
  N(uint) not_finite = fraction == 0u ? (N(uint))0x7c00u : 0x7e00u | fraction >> 13;
  return CONVERT(ushort, (exponent == 255u ? not_finite : finite) | (bits >> 16 & 0x8000u));
}

HELPER N(ushort) narrow_to_half(N(float) x, enum rounding mode) { return round_float_bits(AS_N(uint, x), mode); }

#ifdef cl_khr_fp64
// Converting to float first would round twice. This builds a float that every mode rounds as it would the double: the
// last bit records whether any lower one was set, and an exponent out of range is clamped.
HELPER N(ushort) narrow_to_half(N(double) x, enum rounding mode) {
  N(uint) high = CONVERT(uint, AS_N(ulong, x) >> 32);
  N(uint) low = CONVERT(uint, AS_N(ulong, x));
  N(uint) truncated = (high & 0x000fffffu) << 3 | low >> 29;
  N(uint) fraction = (low & 0x1fffffffu) == 0u ? truncated : truncated | 1u;

  const uint rebias = 1023u - 127u;
  N(uint) wide = high >> 20 & 0x7ffu;
  N(uint) exponent = wide == 0u             ? (N(uint))0u
                     : wide <= rebias       ? (N(uint))1u
                     : wide < rebias + 255u ? wide - rebias
                     : wide < 0x7ffu        ? (N(uint))254u
                                            : (N(uint))255u;
  return round_float_bits((high & 0x80000000u) | exponent << 23 | fraction, mode);
}
#endif
