// The integer builtins that give a part of a product. Sums are unsigned, so that they wrap around.

#if WIDTH == 1
BUILTIN gentype mul_hi(gentype x, gentype y) { return (WIDER(ELEMENT))x * y >> BITS(ELEMENT); }
LIFT_2(gentype, mul_hi, gentype, gentype)
#endif

BUILTIN gentype mad_hi(gentype x, gentype y, gentype z) {
  return CONVERT(ELEMENT, AS(ugentype, mul_hi(x, y)) + AS(ugentype, z));
}

#if BITS(ELEMENT) == 32
// The operand fits 24 bits already. The shifts tell that to LLVM, which drops them again for the quick instruction.
HELPER ugentype factor(gentype x) { return AS(ugentype, HAS_QUICK_MUL24 ? x << 8 >> 8 : x); }

BUILTIN gentype mul24(gentype x, gentype y) { return AS(gentype, factor(x) * factor(y)); }
BUILTIN gentype mad24(gentype x, gentype y, gentype z) { return AS(gentype, factor(x) * factor(y) + AS(ugentype, z)); }
#endif
