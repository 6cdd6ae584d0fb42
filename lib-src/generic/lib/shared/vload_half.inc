// vload_halfn and vloada_halfn, over the widen_half of the including layer.

#define READ_LANE(i) halves[i]
#define VLOAD_HALF(space, name, stride)                                                                                \
  BUILTIN N(float) N(name)(size_t offset, const space half *p) {                                                       \
    const space stored_half *halves = (const space stored_half *)p + offset * stride;                                  \
    return widen_half((N(ushort))(EACH_LANE(READ_LANE)));                                                              \
  }

EACH_SPACE(VLOAD_HALF, vload_half, WIDTH)
EACH_SPACE(VLOAD_HALF, vloada_half, ALIGNED_STRIDE)
