// The ranges of input over which a function's error is plotted.
#ifndef SERIES_H
#define SERIES_H

#include "batch.h"
#include "number.h"

// Ranges of the first argument: 32 for each sign, the finest around 1.
enum { BUCKETS = 64 };

static inline unsigned bucket_of(double input) {
  uint64_t bits;
  memcpy(&bits, &input, sizeof bits);
  int exponent = (int)(bits >> 52 & 2047) - 1023;
  unsigned distance = (unsigned)(exponent < 0 ? -1 - exponent : exponent);
  // One binade each up to 2^8, and then two buckets for each doubling of the exponent.
  unsigned top = 31 - (unsigned)__builtin_clz(distance | 8);
  unsigned step = distance < 8 ? distance : distance >= 128 ? 15 : 2 * top + 2 + (distance >> (top - 1) & 1);
  unsigned rank = exponent < 0 ? 15 - step : 16 + step;
  return bits >> 63 ? 31 - rank : 32 + rank;
}

// The argument that a series is drawn against: the first that is no offset.
static inline unsigned plotted_argument(const Job *job) {
  return job->inputs.arguments[0].limit && job->inputs.count > 1;
}

static inline double plotted_input(const Job *job, const Batch *batch, unsigned call, unsigned lane) {
  unsigned argument = plotted_argument(job);
  const Operand *operand = &job->inputs.arguments[argument];
  uint64_t bits = read_lane(operand, batch->arguments[argument], call, lane < operand->lanes ? lane : 0);
  return operand->type.kind == FLOATING ? widen_float(operand->type, bits) : (double)decode(operand->type, bits);
}

#endif
