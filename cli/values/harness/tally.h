// What has been found of one job. cli/values/tally.ts reads it as print_tally writes it.
#ifndef TALLY_H
#define TALLY_H

#include "series.h"
#include "verdict.h"

// One lane of one call.
typedef struct {
  bool is_set;
  unsigned traits, result, lane;
  Verdict verdict;
  double bound;
  Record record;
  // What ended a call that crashed.
  int signal;
} Judged;

// Infinities, zeros and NaN have buckets of their own, beside those of series.h.
enum { PLACES = BUCKETS + 5 };

// The wrong values of one kind, in one result and one arithmetic.
typedef struct {
  unsigned traits, result;
  Kind kind;
  Judged worst;
  uint64_t count;
  // For each argument and place, the least and the greatest value that gave a wrong result.
  struct {
    bool is_set;
    double low, high;
  } places[MAX_ARGUMENTS][PLACES];
} Fault;

// Wrong lanes with consecutive numbers (batch.h). Bit N of `arithmetics` is that of job.h.
typedef struct {
  uint64_t first, count;
  unsigned arithmetics;
} Run;

enum { MOST_RUNS = 1 << 20, MOST_FAULTS = ARITHMETICS * MAX_RESULTS * FAULT_KINDS };

typedef struct {
  // In lanes of results. A lane counts once, in however many arithmetics it is tried.
  uint64_t judged, wrong;
  // The wrong values that MPFR has seen, and the other faults.
  uint64_t confirmed;
  // The right result with the largest error, and one that is right only because a subnormal may be flushed.
  Judged worst, flushed;
  struct {
    double input, error;
  } series[BUCKETS];
  unsigned fault_count, lane_count, run_count;
  // Whether some wrong lanes are missing from the runs.
  bool lacks_runs;
  // This is false while a call is judged that has been counted before.
  bool is_counting;

  // clear_tally leaves what follows alone, since it is large and seldom used.
  Fault faults[MOST_FAULTS];
  // Every lane of a job whose one call is given.
  Judged lanes[2 * ARITHMETICS * MAX_RESULTS * MAX_LANES];
  Run runs[MOST_RUNS];
} Tally;

void clear_tally(Tally *tally);

Fault *fault_of(Tally *tally, unsigned traits, unsigned result, Kind kind);

// Counts one more wrong lane, and notes where its arguments lie.
void count_fault(const Tally *tally, Fault *fault, const Job *job, const Batch *batch, unsigned call, unsigned lane);

void note_run(Tally *tally, Run run);

// As one line of JSON.
void print_tally(const Job *job, const Tally *tally);

#endif
