#include "samples.h"

#include "bits.h"
#include "edges.h"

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
    case 12: return edge(type, 2 * below(state, draw(state) & 1 ? CORE_FLOATS : edge_count(operand) / 2));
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
      case 2: bits = edge(type, below(&state, 2 * (CORE_INTEGERS + 3 * (type.bits - 2)))); break;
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

uint64_t related_sample(const Inputs *inputs, uint64_t index, unsigned argument) {
  Type type = inputs->arguments[argument].type, first = inputs->arguments[0].type;
  if (argument == 0) return sample(inputs, index, 0);
  // Only one argument of a case is related, so that the arguments that it is made from keep their own samples.
  uint64_t state = stream(inputs, index, FOR_RELATING);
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

uint64_t sample_among_lanes(const Inputs *inputs, uint64_t index, unsigned argument) {
  Type type = inputs->arguments[argument].type;
  uint64_t shared = stream(inputs, index / inputs->lanes, FOR_ALL_LANES), own = stream(inputs, index, argument);
  unsigned choice = below(&shared, 8);
  if (choice == 0) return edge(type, below(&own, 2 + below(&shared, 16)));
  if (choice >= 4 || type.kind != FLOATING) return related_sample(inputs, index, argument);
  int exponent = between(&shared, min_exponent(type) - fraction_bits(type), max_exponent(type));
  return with_exponent(type, &own, exponent - 2, exponent) | (own & 256 ? sign_bit(type) : 0);
}

// A point in the stretch `index`, of `count` equal stretches from 0 to `last`.
static uint64_t in_stretch(uint64_t index, uint64_t count, uint64_t last, uint64_t state) {
  if (count > last) return index % (last + 1);
  uint64_t width = last / count, spare = last % count;
  return index * width + (index < spare ? index : spare) + high_product(state, width);
}

// Between these exponents numbers have fractions or fit an integer, which is where simple functions do their work.
enum { LOWEST_BUSY = -4, HIGHEST_BUSY = 34 };

uint64_t dense_sample(const Inputs *inputs, uint64_t index, uint64_t count, unsigned argument) {
  Type type = inputs->arguments[argument].type;
  uint64_t state = stream(inputs, index, argument), everywhere = type.bits <= 16 ? count : count / 6;
  if (index < everywhere) return in_stretch(index, everywhere, low_bits(type.bits), state);
  uint64_t rank = (index - everywhere) / 2, ranks = (count - everywhere + 1) / 2;
  bool is_negative = index % 2;
  if (type.kind == FLOATING) {
    uint64_t low = compose(type, 1, LOWEST_BUSY), high = compose(type, 1, HIGHEST_BUSY);
    return (low + in_stretch(rank, ranks, high - low, state)) | (is_negative ? sign_bit(type) : 0);
  }
  // Every length of integer gets as many as any other.
  unsigned top = (unsigned)(rank % type.bits);
  uint64_t magnitude = (uint64_t)1 << top | in_stretch(rank / type.bits, ranks / type.bits + 1, low_bits(top), state);
  return (is_negative ? -magnitude : magnitude) & low_bits(type.bits);
}
