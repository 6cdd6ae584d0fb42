// Calls a builtin that has been compiled for this machine, in each way that could change its results.
#ifndef CALL_H
#define CALL_H

#include "judge.h"

// Each slot is the place of an argument or a result.
typedef void Entry(unsigned char *const slots[SLOTS]);

// Beside the traits of job.h, a builtin may notice what its undefined values are.
enum { UNDEFINED_VALUES = ARITHMETICS };

typedef struct {
  // Null for a builtin that could not be compiled.
  Entry *entry;
  // What its code can notice. Nothing else needs a pass of its own.
  unsigned notices;
} Builtin;

// Where the calls have got to, for the one who finds the process dead.
typedef struct {
  volatile uint64_t call;
  volatile unsigned traits;
  volatile bool is_calling;
} Position;

// The status with which a process ends if one call takes seconds.
enum { HUNG = 99 };

Builtin find_builtin(const char *library, const char *name);

// A batch with memory of its own for the results. All batches share the memory of the arguments.
Batch batch_for(unsigned pass);

// Makes and judges the job's calls. It stops early if nearly all of them crash.
void make_calls(const Job *job, Builtin builtin, Position *position, Tally *tally);

#endif
