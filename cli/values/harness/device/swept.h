// What a sweep (sweep.h) reports: the calls that deserve a second look, by their index.
#ifndef SWEPT_H
#define SWEPT_H

#include <stdint.h>

// All kernels are written for groups of at most this size (cli/values/ir/dialect.ts).
enum { GROUP_SIZE = 64 };

enum {
  // The most that one launch takes. It reports on them in stretches, each of which is a binade of a float.
  SWEEP_CALLS = 1 << 28,
  STRETCH_CALLS = 1 << 23,
  THREAD_CALLS = 256,
  SWEEP_SLOT_BYTES = 64,
  MOST_SUSPECTS = 1 << 16,
};

// Suspects are told apart by their error, which is zero for a zero of the wrong sign.
enum { CLEARED, NO_ERROR, FINITE_ERROR, INFINITE_ERROR, CLASSES };

typedef struct {
  // The largest error as a float's bits, and below it the complement of the first call that has it. Zero for none.
  uint64_t worst[CLASSES];
  // In lanes of results: those judged in cleared calls, those judged in suspects, and those that look wrong.
  uint32_t cleared, judged, wrong;
} Stretch;

typedef struct {
  Stretch stretches[SWEEP_CALLS / STRETCH_CALLS];
  // If this is more than MOST_SUSPECTS, it is no count, and the list is of no use.
  uint32_t listed;
  uint32_t suspects[MOST_SUSPECTS];
} Swept;

#endif
