// vstore_halfn and vstorea_halfn, from float and double, in each rounding mode.

#define WRITE_LANE(i) halves[i] = LANE(narrowed, i)
#define VSTORE_HALF(space, name, stride, type, mode)                                                                   \
  BUILTIN void name(N(type) data, size_t offset, space half *p) {                                                      \
    space stored_half *halves = (space stored_half *)p + offset * stride;                                              \
    N(ushort) narrowed = narrow_to_half(data, mode);                                                                   \
    EACH_LANE(WRITE_LANE);                                                                                             \
  }

#define IN_EACH_MODE(name, stride, type)                                                                               \
  EACH_WRITABLE_SPACE(VSTORE_HALF, N(name), stride, type, TO_NEAREST_EVEN)                                             \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(N(name), _rte), stride, type, TO_NEAREST_EVEN)                                 \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(N(name), _rtz), stride, type, TOWARD_ZERO)                                     \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(N(name), _rtp), stride, type, TOWARD_POSITIVE)                                 \
  EACH_WRITABLE_SPACE(VSTORE_HALF, JOIN(N(name), _rtn), stride, type, TOWARD_NEGATIVE)

IN_EACH_MODE(vstore_half, WIDTH, float)
IN_EACH_MODE(vstorea_half, ALIGNED_STRIDE, float)
#ifdef cl_khr_fp64
IN_EACH_MODE(vstore_half, WIDTH, double)
IN_EACH_MODE(vstorea_half, ALIGNED_STRIDE, double)
#endif
