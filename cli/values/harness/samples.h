// Seeded samples. They aim at kinds of places where implementations go wrong, and never at one function.
#ifndef SAMPLES_H
#define SAMPLES_H

#include "inputs.h"

// The SplitMix64 generator.
static inline uint64_t draw(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static inline unsigned below(uint64_t *state, unsigned limit) { return (unsigned)((draw(state) >> 32) * limit >> 32); }

// The first state of a generator. Each case has one for each argument, and one for each of these purposes.
enum { FOR_RELATING = MAX_ARGUMENTS, FOR_ALL_LANES, FOR_RANGE, PURPOSES = FOR_RANGE + MAX_ARGUMENTS };

static inline uint64_t stream(const Inputs *inputs, uint64_t index, unsigned purpose) {
  uint64_t state = inputs->seed * 0xd1342543de82ef95 + index * PURPOSES + purpose;
  return draw(&state);
}

// One argument of the case `index`. It is often related to the arguments before it.
uint64_t related_sample(const Inputs *inputs, uint64_t index, unsigned argument);

// The same for a builtin whose lanes work together, so that the lanes of a call are often of one size.
uint64_t sample_among_lanes(const Inputs *inputs, uint64_t index, unsigned argument);

// One of `count` values that cover the argument's whole type closely, one in each of as many stretches.
uint64_t dense_sample(const Inputs *inputs, uint64_t index, uint64_t count, unsigned argument);

#endif
