// x * y + z, held to the type's limits. The exact result always fits an integer of twice the size.
#if WIDTH == 1

#if BITS(ELEMENT) < 64
BUILTIN gentype mad_sat(gentype x, gentype y, gentype z) {
  typedef WIDER(ELEMENT) wide;
  IMPORT wide clamp(wide, wide, wide);
  wide exact = (wide)x * y + z;
  return clamp(exact, (wide)LEAST(ELEMENT), (wide)MOST(ELEMENT));
}
#else
// The exact result has two words. It fits the low one if the high one only repeats its sign.
HELPER gentype sign_word(gentype x) { return IS_SIGNED_INTEGER(ELEMENT) ? x >> 63 : 0; }

BUILTIN gentype mad_sat(gentype x, gentype y, gentype z) {
  IMPORT gentype mul_hi(gentype, gentype);
  ulong low = (ulong)x * y + z;
  gentype high = mul_hi(x, y) + sign_word(z) + (low < (ulong)z ? 1 : 0);
  return high == sign_word((gentype)low) ? low : MOST(ELEMENT) ^ sign_word(high);
}
#endif

LIFT_3(gentype, mad_sat, gentype, gentype, gentype)
#endif
