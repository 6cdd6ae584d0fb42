#define _GNU_SOURCE
#include "screen.h"

#include "number.h"

#define real double
#define TYPED(name) name
#include "screen.inc"
#undef real
#undef TYPED

#define real long double
#define TYPED(name) name##l
#include "screen.inc"

void expect_batch(const Job *job, unsigned result, const Batch *batch) {
  (job->screen == SCREEN_DOUBLE ? expect : expectl)(job, &job->checks[result], batch);
}

void screen_batch(const Job *job, unsigned result, const Batch *batch, double errors[BATCH_LANES]) {
  (job->screen == SCREEN_DOUBLE ? screen : screenl)(job, &job->checks[result], batch->calls, batch->results[result],
                                                    errors);
}

Evaluator screen_evaluator(const Job *job) {
  return (Evaluator){job->screen == SCREEN_DOUBLE ? evaluate_point : evaluate_pointl, true};
}
