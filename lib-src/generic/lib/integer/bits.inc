// The builtins that count or move an integer's bits.

#if WIDTH == 1
// clang counts in an int or a long, and leaves the count of zero undefined. LLVM makes one instruction of each.
#undef COUNT
#if BITS(ELEMENT) == 64
#define COUNT(what, x) __builtin_##what##l(x)
#else
#define COUNT(what, x) __builtin_##what((ugentype)x)
#endif

BUILTIN gentype clz(gentype x) { return x == 0 ? BITS(ELEMENT) : COUNT(clz, x) - COUNT(clz, -1); }
BUILTIN gentype ctz(gentype x) { return x == 0 ? BITS(ELEMENT) : COUNT(ctz, x); }
BUILTIN gentype popcount(gentype x) { return COUNT(popcount, x); }
BUILTIN gentype bit_reverse(gentype x) { return JOIN(__builtin_bitreverse, BITS(ELEMENT))(x); }
LIFT_1(gentype, clz, gentype)
LIFT_1(gentype, ctz, gentype)
LIFT_1(gentype, popcount, gentype)
LIFT_1(gentype, bit_reverse, gentype)
#endif

BUILTIN gentype rotate(gentype x, gentype count) {
  const ugentype last_bit = BITS(ELEMENT) - 1;
  ugentype bits = AS(ugentype, x), left = AS(ugentype, count);
  return CONVERT(ELEMENT, bits << (left & last_bit) | bits >> (-left & last_bit));
}

#if BITS(ELEMENT) < 64
BUILTIN N(WIDER(ELEMENT)) upsample(gentype high, ugentype low) {
  return CONVERT(WIDER(ELEMENT), high) << BITS(ELEMENT) | CONVERT(WIDER(ELEMENT), low);
}
#endif
