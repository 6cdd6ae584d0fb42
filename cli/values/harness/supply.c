// Stands in for a builtin that the library imports, by working out its references.
#define _GNU_SOURCE
#include <stdlib.h>

#include "exact.h"
#include "number.h"
#include "screen.h"

static Job *job_in(const char *text) {
  FILE *file = fmemopen((void *)text, strlen(text), "r");
  Job *job = malloc(sizeof *job);
  if (!file || !job || !read_job(file, job)) give_up("cannot supply a builtin", "out of memory");
  fclose(file);
  return job;
}

// Each slot is the place of a value itself. `known` keeps the job once it has been read.
void supply(const char *text, Job **known, unsigned char *const slots[SLOTS]) {
  const Job *job = *known ? *known : (*known = job_in(text));
  bool needs_mpfr = job->screen == SCREEN_MPFR || job->checks[0].rounding != TO_NEAREST;
  Evaluator evaluator = needs_mpfr ? exact_evaluator : screen_evaluator(job);
  Point point;
  for (unsigned each = 0; each < job->inputs.count; each++) {
    const Operand *operand = &job->inputs.arguments[each];
    for (unsigned lane = 0; lane < operand->lanes; lane++)
      point.arguments[each][lane] =
          decode(seen_as(job, operand), read_lane(operand, slots[each] - operand->skew, 0, lane));
  }
  for (const Check *check = job->checks; check < job->checks + job->check_count; check++) {
    for (point.lane = 0; point.lane < check->operand.lanes; point.lane++) {
      long double value = evaluator.evaluate(job, check->reference, &point);
      write_lane(&check->operand, slots[FIRST_RESULT + (check - job->checks)] - check->operand.skew, 0, point.lane,
                 encode(seen_as(job, &check->operand), value, check->rounding));
    }
  }
}
