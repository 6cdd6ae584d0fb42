// Keeps, of a job's calls, those that MPFR must see. It needs no MPFR, and writes records for `harness judge`:
//
//   ? CALL RESULTS        a suspect: the call's index, and the bytes of its results' slots
//   + CALL RESULTS        a witness of a large error, whose lanes are in the last line's counts
//   - FIRST COUNT KIND    lanes that look wrong, by their numbers (batch.h), in calls that are not sent
//   ! CALL SIGNAL CAUSE   a call that did not end; SIGALRM stands for a hang, and the judge is not given the cause
//   = JUDGED UNCONFIRMED  the last line: the lanes of all calls but the suspects, and how many of them look wrong
//
// Numbers are in hex.
#ifndef SIEVE_H
#define SIEVE_H

#include "../series.h"
#include "../verdict.h"

typedef struct {
  double error;
  uint64_t call;
  unsigned char results[MAX_RESULTS][MAX_SLOT_BYTES];
} Witness;

typedef struct {
  const Job *job;
  FILE *records;
  uint64_t judged, unconfirmed;
  // How many suspects were wrong by more than an estimate can be.
  uint64_t plain;
  // Of the suspects that have been recorded.
  double worst[MAX_RESULTS][FAULT_KINDS];
  bool is_seen[MAX_RESULTS][FAULT_KINDS];
  // One for each range of the input, then the right result with the largest error, and last one that was flushed.
  Witness witnesses[BUCKETS + 2];
  // The wrong lanes that are yet to be recorded, and how many such records there are.
  struct {
    uint64_t first, count;
    Kind kind;
  } run;
  unsigned runs;
} Sieve;

// `calls` has the index of each call in the batch. Calls that are counted elsewhere can only become witnesses.
void sift(Sieve *sieve, const Batch *batch, const uint64_t *calls, bool is_counted_elsewhere);

void close_sieve(Sieve *sieve);

#endif
