#include "edges.h"

#include "bits.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
  uint64_t whole;
  int scale;
} Landmark;

// The limits of the integer types and of the narrower formats, and the ties beside them.
static const Landmark landmarks[] = {
    {1, -2},           {3, -2},          {4, 0},           {5, 0},
    {7, -1},           {10, 0},          {1, 31},          {1, 32},
    {1, 63},           {1, 64},          {1, 7},           {1, 8},
    {1, 15},           {1, 16},          {127, 0},         {255, 0},
    {32767, 0},        {65535, 0},       {0x7fffffff, 0},  {0xffffffff, 0},
    {255, -1},         {257, -1},        {511, -1},        {65535, -1},
    {65537, -1},       {131071, -1},     {0xffffffff, -1}, {0x100000001, -1},
    {65504, 0},        {65520, 0},       {2049, 0},        {2051, 0},
    {0x1ffffffff, -1}, {0x1000001, 0},   {0x1000003, 0},   {1, -14},
    {2047, -25},       {1, -24},         {1, -25},         {3, -25},
    {1, -126},         {0xffffff, -150}, {1, -149},        {1, -150},
    {3, -150},         {0xffffff, 104},  {0x1ffffff, 103}, {1, 128},
};

enum { OWN_LANDMARKS = 6, QUARTERS = 1024, SMALL_INTEGERS = 2200 };

static unsigned powers_of_two(Type type) { return (unsigned)(2 * max_exponent(type) + fraction_bits(type)); }

// The exponents at which a format's range ends, or its precision dwindles, for each of two logarithms.
static unsigned range_ends(Type type) { return 2 * ((unsigned)fraction_bits(type) + 6); }

static uint64_t landmark(Type type, unsigned index) {
  // From the first three on, the type holds no quarters, no halves and no odd numbers. The squares of the last two are
  // the ends of its range.
  if (index < 3) return compose(type, 1, fraction_bits(type) - 1 + (int)index);
  if (index == 3) return compose(type, 1, max_exponent(type));
  if (index == 4) return compose(type, 1, (max_exponent(type) + 1) / 2);
  if (index == 5) return compose(type, 1, min_exponent(type) / 2);
  index -= OWN_LANDMARKS;
  if (index < COUNT(landmarks)) return compose(type, landmarks[index].whole, landmarks[index].scale);
  index -= COUNT(landmarks);
  if (index < range_ends(type))
    return multiple_of(type, index % 2 ? log10_2 : ln_2, (unsigned)max_exponent(type) - 2 + index / 2);
  index -= range_ends(type);
  if (index < QUARTERS) return compose(type, index + 1, -2);
  return compose(type, 1, max_exponent(type) - (int)(index - QUARTERS));
}

static uint64_t float_edge(Type type, unsigned index) {
  uint64_t one = compose(type, 1, 0), least_normal = (uint64_t)1 << fraction_bits(type), inf = infinity_bits(type);
  uint64_t half = one - least_normal, two = one + least_normal, sign = index % 2 ? sign_bit(type) : 0;
  switch (index /= 2) {
    case 0: return sign;
    case 1: return sign | one;
    case 2: return sign | inf;
    case 3: return sign | inf | quiet_bit(type);
    case 4: return sign | 1;
    case 5: return sign | (inf - 1);
    case 6: return sign | least_normal;
    case 7: return sign | half;
    case 8: return sign | two;
    case 9: return sign | compose(type, 3, 0);
    case 10: return sign | (least_normal - 1);
    case 11: return sign | compose(type, 3, -1);
    case 12: return sign | compose(type, 5, -1);
    case 13: return sign | (one - 1);
    case 14: return sign | (one + 1);
    case 15: return sign | (half - 1);
    case 16: return sign | (sign_bit(type) - 1);
    case 17: return sign | inf | 1;
  }
  index -= CORE_FLOATS;
  return sign | step_by(type, landmark(type, index / 3), (int)((index + 1) % 3) - 1);
}

static uint64_t integer_edge(Type type, unsigned index) {
  uint64_t value;
  unsigned rank = index / 2;
  if (rank < 4) value = rank;
  else if (rank < CORE_INTEGERS) value = low_bits(type.bits - 1) - (rank - 4);
  else if ((rank -= CORE_INTEGERS) < 3 * (type.bits - 2)) value = ((uint64_t)4 << rank / 3) + rank % 3 - 1;
  else value = rank - 3 * (type.bits - 2) + 4;
  return (index % 2 ? ~value : value) & low_bits(type.bits);
}

unsigned edge_count(const Operand *operand) {
  Type type = operand->type;
  if (operand->limit) return 1;
  if (type.kind != FLOATING) return 2 * (CORE_INTEGERS + 3 * (type.bits - 2) + (type.bits == 8 ? 124 : SMALL_INTEGERS));
  unsigned count = OWN_LANDMARKS + (unsigned)COUNT(landmarks) + range_ends(type) + QUARTERS + powers_of_two(type);
  return 2 * (CORE_FLOATS + 3 * count);
}

uint64_t edge(Type type, unsigned index) {
  return type.kind == FLOATING ? float_edge(type, index) : integer_edge(type, index);
}
