#include "sieve.h"

#include <inttypes.h>

#include "../screen.h"

// A function that is wrong everywhere would otherwise fill the disk.
enum { FAILURES_ENOUGH = 256 };

static Witness witness_of(const Job *job, const Batch *batch, unsigned call, uint64_t index, double error) {
  Witness witness = {.error = error, .call = index};
  for (unsigned each = 0; each < job->check_count; each++) {
    unsigned stride = job->checks[each].operand.stride;
    memcpy(witness.results[each], batch->results[each] + call * stride, stride);
  }
  return witness;
}

static void record(const Sieve *sieve, char mark, const Witness *witness) {
  static const char digits[] = "0123456789abcdef";
  fprintf(sieve->records, "%c %" PRIx64 " ", mark, witness->call);
  for (unsigned each = 0; each < sieve->job->check_count; each++) {
    for (unsigned byte = 0; byte < sieve->job->checks[each].operand.stride; byte++) {
      putc(digits[witness->results[each][byte] >> 4], sieve->records);
      putc(digits[witness->results[each][byte] & 15], sieve->records);
    }
  }
  putc('\n', sieve->records);
}

// Of one call.
typedef struct {
  unsigned judged, wrong;
  bool needs_judge;
} Sifted;

static void note_wrong(Sieve *sieve, Sifted *sifted, unsigned result, Kind kind, double error) {
  bool is_worse = !sieve->is_seen[result][kind] || error > sieve->worst[result][kind];
  sifted->wrong++;
  sifted->needs_judge |= is_worse || sieve->plain <= FAILURES_ENOUGH;
  sieve->is_seen[result][kind] = true;
  if (is_worse) sieve->worst[result][kind] = error;
}

// Gives the error as the screen would, and says whether the lane is right.
static bool look_closer(Sieve *sieve, Sifted *sifted, unsigned result, unsigned lane, const Record *call,
                        double *error) {
  const Job *job = sieve->job;
  const double bound = job->checks[result].bound;
  Evaluator evaluator = screen_evaluator(job);
  Verdict verdict = weigh(job, result, lane, call, evaluator);
  if (verdict.kind >= KIND_right) {
    *error = verdict.kind == KIND_undefined ? SCREEN_UNDEFINED : verdict.is_flushed || bound == 0 ? 0 : verdict.error;
    return true;
  }
  evaluator.is_rough = false;
  Verdict likely = weigh(job, result, lane, call, evaluator);
  *error = likely.kind < KIND_right ? likely.error : 0;
  if (likely.kind >= KIND_right) sifted->needs_judge = true;
  else {
    bool is_sure = job->nodes[job->checks[result].reference].operation == OP_argument;
    sieve->plain += is_sure || likely.kind == KIND_zero || likely.error > bound * 1.04 + 0.51;
    note_wrong(sieve, sifted, result, likely.kind, likely.error);
  }
  return false;
}

void sift(Sieve *sieve, const Batch *batch, const uint64_t *calls, bool is_counted_elsewhere) {
  const Job *job = sieve->job;
  const bool is_screened = job->screen != SCREEN_MPFR && !job->is_given;
  double errors[MAX_RESULTS][BATCH_LANES];
  for (unsigned result = 0; is_screened && result < job->check_count; result++)
    screen_batch(job, result, batch, errors[result]);
  for (unsigned call = 0; call < batch->calls; call++) {
    Sifted sifted = {.needs_judge = !is_screened};
    for (unsigned result = 0; is_screened && result < job->check_count; result++) {
      const Check *check = &job->checks[result];
      if (check->is_guarded && is_overwritten(&check->operand, batch->results[result] + call * check->operand.stride)) {
        sieve->plain++;
        note_wrong(sieve, &sifted, result, KIND_overwrite, 0);
      }
      for (unsigned lane = 0; lane < check->operand.lanes; lane++) {
        double error = errors[result][call * check->operand.lanes + lane];
        bool is_right = true;
        if (error == SCREEN_SUSPECT) {
          Record values;
          read_record(job, batch, call, &values);
          is_right = look_closer(sieve, &sifted, result, lane, &values, &error);
        } else if (check->bound == 0 && error > 0) error = 0;
        sifted.judged += error >= 0;
        if (error <= 0) continue;
        Witness *worst = &sieve->witnesses[BUCKETS];
        if (is_right && error > worst->error) *worst = witness_of(job, batch, call, calls[call], error);
        // Only scalars are plotted.
        double input = job->inputs.lanes == 1 ? plotted_input(job, batch, call, lane) : NAN;
        worst = &sieve->witnesses[bucket_of(input)];
        if (isfinite(input) && error > worst->error) *worst = witness_of(job, batch, call, calls[call], error);
      }
    }
    if (sifted.needs_judge) {
      Witness witness = witness_of(job, batch, call, calls[call], 0);
      record(sieve, is_counted_elsewhere ? '+' : '?', &witness);
    } else if (!is_counted_elsewhere) {
      sieve->judged += sifted.judged;
      sieve->unconfirmed += sifted.wrong;
    }
  }
}

void close_sieve(Sieve *sieve) {
  for (const Witness *witness = sieve->witnesses; witness <= sieve->witnesses + BUCKETS; witness++)
    if (witness->error > 0) record(sieve, '+', witness);
  fprintf(sieve->records, "= %" PRIx64 " %" PRIx64 "\n", sieve->judged, sieve->unconfirmed);
}
