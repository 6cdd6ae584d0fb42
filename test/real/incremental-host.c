// Calls the functions in functions.h on seeded inputs, and prints a hash of the bits that each returns.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t state;

static uint64_t next(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

// Half of the inputs lie where the functions do their real work, and half are any pattern that fits an int:
// libclc indexes tables by converting its argument, which saturates on a GPU but not here.
#define DRAW(T)                                                                \
  static T draw_##T(void) {                                                    \
    uint64_t bits = next();                                                    \
    T any;                                                                     \
    do {                                                                       \
      uint64_t pattern = next();                                               \
      memcpy(&any, &pattern, sizeof any);                                      \
    } while (!(any > -0x1p30 && any < 0x1p30));                                \
    return next() & 1 ? any : (T)((int64_t)bits / 0x1p63 * (1 << next() % 6)); \
  }
DRAW(float)
DRAW(double)

#define TRY(symbol, T, parameters, arguments)                                  \
  {                                                                            \
    extern T symbol parameters;                                                \
    uint64_t hash = 0;                                                         \
    state = 0x9e3779b97f4a7c15;                                                \
    for (int round = 0; round < 100000; round++) {                             \
      T x = draw_##T(), y = draw_##T(), z = draw_##T(), result = symbol arguments; \
      uint64_t bits = 0;                                                       \
      memcpy(&bits, &result, sizeof result);                                   \
      hash = (hash ^ bits) * 0x100000001b3 + (hash >> 29);                     \
    }                                                                          \
    printf(#symbol " %016llx\n", (unsigned long long)hash);                    \
  }

int main(void) {
#include "functions.h"
  extern float _Z4acosf(float);
  printf("acos(0.5) = %.5f\n", _Z4acosf(0.5f));
}
