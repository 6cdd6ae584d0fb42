// The bit fields of cl_khr_extended_bit_ops. OpenCL takes a shift's count modulo the size, so none is undefined.

#define LOW_BITS(count) (UNSIGNED(ELEMENT))(count == 0 ? 0 : MOST(UNSIGNED(ELEMENT)) >> (BITS(ELEMENT) - count))

BUILTIN gentype bitfield_insert(gentype base, gentype insert, uint offset, uint count) {
  gentype field = (ELEMENT)(LOW_BITS(count) << offset);
  return (base & ~field) | (insert << offset & field);
}

BUILTIN ugentype bitfield_extract_unsigned(gentype base, uint offset, uint count) {
  return AS(ugentype, base) >> offset & LOW_BITS(count);
}

// The field moves to the top, and brings its sign along on the way down.
BUILTIN igentype bitfield_extract_signed(gentype base, uint offset, uint count) {
  igentype at_top = AS(igentype, base) << (BITS(ELEMENT) - offset - count);
  return count == 0 ? (igentype)0 : at_top >> (BITS(ELEMENT) - count);
}
