// Makes a job's calls on a device. An error or a hang there ends the process, since it may have spoilt the driver's
// state.
#ifndef CALLS_H
#define CALLS_H

#include "driver.h"

// What the device is doing, for the one who finds the process dead.
typedef struct {
  bool is_calling;
  uint64_t first, count;
  char error[TEXT_BYTES];
} Progress;

// The status after an error of the device.
enum { DEVICE_FAILED = 98 };

// `patience` is in seconds. SIGALRM ends a launch that takes longer.
void prepare_calls(const Driver *driver, unsigned patience, Progress *progress);

// Writes the job's records (sieve.h), and gives the seconds for which the device was busy.
double run_job(const Job *job, FILE *records);

// Repeats a launch that failed in smaller ones, so that the process ends nearer to the call that is to blame.
void narrow_down(const Job *job, uint64_t first, uint64_t count);

#endif
