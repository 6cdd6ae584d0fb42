// The specification's rules for one lane of one result: ulps, rounding, special values and flushing.
// It is handed the means to work out a reference, and knows nothing of MPFR.
#ifndef VERDICT_H
#define VERDICT_H

#include "batch.h"

typedef struct {
  long double arguments[MAX_ARGUMENTS][MAX_LANES];
  unsigned lane;
  // Whether some of the arguments stand in for subnormals.
  bool is_flushed;
} Point;

typedef struct {
  long double (*evaluate)(const Job *job, int node, const Point *point);
  // Whether it is only an estimate, so that a result close to the limit must be left to the judge.
  bool is_rough;
} Evaluator;

// clang-format off
#define KINDS(X) \
  X(accuracy) X(special) X(zero) X(subnormal) X(poison) X(overwrite) X(overread) X(crash) X(hang) X(right) X(undefined)
// clang-format on
#define AS_KIND(name) KIND_##name,
typedef enum { KINDS(AS_KIND) } Kind;
enum { FAULT_KINDS = KIND_right };

typedef struct {
  Kind kind;
  // In ulp or in tolerances; for an integer, the difference.
  double error;
  // Whether the result is right only because a subnormal may be flushed.
  bool is_flushed;
  long double reference;
  long double tolerance;
} Verdict;

// How far below its bound an estimated error must stay.
static inline double rough_limit(const Check *check) {
  return check->bound < 0 ? __builtin_inf() : check->bound > 0 ? check->bound * 31 / 32 : 0.49;
}

Verdict weigh(const Job *job, unsigned result, unsigned lane, const Record *record, Evaluator evaluator);

#endif
