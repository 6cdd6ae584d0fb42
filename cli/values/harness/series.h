// The stretches of input over which errors are plotted, and in which wrong values are told to lie.
#ifndef SERIES_H
#define SERIES_H

#include "batch.h"
#include "number.h"

// There are 64 for each sign, and the finest lie around 1.
enum { BUCKETS = 128 };

static inline unsigned bucket_of(double input) {
  uint64_t bits;
  memcpy(&bits, &input, sizeof bits);
  int half_binades = (int)(bits >> 51 & 4095) - 2046;
  unsigned distance = (unsigned)(half_binades < 0 ? -1 - half_binades : half_binades);
  // A bucket is half a binade up to 2^8. After that there are four for each doubling of the exponent.
  unsigned top = 31 - (unsigned)__builtin_clz(distance | 16);
  unsigned step = distance < 16 ? distance : distance >= 256 ? 31 : 4 * top + (distance >> (top - 2) & 3);
  unsigned rank = half_binades < 0 ? 31 - step : 32 + step;
  return bits >> 63 ? 63 - rank : 64 + rank;
}

static inline double as_double(Type type, uint64_t bits) {
  return type.kind == FLOATING ? widen_float(type, bits) : (double)decode(type, bits);
}

// The value that an argument has for one lane of a result.
static inline double argument_for(const Job *job, const Batch *batch, unsigned argument, unsigned call, unsigned lane) {
  if (argument >= job->inputs.count) return NAN;
  const Operand *operand = &job->inputs.arguments[argument];
  return as_double(operand->type,
                   read_lane(operand, batch->arguments[argument], call, lane < operand->lanes ? lane : 0));
}

// The argument that a series is drawn against: the first that is no offset.
static inline unsigned plotted_argument(const Job *job) {
  return job->inputs.arguments[0].limit && job->inputs.count > 1;
}

// A range that was asked for is cut into equal buckets. The input must be finite.
static inline unsigned plotted_bucket(const Job *job, double input) {
  const unsigned argument = plotted_argument(job);
  const Range *range = &job->inputs.ranges[argument];
  if (!range->is_set) return bucket_of(input);
  Type type = job->inputs.arguments[argument].type;
  double low = as_double(type, range->low), share = (input - low) / (as_double(type, range->high) - low);
  return share > 0 && share <= 1 ? (unsigned)(share * (BUCKETS - 1)) : bucket_of(input);
}

#endif
