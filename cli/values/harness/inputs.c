// Inputs that find bugs. They aim at kinds of places where implementations go wrong, never at one function.
#include "inputs.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static int top_bit(uint64_t value) { return 63 - __builtin_clzll(value | 1); }

static uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
}

// ---- Floating-point magnitudes as bits

// whole * 2^scale, cut off to fit the type.
static uint64_t compose(Type type, uint64_t whole, int scale) {
  if (whole == 0) return 0;
  int exponent = top_bit(whole) + scale;
  if (exponent > max_exponent(type)) return infinity_bits(type) - 1;
  if (exponent < min_exponent(type)) exponent = min_exponent(type);
  int shift = scale - exponent + fraction_bits(type);
  uint64_t significand = shift >= 0 ? whole << shift : shift > -64 ? whole >> -shift : 0;
  return ((uint64_t)(exponent - min_exponent(type)) << fraction_bits(type)) + significand;
}

static int exponent_of(Type type, uint64_t bits) {
  return (int)((bits & ~sign_bit(type)) >> fraction_bits(type)) - max_exponent(type);
}

// With its leading bit at the top.
static uint64_t significand_of(Type type, uint64_t bits) {
  return bits << (63 - fraction_bits(type)) | (uint64_t)1 << 63;
}

static uint64_t step_by(Type type, uint64_t magnitude, int64_t steps) {
  if (steps < 0 && magnitude < (uint64_t)-steps) return (uint64_t)-steps - magnitude;
  magnitude += (uint64_t)steps;
  return magnitude < infinity_bits(type) ? magnitude : infinity_bits(type) - 1;
}

// ---- Edge values, the most telling first, so that any number of them is a good choice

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

enum { CORE_FLOATS = 18, OWN_LANDMARKS = 6, QUARTERS = 1024, CORE_INTEGERS = 8, SMALL_INTEGERS = 2200 };

static unsigned powers_of_two(Type type) { return (unsigned)(2 * max_exponent(type) + fraction_bits(type)); }

static const uint64_t quarter_pi = 0xc90fdaa22168c235, ln_2 = 0xb17217f7d1cf79ac, log10_2 = 0x4d104d427de7fbcc;

// The constant is a fraction of 2^64.
static uint64_t multiple_of(Type type, uint64_t constant, uint64_t factor) {
  int shift = 63 - top_bit(factor);
  return compose(type, high_product(constant, factor << shift), -shift);
}

// The exponents at which a format's range ends, or its precision dwindles, for each of two logarithms.
static unsigned range_ends(Type type) { return 2 * ((unsigned)fraction_bits(type) + 6); }

