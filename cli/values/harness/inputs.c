// Deals edge values and samples out to the calls and their lanes.
#include "inputs.h"

#include "edges.h"
#include "number.h"
#include "samples.h"

enum { SOLO_EDGES = 512, ODD_ONE_EDGES = 6 };

// ---- Ranges

// Maps a value's bits to an unsigned number that rises with the value.
static uint64_t rank_of(Type type, uint64_t bits) {
  if (type.kind == UNSIGNED) return bits;
  return type.kind == FLOATING && bits & sign_bit(type) ? ~bits & low_bits(type.bits) : bits ^ sign_bit(type);
}

static uint64_t with_rank(Type type, uint64_t rank) {
  if (type.kind == UNSIGNED) return rank;
  return type.kind == FLOATING && !(rank & sign_bit(type)) ? ~rank & low_bits(type.bits) : rank ^ sign_bit(type);
}

// Keeps a value that lies in the argument's range, and puts another in the place of one that does not.
static uint64_t within_range(const Inputs *inputs, uint64_t index, unsigned argument, uint64_t bits) {
  const Range *range = &inputs->ranges[argument];
  Type type = inputs->arguments[argument].type;
  uint64_t lowest = rank_of(type, range->low), span = rank_of(type, range->high) - lowest;
  if (rank_of(type, bits) - lowest <= span) return bits;
  uint64_t state = stream(inputs, index, FOR_RANGE + argument);
  unsigned choice = below(&state, 1024);
  if (choice < 2) return choice ? range->high : range->low;
  // Most floats of a range lie close to its end that is nearest to zero, so half are drawn evenly by value instead.
  if (choice % 2 && type.kind == FLOATING) {
    long double low = decode(type, range->low), high = decode(type, range->high);
    uint64_t drawn = encode(type, low + (high - low) * draw(&state) * 0x1p-64L, TO_NEAREST);
    if (rank_of(type, drawn) - lowest <= span) return drawn;
  }
  return with_rank(type, lowest + draw(&state) % (span + 1));
}

// ---- Every input

static uint64_t values_in(const Inputs *inputs, unsigned argument) {
  const Range *range = &inputs->ranges[argument];
  Type type = inputs->arguments[argument].type;
  return (range->is_set ? rank_of(type, range->high) - rank_of(type, range->low) : low_bits(type.bits)) + 1;
}

static uint64_t exhaustive_input(const Inputs *inputs, uint64_t call, unsigned argument, unsigned lane) {
  for (unsigned each = 0; each <= argument; each++) {
    unsigned earlier = inputs->arguments[each].limit ? 0 : each < argument ? inputs->arguments[each].lanes : lane;
    while (earlier--) call /= values_in(inputs, each);
  }
  Type type = inputs->arguments[argument].type;
  const Range *range = &inputs->ranges[argument];
  uint64_t digit = call % values_in(inputs, argument);
  return range->is_set ? with_rank(type, rank_of(type, range->low) + digit) : digit;
}

// ---- Edge values and samples

typedef struct {
  unsigned phase;
  uint64_t index;
} Case;

static Case case_of(const Inputs *inputs, uint64_t call, unsigned lane) {
  unsigned phase = 0, lanes = inputs->lanes;
  while (phase < DENSE && call >= inputs->phase_calls[phase]) call -= inputs->phase_calls[phase++];
  if (phase == ALIKE || phase == SOLO) return (Case){phase, call};
  if (phase == ODD_ONE) {
    uint64_t pair = call / lanes;
    return (Case){phase, lane == call % lanes ? pair % ODD_ONE_EDGES : pair / ODD_ONE_EDGES};
  }
  // One sampled call in eight has all its lanes alike, and one has all but one alike.
  bool is_like_first = phase == MIXED && call * lanes >= inputs->edge_cases &&
                       (call % 8 == 0 || (call % 8 == 1 && lane != call / 8 % lanes));
  return (Case){phase, call * lanes + (is_like_first ? 0 : lane)};
}

static uint64_t combined_edge(const Inputs *inputs, uint64_t index, unsigned argument) {
  return edge(inputs->arguments[argument].type,
              (unsigned)(index / inputs->edge_period[argument] % inputs->edges[argument]));
}

static unsigned free_arguments(const Inputs *inputs, unsigned before) {
  unsigned count = 0;
  for (unsigned each = 0; each < before; each++) count += !inputs->arguments[each].limit;
  return count;
}

// The arguments take turns at being the one that a phase is about.
static bool is_in_turn(const Inputs *inputs, uint64_t *index, unsigned argument) {
  unsigned takers = free_arguments(inputs, inputs->count), turn = (unsigned)(*index % takers);
  *index /= takers;
  return turn == free_arguments(inputs, argument);
}

