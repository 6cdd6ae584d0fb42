// nextafter. It compares bits, since a device that flushes subnormals would find them all equal to zero.

#define NEXTAFTER(type, signed_type, word)                                                                             \
  BUILTIN N(type) nextafter(N(type) x, N(type) y) {                                                                    \
    const word one = 1, sign = one << (8 * sizeof(word) - 1), infinity = INFINITY_BITS_##type;                         \
    const word quiet = infinity >> 1 & ~infinity;                                                                      \
    N(word) from = AS(word, x), to = AS(word, y);                                                                      \
    N(word) from_size = from & (word)~sign, to_size = to & (word)~sign;                                                \
                                                                                                                       \
    N(word) next = (((from ^ to) >= sign) | (to_size < from_size)) ? from - one : from + one;                          \
    next = from_size == (word)0 ? (to & sign) | one : next;                                                            \
    next = ((from == to) | ((from_size | to_size) == (word)0)) ? to : next;                                            \
    next = to_size > infinity ? to | quiet : next;                                                                     \
    next = from_size > infinity ? from | quiet : next;                                                                 \
    return AS(type, next);                                                                                             \
  }

EACH_FLOATING_TYPE(NEXTAFTER)
