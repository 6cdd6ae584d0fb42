// shuffle and shuffle2 from vectors of this width. A mask of more than two lanes is taken in halves.
#if WIDTH != 1 && WIDTH != 3

HELPER ELEMENT pick(gentype x, uint index) { return x[index % WIDTH]; }
HELPER ELEMENT pick(gentype x, gentype y, uint index) { return index & WIDTH ? pick(y, index) : pick(x, index); }

#define SHUFFLES(n, from_one, from_two)                                                                                \
  BUILTIN JOIN(ELEMENT, n) shuffle(gentype x, JOIN(UNSIGNED(ELEMENT), n) mask) {                                       \
    return (JOIN(ELEMENT, n))(from_one(x, mask.lo), from_one(x, mask.hi));                                             \
  }                                                                                                                    \
  BUILTIN JOIN(ELEMENT, n) shuffle2(gentype x, gentype y, JOIN(UNSIGNED(ELEMENT), n) mask) {                           \
    return (JOIN(ELEMENT, n))(from_two(x, y, mask.lo), from_two(x, y, mask.hi));                                       \
  }

SHUFFLES(2, pick, pick)
SHUFFLES(4, shuffle, shuffle2)
SHUFFLES(8, shuffle, shuffle2)
SHUFFLES(16, shuffle, shuffle2)

#endif
