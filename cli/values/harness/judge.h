// Judges calls, wherever they were made. Only MPFR can make a result a failure.
#ifndef JUDGE_H
#define JUDGE_H

#include "tally.h"

// One way of making a batch's calls, and what came of it. All the passes of a batch have the same arguments.
typedef struct {
  // The job, with the bounds that hold for this pass.
  Job job;
  Batch batch;
  // The traits of its arithmetic that the builtin can notice.
  unsigned traits;
  // The job's arithmetics that it stands for, as in job.h.
  unsigned arithmetics;
  // Whether every undefined value was another than in the first pass.
  bool has_junk;
  // For each call, whether it gave no result.
  bool is_lost[BATCH_LANES];
  bool has_lost;
} Pass;

enum { MOST_PASSES = ARITHMETICS + 3 };

// A pass comes after those that have only some of its traits.
void judge_passes(const Pass *passes, unsigned count, Tally *tally);

// For a fault that is no wrong value, such as a crash.
void note_mishap(const Pass *pass, unsigned call, Kind kind, int signal, Tally *tally);

// Has MPFR work out the largest error, which is only an estimate until then.
void finish_tally(const Job *job, Tally *tally);

// The job with the bounds that hold in these arithmetics.
Job job_for(const Job *job, unsigned arithmetics);

#endif
