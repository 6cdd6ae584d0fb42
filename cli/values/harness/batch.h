// The arguments and results of some calls of one builtin: what passes from making inputs to calling, screening and
// judging.
#ifndef BATCH_H
#define BATCH_H

#include <string.h>

#include "job.h"

// A batch has at most this many lanes in any operand.
enum { BATCH_LANES = 256 };

typedef struct {
  // The index of the first call.
  uint64_t first;
  unsigned calls;
  unsigned char *arguments[MAX_ARGUMENTS];
  unsigned char *results[MAX_RESULTS];
} Batch;

// One call.
typedef struct {
  uint64_t arguments[MAX_ARGUMENTS][MAX_LANES];
  uint64_t results[MAX_RESULTS][MAX_LANES];
} Record;

static inline unsigned calls_per_batch(const Job *job) {
  unsigned lanes = job->inputs.lanes;
  for (unsigned each = 0; each < job->check_count; each++)
    if (job->checks[each].operand.lanes > lanes) lanes = job->checks[each].operand.lanes;
  return BATCH_LANES / lanes;
}

static inline void fill_arguments(const Job *job, Batch *batch, uint64_t first) {
  batch->first = first;
  for (unsigned each = 0; each < job->inputs.count; each++) {
    const Operand *operand = &job->inputs.arguments[each];
    if (!job->is_given) make_inputs(&job->inputs, each, first, batch->calls, batch->arguments[each]);
    else
      for (unsigned lane = 0; lane < operand->lanes; lane++)
        write_lane(operand, batch->arguments[each], 0, lane, job->given[each][lane]);
  }
}

static inline void read_record(const Job *job, const Batch *batch, unsigned call, Record *record) {
  for (unsigned each = 0; each < job->inputs.count; each++)
    for (unsigned lane = 0; lane < job->inputs.arguments[each].lanes; lane++)
      record->arguments[each][lane] = read_lane(&job->inputs.arguments[each], batch->arguments[each], call, lane);
  for (unsigned each = 0; each < job->check_count; each++)
    for (unsigned lane = 0; lane < job->checks[each].operand.lanes; lane++)
      record->results[each][lane] = read_lane(&job->checks[each].operand, batch->results[each], call, lane);
}

// Every lane of every result of every call has a number, by which a baseline remembers the wrong ones.
static inline uint64_t lanes_per_call(const Job *job) { return job->check_count * job->checks[0].operand.lanes; }

static inline uint64_t lane_number(const Job *job, uint64_t call, unsigned result, unsigned lane) {
  return call * lanes_per_call(job) + result * job->checks[0].operand.lanes + lane;
}

#endif
