// Exits with 1 if two builds of a builtin differ on any of some millions of inputs. It shares no code with clcforge.
//
// Its arguments are five shapes: those of three parameters, of the result, and of what lies in memory. A shape is the
// size of an element in bytes, negative for a floating-point one, and 0 for none.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLOT = 128, MEMORY = 1024, ROUNDS = 3000000 };

void before(void *in, void *out, void *memory), after(void *in, void *out, void *memory);

static uint64_t next(void) {
  static uint64_t state = 88172645463325252;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static int fraction_width(int size) { return size == 2 ? 10 : size == 4 ? 23 : 52; }

// Most faults show only near a boundary, so most elements are a few steps from a number with few bits.
static uint64_t element(int shape) {
  const int size = abs(shape), width = 8 * size, way = next() % 5;
  const uint64_t step = next() % 5 - 2, sign = next() & 1;
  if (way == 0) return next();
  if (way == 1) return (sign << (width - 1)) + step;
  if (shape > 0) {
    uint64_t number = way == 2 ? next() >> (64 - width + next() % width) : (next() % 4) << next() % width;
    return (sign ? -number : number) + step;
  }
  const int fraction = fraction_width(size), exponents = 1 << (width - 1 - fraction);
  uint64_t exponent = way == 2 ? next() : exponents / 2 - 28 + next() % 96;
  uint64_t bits = (next() % 8) << next() % (fraction - 2);
  return (sign << (width - 1) | exponent % exponents << fraction | bits) + step;
}

static void fill(unsigned char *bytes, int length, int shape) {
  const int is_uniform = next() % 4 == 0;
  uint64_t value = 0;
  for (int at = 0; shape && at < length; at += abs(shape)) {
    if (at == 0 || !is_uniform || next() % 16 == 0) value = element(shape);
    memcpy(bytes + at, &value, abs(shape));
  }
}

// One NaN is as good as another.
static int are_same(const unsigned char *a, const unsigned char *b, int length, int shape) {
  if (!memcmp(a, b, length)) return 1;
  if (shape >= 0) return 0;
  const int size = -shape;
  const uint64_t sign = 1ull << (8 * size - 1), infinity = sign - (1ull << fraction_width(size));
  for (int at = 0; at < length; at += size) {
    uint64_t x = 0, y = 0;
    memcpy(&x, a + at, size);
    memcpy(&y, b + at, size);
    if (x != y && ((x & ~sign) <= infinity || (y & ~sign) <= infinity)) return 0;
  }
  return 1;
}

int main(int count, char **words) {
  static _Alignas(SLOT) unsigned char in[3][SLOT], out[2][SLOT], memory[2][MEMORY];
  int shapes[5];
  for (int each = 0; each < 5 && each + 1 < count; each++) shapes[each] = atoi(words[each + 1]);
  for (int round = 0; round < ROUNDS; round++) {
    for (int each = 0; each < 3; each++) fill(in[each], 16 * abs(shapes[each]), shapes[each]);
    if (round % 64 == 0) fill(memory[0], MEMORY, shapes[4]);
    memcpy(memory[1], memory[0], MEMORY);
    before(in, out[0], memory[0] + SLOT);
    after(in, out[1], memory[1] + SLOT);
    if (!are_same(out[0], out[1], SLOT, shapes[3]) || !are_same(memory[0], memory[1], MEMORY, shapes[4])) return 1;
  }
  return 0;
}