static uint64_t landmark(Type type, unsigned index) {
  // Where fractions, and then odd numbers, run out; and where squares do.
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

static unsigned edge_count(const Operand *operand) {
  Type type = operand->type;
  if (operand->limit) return 1;
  if (type.kind != FLOATING) return 2 * (CORE_INTEGERS + 3 * (type.bits - 2) + (type.bits == 8 ? 124 : SMALL_INTEGERS));
  unsigned count = OWN_LANDMARKS + (unsigned)COUNT(landmarks) + range_ends(type) + QUARTERS + powers_of_two(type);
  return 2 * (CORE_FLOATS + 3 * count);
}

static uint64_t edge(Type type, unsigned index) {
  return type.kind == FLOATING ? float_edge(type, index) : integer_edge(type, index);
}

// ---- Seeded samples

// The SplitMix64 generator.
static uint64_t draw(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static uint64_t stream(const Inputs *inputs, uint64_t index, unsigned purpose) {
  uint64_t state = inputs->seed * 0xd1342543de82ef95 + index * 8 + purpose;
  return draw(&state);
}

static unsigned below(uint64_t *state, unsigned limit) { return (unsigned)((draw(state) >> 32) * limit >> 32); }

static int between(uint64_t *state, int low, int high) { return low + (int)below(state, (unsigned)(high - low + 1)); }

// Every length up to `bits` is as likely as any other.
static uint64_t any_length(uint64_t *state, unsigned bits) {
  unsigned length = below(state, bits + 1);
  return length ? (draw(state) | (uint64_t)1 << 63) >> (64 - length) : 0;
}

// At every scale of distance, so that a band beside a point is hit however narrow it is.
static uint64_t near(Type type, uint64_t *state, uint64_t magnitude) {
  int64_t steps = (int64_t)any_length(state, (unsigned)fraction_bits(type) - 2);
  return step_by(type, magnitude, draw(state) & 1 ? steps : -steps);
}

static uint64_t with_exponent(Type type, uint64_t *state, int low, int high) {
  int least = min_exponent(type) - fraction_bits(type), exponent = between(state, low, high);
  if (exponent > max_exponent(type) || exponent < least) exponent = between(state, least, max_exponent(type));
  return compose(type, draw(state) | (uint64_t)1 << 63, exponent - 63);
}

// A few leading bits and then a run of zeros or ones: ties, carries, and the borders of table entries.
static uint64_t with_run(uint64_t *state, uint64_t bits, unsigned longest) {
  uint64_t run = low_bits(below(state, longest + 1));
  switch (below(state, 4)) {
    case 0: return bits | run;
    case 1: return (bits & ~run) | 1;
    default: return bits & ~run;
  }
}

// Where argument reductions cancel, and where exponentials leave a format's range.
static uint64_t multiple_of_constant(Type type, uint64_t *state) {
  unsigned choice = below(state, 4), top = (unsigned)max_exponent(type);
  uint64_t factor = choice < 2        ? 1 + any_length(state, (unsigned)fraction_bits(type))
                    : draw(state) & 1 ? top - 2 + below(state, (unsigned)fraction_bits(type) + 6)
                                      : 1 + below(state, top);
  return multiple_of(type, choice < 2 ? quarter_pi : choice == 2 ? ln_2 : log10_2, factor);
}

static uint64_t float_magnitude(const Operand *operand, uint64_t *state) {
  Type type = operand->type;
  int fraction = fraction_bits(type), top = max_exponent(type), least = min_exponent(type) - fraction;
  // Up to here exponentials are finite, and most functions change their method.
  int busy = top_bit((uint64_t)top) + 1, wide = type.bits == 16 ? top : 66;
  switch (below(state, 20)) {
    case 0:
    case 1:
    case 2: return with_exponent(type, state, least, top);
    case 3:
    case 4: return with_exponent(type, state, -wide, wide);
    case 5:
      return near(type, state, compose(type, 1, draw(state) & 1 ? between(state, least, top) : between(state, -2, 2)));
    case 6: return near(type, state, compose(type, 1 + any_length(state, (unsigned)busy + 2), -1));
    case 7: {
      uint64_t half_step = compose(type, 1 + any_length(state, (unsigned)fraction + 2), -1);
      return draw(state) & 1 ? half_step : step_by(type, half_step, between(state, -2, 2));
    }
    case 8: return near(type, state, multiple_of_constant(type, state));
    case 9: return with_run(state, with_exponent(type, state, -30, wide), (unsigned)fraction);
    case 10:
      return with_run(state, with_exponent(type, state, type.bits == 64 ? -152 : least, 128), (unsigned)fraction);
    case 11:
      return draw(state) & 1 ? with_exponent(type, state, least, least + fraction + 2)
                             : with_exponent(type, state, top - 2, top);
    case 12: return float_edge(type, 2 * below(state, draw(state) & 1 ? CORE_FLOATS : edge_count(operand) / 2));
    case 13:
    case 14:
    case 15: return with_exponent(type, state, -10, busy);
    default: return with_exponent(type, state, -2, busy - 1);
  }
}

static uint64_t sample(const Inputs *inputs, uint64_t index, unsigned argument) {
  const Operand *operand = &inputs->arguments[argument];
  Type type = operand->type;
  uint64_t state = stream(inputs, index, argument), bits;
  if (type.kind == FLOATING) return float_magnitude(operand, &state) | (state & 256 ? sign_bit(type) : 0);
  // Beside a floating-point argument, an integer is a power or an exponent.
  if (inputs->arguments[0].type.kind == FLOATING && below(&state, 4)) bits = any_length(&state, 12);
  else {
    switch (below(&state, 8)) {
      case 0:
      case 1: bits = draw(&state); break;
      case 2: bits = integer_edge(type, below(&state, 2 * (CORE_INTEGERS + 3 * (type.bits - 2)))); break;
      case 3:
      case 4: bits = any_length(&state, type.bits), bits = with_run(&state, bits, (unsigned)top_bit(bits)); break;
      default: bits = any_length(&state, type.bits);
    }
  }
  return (draw(&state) & 1 ? -bits : bits) & low_bits(type.bits);
}

static uint64_t product(Type type, uint64_t a, uint64_t b) {
  uint64_t whole = high_product(significand_of(type, a), significand_of(type, b));
  return compose(type, whole, exponent_of(type, a) + exponent_of(type, b) - 62);
}

// Independent arguments seldom cancel, divide evenly, or give a power that is in range.
static uint64_t related_float(const Inputs *inputs, uint64_t index, unsigned argument, uint64_t *state) {
  Type type = inputs->arguments[argument].type;
  uint64_t first = sample(inputs, index, 0) & ~sign_bit(type), one = compose(type, 1, 0);
  int exponent = exponent_of(type, first), fraction = fraction_bits(type);
  if (argument == 2 && below(state, 4)) {
    uint64_t rounded = product(type, first, sample(inputs, index, 1));
    if (draw(state) & 1) return step_by(type, rounded, between(state, -2, 2));
    exponent = exponent_of(type, rounded);
    return with_run(state, with_exponent(type, state, exponent - 2 * fraction - 3, exponent + fraction + 3),
                    (unsigned)fraction);
  }
  switch (below(state, 6)) {
    case 0: return near(type, state, first);
    case 1: return with_exponent(type, state, exponent - 3, exponent + 3);
    case 2: return with_exponent(type, state, exponent - fraction - 10, exponent + fraction + 10);
    case 3:
      return step_by(type, product(type, first, compose(type, 1 + below(state, 8), -between(state, 0, 8))),
                     between(state, -1, 1));
    default: {
      // The second argument times the logarithm of the first is at most a little above the largest exponent.
      int logarithm = top_bit(first > one ? first - one : one - first) - fraction;
      int highest = top_bit((uint64_t)max_exponent(type)) + 1 - logarithm;
      return with_exponent(type, state, highest - 5, highest);
    }
  }
}

static uint64_t related_sample(const Inputs *inputs, uint64_t index, unsigned argument) {
  Type type = inputs->arguments[argument].type, first = inputs->arguments[0].type;
  if (argument == 0) return sample(inputs, index, 0);
  // A case relates one argument, so that the ones that it relates to are what they seem.
  uint64_t state = stream(inputs, index, MAX_ARGUMENTS);
  if (below(&state, inputs->count + 1) != argument) return sample(inputs, index, argument);
  if (type.kind == FLOATING && first.kind == FLOATING && type.bits == first.bits)
    return related_float(inputs, index, argument, &state) | (state & 256 ? sign_bit(type) : 0);
  if (type.kind == FLOATING) return sample(inputs, index, argument);
  uint64_t other = sample(inputs, index, 0);
  if (first.kind != FLOATING)
    return ((draw(&state) & 1 ? other : ~other) + (uint64_t)between(&state, -2, 2)) & low_bits(type.bits);
  // An exponent that takes the first argument to an end of the range.
  int end = draw(&state) & 1 ? max_exponent(first) : min_exponent(first) - between(&state, 0, fraction_bits(first));
  return (uint64_t)(end - exponent_of(first, other) + between(&state, -1, 1)) & low_bits(type.bits);
}

// ---- Calls

static uint64_t exhaustive_input(const Inputs *inputs, uint64_t call, unsigned argument, unsigned lane) {
  unsigned bits = inputs->arguments[argument].type.bits, shift = lane * bits;
  for (const Operand *each = inputs->arguments; each < inputs->arguments + argument; each++)
    if (!each->limit) shift += each->lanes * each->type.bits;
  return call >> shift & low_bits(bits);
}

uint64_t input_at(const Inputs *inputs, uint64_t call, unsigned argument, unsigned lane) {
  const Operand *operand = &inputs->arguments[argument];
  Type type = operand->type;
  if (operand->limit) return (uint32_t)call % operand->limit;
  if (inputs->mode == EXHAUSTIVE) return exhaustive_input(inputs, call, argument, lane);
  uint64_t index = call * inputs->lanes + lane;
  if (index < inputs->edge_cases)
    return edge(type, (unsigned)(index / inputs->edge_period[argument] % inputs->edges[argument]));
  if (inputs->mode == SAMPLED_TOGETHER) {
    uint64_t shared = stream(inputs, call, MAX_ARGUMENTS + 1), own = stream(inputs, index, argument);
    unsigned choice = below(&shared, 8);
    if (choice == 0) return edge(type, below(&own, 2 + below(&shared, 16)));
    if (choice < 4 && type.kind == FLOATING) {
      int exponent = between(&shared, min_exponent(type) - fraction_bits(type), max_exponent(type));
      return with_exponent(type, &own, exponent - 2, exponent) | (own & 256 ? sign_bit(type) : 0);
    }
  }
  return related_sample(inputs, index, argument);
}

void make_inputs(const Inputs *inputs, unsigned argument, uint64_t first, unsigned count, unsigned char *slots) {
  const Operand operand = inputs->arguments[argument];
  if (inputs->mode == EXHAUSTIVE && inputs->count == 1 && operand.lanes == 1) {
    for (unsigned slot = 0; slot < count; slot++) write_lane(&operand, slots, slot, 0, first + slot);
    return;
  }
  for (unsigned slot = 0; slot < count; slot++)
    for (unsigned lane = 0; lane < operand.lanes; lane++)
      write_lane(&operand, slots, slot, lane, input_at(inputs, first + slot, argument, lane));
}

static uint64_t combinations(const Inputs *inputs, unsigned edges_each) {
  uint64_t total = 1;
  for (const Operand *each = inputs->arguments; each < inputs->arguments + inputs->count; each++)
    total *= edge_count(each) < edges_each ? edge_count(each) : edges_each;
  return total;
}

void plan_inputs(Inputs *inputs, uint64_t edge_cases, uint64_t samples) {
  unsigned bits = 0, edges_each = 0;
  inputs->lanes = 1;
  for (const Operand *each = inputs->arguments; each < inputs->arguments + inputs->count; each++) {
    if (each->lanes > inputs->lanes) inputs->lanes = each->lanes;
    if (!each->limit) bits += each->lanes * each->type.bits;
  }
  for (unsigned step = 1 << 15; step > 1; step /= 2)
    if (combinations(inputs, edges_each + step) <= edge_cases) edges_each += step;
  if (edges_each == 0) edges_each = 1;

  // A scalar beside vectors changes once a call at most, so it takes the slower digits.
  inputs->edge_cases = 1;
  for (int scalars = 0; scalars < 2; scalars++) {
    for (unsigned argument = 0; argument < inputs->count; argument++) {
      const Operand *operand = &inputs->arguments[argument];
      if ((operand->lanes < inputs->lanes) != scalars) continue;
      inputs->edges[argument] = edge_count(operand) < edges_each ? edge_count(operand) : edges_each;
      inputs->edge_period[argument] = inputs->edge_cases;
      inputs->edge_cases *= inputs->edges[argument];
    }
  }
  inputs->calls =
      inputs->mode == EXHAUSTIVE ? low_bits(bits) + 1 : (inputs->edge_cases + samples - 1) / inputs->lanes + 1;
}
