// vloadn. Reading element by element asks for no more than the element's alignment, and spares a fourth element.
#if WIDTH > 1

#define READ_LANE(i) p[offset * WIDTH + i]
#define VLOAD(space, type)                                                                                             \
  BUILTIN N(type) N(vload)(size_t offset, const space type *p) { return (N(type))(EACH_LANE(READ_LANE)); }
#define VLOADS(type, signed_type, unsigned_type) EACH_SPACE(VLOAD, type)

EACH_TYPE(VLOADS)

#endif
