// vstoren. Writing element by element asks for no more than the element's alignment, and spares a fourth element.
#if WIDTH > 1

#define WRITE_LANE(i) p[offset * WIDTH + i] = data[i]
#define VSTORE(space, type)                                                                                            \
  BUILTIN void N(vstore)(N(type) data, size_t offset, space type *p) { EACH_LANE(WRITE_LANE); }
#define VSTORES(type, signed_type, unsigned_type) EACH_WRITABLE_SPACE(VSTORE, type)

EACH_TYPE(VSTORES)

#endif
