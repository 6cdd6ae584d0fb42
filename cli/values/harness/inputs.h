// The inputs of a signature. Each is a function of its call's index, so a call can be named by that index alone.
// A change to any input must raise `inputsRevision` in cli/values/sampling.ts.
#ifndef INPUTS_H
#define INPUTS_H

#include "operand.h"

enum {
  // Edge values in all combinations, and then seeded samples.
  SAMPLED,
  // The same, for a builtin whose lanes work together, such as `length`.
  SAMPLED_TOGETHER,
  // The call's index is dealt out to the arguments, as the digits of a number.
  EXHAUSTIVE,
};

// The bits of the least and the greatest value that an argument may get.
typedef struct {
  bool is_set;
  uint64_t low, high;
} Range;

// In cases. A case is one lane of one call.
typedef struct {
  // The most combinations of edge values.
  uint64_t edges;
  uint64_t samples;
  // Those that cover the whole type closely.
  uint64_t dense;
} Budget;

// The calls come in this order. Only vectors have the first three kinds.
enum {
  // Every lane has the same combination of edge values.
  ALIKE,
  // Every lane is the same, and one argument goes through more edge values than the combinations have room for.
  SOLO,
  // One lane differs from all the others.
  ODD_ONE,
  // The combinations of edge values and then the samples, with another case in each lane.
  MIXED,
  DENSE,
  PHASES,
};

typedef struct {
  uint32_t mode;
  uint32_t count;
  Operand arguments[MAX_ARGUMENTS];
  Range ranges[MAX_ARGUMENTS];
  uint64_t seed;

  // Set by plan_inputs.
  uint32_t lanes;
  uint32_t edges[MAX_ARGUMENTS];
  uint64_t edge_period[MAX_ARGUMENTS];
  uint64_t edge_cases;
  uint64_t phase_calls[PHASES];
  uint64_t calls;
} Inputs;

void plan_inputs(Inputs *inputs, Budget budget);

uint64_t input_at(const Inputs *inputs, uint64_t call, unsigned argument, unsigned lane);

// Fills one argument's slots for `count` calls from `first` on.
void make_inputs(const Inputs *inputs, unsigned argument, uint64_t first, unsigned count, unsigned char *slots);

#endif
