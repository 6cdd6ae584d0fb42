// vstore_halfn and vstorea_halfn, from float and double. The latter gives three elements the room of four.
#if BITS(ELEMENT) > 16

#undef WRITE
#if WIDTH == 1
#define WRITE(bits, p) *(p) = bits
#else
#define WRITE(bits, p) N(vstore)(bits, 0, p)
#define IMPORT_VSTORE(space, name) IMPORT void name(N(ushort), size_t, space ushort *);
EACH_WRITABLE_SPACE(IMPORT_VSTORE, N(vstore))

HELD_ONCE N(ushort) half_bits(gentype x, enum rounding mode) {
  return (N(ushort))(half_bits(x.FIRST, mode), half_bits(x.SECOND, mode));
}
#endif

#define STORE(space, name)                                                                                             \
  HELD_ONCE void name(gentype data, size_t offset, space half *p, uint stride, enum rounding mode) {                   \
    WRITE(half_bits(data, mode), (space ushort *)(p + offset * stride));                                               \
  }
EACH_WRITABLE_SPACE(STORE, store)

#define VSTORE_HALF(space, name, stride, mode)                                                                         \
  BUILTIN void name(gentype data, size_t offset, space half *p) { store(data, offset, p, stride, mode); }
#define IN_EACH_MODE(name, stride)                                                                                     \
  EACH_WRITABLE_SPACE(VSTORE_HALF, name, stride, TO_NEAREST_EVEN)                                                      \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(name, _rte), stride, TO_NEAREST_EVEN)                                          \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(name, _rtz), stride, TOWARD_ZERO)                                              \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(name, _rtp), stride, TOWARD_POSITIVE)                                          \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(name, _rtn), stride, TOWARD_NEGATIVE)

IN_EACH_MODE(N(vstore_half), WIDTH)
IN_EACH_MODE(N(vstorea_half), (WIDTH == 3 ? 4 : WIDTH))

#endif
