// vload_halfn and vloada_halfn. The latter gives three elements the room of four.

#undef READ
#if WIDTH == 1
#define READ(p) *(p)
#else
#define READ(p) N(vload)(0, p)
#define IMPORT_VLOAD(space, name) IMPORT N(ushort) name(size_t, const space ushort *);
EACH_SPACE(IMPORT_VLOAD, N(vload))

HELD_ONCE N(float) widened(N(ushort) bits) { return (N(float))(widened(bits.FIRST), widened(bits.SECOND)); }
#endif

#define VLOAD_HALF(space, name, stride)                                                                                \
  BUILTIN N(float) name(size_t offset, const space half *p) {                                                          \
    return widened(READ((const space ushort *)(p + offset * stride)));                                                 \
  }

EACH_SPACE(VLOAD_HALF, N(vload_half), WIDTH)
EACH_SPACE(VLOAD_HALF, N(vloada_half), (WIDTH == 3 ? 4 : WIDTH))