static uint64_t value_of(const Inputs *inputs, Case own, unsigned argument) {
  const Operand *operand = &inputs->arguments[argument];
  uint64_t step = own.index;
  switch (own.phase) {
    case ALIKE: return combined_edge(inputs, step, argument);
    case ODD_ONE: return edge(operand->type, (unsigned)step);
    case SOLO:
      if (is_in_turn(inputs, &step, argument)) return edge(operand->type, (unsigned)step % edge_count(operand));
      break;
    case MIXED:
      if (step < inputs->edge_cases) return combined_edge(inputs, step, argument);
      if (inputs->mode == SAMPLED_TOGETHER) return sample_among_lanes(inputs, step, argument);
      break;
    default:
      if (is_in_turn(inputs, &step, argument)) {
        uint64_t steps = inputs->phase_calls[DENSE] * inputs->lanes / free_arguments(inputs, inputs->count) + 1;
        return dense_sample(inputs, step, steps, argument);
      }
      if (operand->type.bits <= 16) return stream(inputs, own.index, argument) & low_bits(operand->type.bits);
  }
  return related_sample(inputs, own.index + ((uint64_t)own.phase << 50), argument);
}

static uint64_t sampled_input(const Inputs *inputs, Case own, unsigned argument) {
  uint64_t bits = value_of(inputs, own, argument);
  return inputs->ranges[argument].is_set ? within_range(inputs, own.index * PHASES + own.phase, argument, bits) : bits;
}

// Offsets and counts go through all their combinations, over and over.
static uint64_t limited_input(const Inputs *inputs, uint64_t call, unsigned argument) {
  for (unsigned each = 0; each < argument; each++)
    if (inputs->arguments[each].limit) call /= inputs->arguments[each].limit;
  return call % inputs->arguments[argument].limit;
}

uint64_t input_at(const Inputs *inputs, uint64_t call, unsigned argument, unsigned lane) {
  if (inputs->arguments[argument].limit) return limited_input(inputs, call, argument);
  if (inputs->mode == EXHAUSTIVE) return exhaustive_input(inputs, call, argument, lane);
  return sampled_input(inputs, case_of(inputs, call, lane), argument);
}

void make_inputs(const Inputs *inputs, unsigned argument, uint64_t first, unsigned count, unsigned char *slots) {
  const Operand operand = inputs->arguments[argument];
  if (inputs->mode == EXHAUSTIVE && inputs->count == 1 && operand.lanes == 1 && !inputs->ranges[0].is_set) {
    for (unsigned slot = 0; slot < count; slot++) write_lane(&operand, slots, slot, 0, first + slot);
    return;
  }
  const bool is_sampled = inputs->mode != EXHAUSTIVE && !operand.limit;
  for (unsigned slot = 0; slot < count; slot++) {
    const uint64_t call = first + slot, leading = input_at(inputs, call, argument, 0);
    const bool is_alike = is_sampled && call < inputs->phase_calls[ALIKE] + inputs->phase_calls[SOLO];
    for (unsigned lane = 0; lane < operand.lanes; lane++)
      write_lane(&operand, slots, slot, lane, is_alike || lane == 0 ? leading : input_at(inputs, call, argument, lane));
  }
}

// ---- Planning

static uint64_t combinations(const Inputs *inputs, unsigned edges_each) {
  uint64_t total = 1;
  for (const Operand *each = inputs->arguments; each < inputs->arguments + inputs->count && total >> 32 == 0; each++)
    total *= edge_count(each) < edges_each ? edge_count(each) : edges_each;
  return total;
}

static void plan_edges(Inputs *inputs, uint64_t most) {
  unsigned edges_each = 0;
  for (unsigned step = 1 << 15; step > 1; step /= 2)
    if (combinations(inputs, edges_each + step) <= most) edges_each += step;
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
}

void plan_inputs(Inputs *inputs, Budget budget) {
  uint64_t every_input = 1, every_limited = 1;
  inputs->lanes = 1;
  for (unsigned argument = 0; argument < inputs->count; argument++) {
    const Operand *operand = &inputs->arguments[argument];
    if (operand->lanes > inputs->lanes) inputs->lanes = operand->lanes;
    if (operand->limit) every_limited *= operand->limit;
    else
      for (unsigned lane = 0; lane < operand->lanes; lane++) every_input *= values_in(inputs, argument);
  }
  plan_edges(inputs, budget.edges);

  const unsigned lanes = inputs->lanes, takers = free_arguments(inputs, inputs->count);
  uint64_t *calls = inputs->phase_calls;
  calls[ALIKE] = lanes > 1 ? inputs->edge_cases : 0;
  calls[SOLO] = lanes > 1 && takers > 1 ? takers * SOLO_EDGES : 0;
  calls[ODD_ONE] = lanes > 1 && inputs->mode == SAMPLED_TOGETHER ? lanes * ODD_ONE_EDGES * ODD_ONE_EDGES : 0;
  calls[MIXED] = (inputs->edge_cases + budget.samples - 1) / lanes + 1;
  if (calls[MIXED] < every_limited) calls[MIXED] = every_limited;
  calls[DENSE] = takers ? budget.dense / lanes : 0;
  inputs->calls = 0;
  for (unsigned phase = 0; phase < PHASES; phase++) inputs->calls += calls[phase];
  if (inputs->mode == EXHAUSTIVE) inputs->calls = every_input;
}
