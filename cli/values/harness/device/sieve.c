#include "sieve.h"

#include <inttypes.h>

#include "../screen.h"

// A function that is wrong everywhere would otherwise fill the disk.
enum { FAILURES_ENOUGH = 256, RUNS_ENOUGH = 1 << 16 };

enum { LARGEST_ERROR = BUCKETS, FLUSHED };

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
  bool needs_judge, is_flushed;
  // For each wrong lane, its number within the call and its fault.
  unsigned numbers[MAX_RESULTS * MAX_LANES];
  Kind kinds[MAX_RESULTS * MAX_LANES];
} Sifted;

static void record_run(Sieve *sieve) {
  if (sieve->run.count > 0 && sieve->runs++ < RUNS_ENOUGH)
    fprintf(sieve->records, "- %" PRIx64 " %" PRIx64 " %x\n", sieve->run.first, sieve->run.count, sieve->run.kind);
  sieve->run.count = 0;
}

static void count_unconfirmed(Sieve *sieve, uint64_t call, const Sifted *sifted) {
  sieve->unconfirmed += sifted->wrong;
  for (unsigned each = 0; each < sifted->wrong; each++) {
    const uint64_t number = lane_number(sieve->job, call, 0, 0) + sifted->numbers[each];
    if (number != sieve->run.first + sieve->run.count || sifted->kinds[each] != sieve->run.kind) record_run(sieve);
    if (sieve->run.count++ == 0) sieve->run.first = number, sieve->run.kind = sifted->kinds[each];
  }
}

static void note_wrong(Sieve *sieve, Sifted *sifted, unsigned result, unsigned lane, Kind kind, double error) {
  bool is_worse = !sieve->is_seen[result][kind] || error > sieve->worst[result][kind];
  sifted->numbers[sifted->wrong] = (unsigned)lane_number(sieve->job, 0, result, lane);
  sifted->kinds[sifted->wrong++] = kind;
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
    sifted->is_flushed |= verdict.is_flushed;
    return true;
  }
  evaluator.is_rough = false;
  Verdict likely = weigh(job, result, lane, call, evaluator);
  *error = likely.kind < KIND_right ? likely.error : 0;
  if (likely.kind >= KIND_right) sifted->needs_judge = true;
  else {
    bool is_sure = job->nodes[job->checks[result].reference].operation == OP_argument;
    sieve->plain += is_sure || likely.kind == KIND_zero || likely.error > bound * 1.04 + 0.51;
    note_wrong(sieve, sifted, result, lane, likely.kind, likely.error);
  }
  return false;
}

static void keep_witness(Sieve *sieve, unsigned place, const Batch *batch, unsigned call, uint64_t index,
                         double error) {
  if (error > sieve->witnesses[place].error)
    sieve->witnesses[place] = witness_of(sieve->job, batch, call, index, error);
}

// `errors` are the screen's, for the lanes of this call.
static void sift_result(Sieve *sieve, Sifted *sifted, const Batch *batch, unsigned call, uint64_t index,
                        unsigned result, const double *errors) {
  const Job *job = sieve->job;
  const Check *check = &job->checks[result];
  const bool overwrites = is_overwritten(&check->operand, batch->results[result] + call * check->operand.stride);
  for (unsigned lane = 0; lane < check->operand.lanes; lane++) {
    double error = errors[lane];
    bool is_right = true;
    if (overwrites) {
      sieve->plain++;
      note_wrong(sieve, sifted, result, lane, KIND_overwrite, error = 0);
    } else if (error == SCREEN_SUSPECT) {
      Record values;
      read_record(job, batch, call, &values);
      is_right = look_closer(sieve, sifted, result, lane, &values, &error);
    } else if (check->bound == 0 && error > 0) error = 0;
    sifted->judged += error >= 0;
    if (error <= 0) continue;
    if (is_right && (error <= check->bound || check->bound < 0))
      keep_witness(sieve, LARGEST_ERROR, batch, call, index, error);
    // Only scalars are plotted.
    double input = job->inputs.lanes == 1 ? argument_for(job, batch, plotted_argument(job), call, lane) : NAN;
    if (isfinite(input)) keep_witness(sieve, plotted_bucket(job, input), batch, call, index, error);
  }
}

void sift(Sieve *sieve, const Batch *batch, const uint64_t *calls, bool is_counted_elsewhere) {
  const Job *job = sieve->job;
  const bool is_screened = job->screen != SCREEN_MPFR && !job->is_given;
  double errors[MAX_RESULTS][BATCH_LANES];
  for (unsigned result = 0; is_screened && result < job->check_count; result++) {
    expect_batch(job, result, batch);
    screen_batch(job, result, batch, errors[result]);
  }
  for (unsigned call = 0; call < batch->calls; call++) {
    Sifted sifted;
    sifted.judged = sifted.wrong = 0;
    sifted.is_flushed = false;
    sifted.needs_judge = !is_screened;
    for (unsigned result = 0; is_screened && result < job->check_count; result++)
      sift_result(sieve, &sifted, batch, call, calls[call], result,
                  errors[result] + call * job->checks[result].operand.lanes);
    if (sifted.is_flushed) keep_witness(sieve, FLUSHED, batch, call, calls[call], 1);
    if (sifted.needs_judge) {
      Witness witness = witness_of(job, batch, call, calls[call], 0);
      record(sieve, is_counted_elsewhere ? '+' : '?', &witness);
    } else if (!is_counted_elsewhere) {
      sieve->judged += sifted.judged;
      count_unconfirmed(sieve, calls[call], &sifted);
    }
  }
}

void close_sieve(Sieve *sieve) {
  record_run(sieve);
  for (const Witness *witness = sieve->witnesses; witness <= sieve->witnesses + FLUSHED; witness++)
    if (witness->error > 0) record(sieve, '+', witness);
  fprintf(sieve->records, "= %" PRIx64 " %" PRIx64 "\n", sieve->judged, sieve->unconfirmed);
}
