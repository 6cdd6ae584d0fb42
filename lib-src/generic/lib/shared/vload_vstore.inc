// vloadn and vstoren, which ask for no more than an element's alignment.
#if WIDTH > 1

#undef READ
#undef WRITE
// As a whole, a 3-vector would take a fourth element along.
#if MAY_CAST_POINTERS && WIDTH != 3
typedef gentype __attribute__((aligned(sizeof(ELEMENT)))) JOIN(unaligned_, gentype);
#define READ(space) *(const space JOIN(unaligned_, gentype) *)p
#define WRITE(space) *(space JOIN(unaligned_, gentype) *)p = data
#else
#define READ_LANE(i) p[i]
#define WRITE_LANE(i) p[i] = data[i]
#define READ(space) (gentype)(EACH_LANE(READ_LANE))
#define WRITE(space) EACH_LANE(WRITE_LANE)
#endif

#define VLOAD(space, name)                                                                                             \
  BUILTIN gentype name(size_t offset, const space ELEMENT *p) {                                                        \
    p += offset * WIDTH;                                                                                               \
    return READ(space);                                                                                                \
  }
#define VSTORE(space, name)                                                                                            \
  BUILTIN void name(gentype data, size_t offset, space ELEMENT *p) {                                                   \
    p += offset * WIDTH;                                                                                               \
    WRITE(space);                                                                                                      \
  }

EACH_SPACE(VLOAD, N(vload))
EACH_WRITABLE_SPACE(VSTORE, N(vstore))

#endif
