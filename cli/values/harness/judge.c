#include "judge.h"

#include <inttypes.h>

#include "exact.h"
#include "number.h"
#include "screen.h"

static void note_in_series(Tally *tally, double input, double error) {
  unsigned bucket = bucket_of(input);
  if (error <= tally->series[bucket].error || !isfinite(input)) return;
  tally->series[bucket].input = input;
  tally->series[bucket].error = error;
}

static bool is_worse(const Finding *finding, double error) {
  return !finding->is_set || error > finding->verdict.error;
}

void note_fault(Tally *tally, Kind kind, const Record *record, int signal) {
  Finding *finding = &tally->faults[0][kind];
  tally->failures++;
  if (!finding->is_set) *finding = (Finding){true, 0, 0, {.kind = kind, .error = INFINITY}, *record, signal};
}

static bool is_long_sweep(const Job *job) { return job->inputs.mode == EXHAUSTIVE && job->inputs.calls > 65536; }

// A function that is wrong everywhere would otherwise keep MPFR busy for hours.
static bool has_failures_enough(const Job *job, const Tally *tally) {
  return tally->failures >= (is_long_sweep(job) ? 65536 : 64);
}

// Gives the error to record, as the screen would.
static double judge_suspect(const Job *job, unsigned result, unsigned lane, const Record *record, Tally *tally) {
  Verdict verdict =
      weigh(job, result, lane, record, job->screen == SCREEN_MPFR ? brief_evaluator : screen_evaluator(job));
  if (verdict.kind < KIND_right || job->is_given) {
    bool is_plain = verdict.kind < KIND_right && verdict.error > job->checks[result].bound * 1.04 + 0.51;
    if (is_plain && has_failures_enough(job, tally) && !is_worse(&tally->faults[result][verdict.kind], verdict.error)) {
      tally->unconfirmed++;
      return verdict.error;
    }
    verdict = weigh(job, result, lane, record, exact_evaluator);
  }
  if (job->is_given) tally->lanes[result][lane] = (Finding){true, result, lane, verdict, *record, 0};
  if (verdict.kind == KIND_undefined) return SCREEN_UNDEFINED;
  if (verdict.kind == KIND_right) return verdict.is_flushed || job->checks[result].bound == 0 ? 0 : verdict.error;
  tally->failures++;
  Finding *fault = &tally->faults[result][verdict.kind];
  if (is_worse(fault, verdict.error)) *fault = (Finding){true, result, lane, verdict, *record, 0};
  return verdict.error;
}

static void note_error(const Job *job, unsigned result, const Batch *batch, unsigned index, double error,
                       Tally *tally) {
  const Check *check = &job->checks[result];
  unsigned call = index / check->operand.lanes, lane = index % check->operand.lanes;
  note_in_series(tally, plotted_input(job, batch, call, lane), error);
  if (error <= tally->worst.verdict.error || (error > check->bound && check->bound >= 0)) return;
  tally->worst = (Finding){.is_set = true, .result = result, .lane = lane, .verdict.error = error};
  read_record(job, batch, call, &tally->worst.record);
}

static void judge_result(const Job *job, unsigned result, const Batch *batch, Tally *tally) {
  const Check *check = &job->checks[result];
  const unsigned lanes = check->operand.lanes, count = batch->calls * lanes;
  // The calls of such a batch are neighbours, so its largest error speaks for all.
  const bool is_dense = is_long_sweep(job), is_measured = check->bound != 0;
  double errors[BATCH_LANES], largest = 0;
  unsigned undefined = 0, largest_at = 0;
  if (job->screen != SCREEN_MPFR && !job->is_given) screen_batch(job, result, batch, errors);
  else
    for (unsigned index = 0; index < count; index++) errors[index] = SCREEN_SUSPECT;
  for (unsigned index = 0; index < count; index++) {
    double error = errors[index];
    if (error >= 0 && (error <= largest || !is_measured)) continue;
    if (error == SCREEN_SUSPECT) {
      Record record;
      read_record(job, batch, index / lanes, &record);
      error = judge_suspect(job, result, index % lanes, &record, tally);
    }
    undefined += error < 0;
    if (error <= largest) continue;
    if (is_dense && error <= check->bound) largest = error, largest_at = index;
    else note_error(job, result, batch, index, error, tally);
  }
  if (largest > 0) note_error(job, result, batch, largest_at, largest, tally);
  tally->judged += count - undefined;
}

static void look_for_overwrites(const Job *job, unsigned result, const Batch *batch, Tally *tally) {
  const Operand *operand = &job->checks[result].operand;
  for (unsigned call = 0; call < batch->calls; call++) {
    if (!is_overwritten(operand, batch->results[result] + call * operand->stride)) continue;
    Record record;
    read_record(job, batch, call, &record);
    note_fault(tally, KIND_overwrite, &record, 0);
  }
}

void judge_batch(const Job *job, const Batch *batch, Tally *tally) {
  for (unsigned result = 0; result < job->check_count; result++) {
    judge_result(job, result, batch, tally);
    if (job->checks[result].is_guarded) look_for_overwrites(job, result, batch, tally);
  }
}

// JSON has no infinity, but a number too large to hold is read as one.
static void print_number(const char *before, double value, int digits) {
  if (isfinite(value)) printf("%s%.*g", before, digits, value);
  else printf("%s1e999", before);
}

static void print_finding(const Job *job, const Finding *finding) {
#define AS_NAME(name) #name,
  static const char *const kinds[] = {KINDS(AS_NAME)};
  const Verdict *verdict = &finding->verdict;
  const Check *check = &job->checks[finding->result];
  printf("{\"kind\":\"%s\",\"result\":%u,\"lane\":%u,\"arguments\":[", kinds[verdict->kind], finding->result,
         finding->lane);
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    for (unsigned lane = 0; lane < job->inputs.arguments[argument].lanes; lane++)
      printf("%s\"0x%" PRIx64 "\"", lane ? "," : argument ? ",[" : "[", finding->record.arguments[argument][lane]);
    printf("]");
  }
  printf("],\"got\":\"0x%" PRIx64 "\",\"wanted\":\"0x%" PRIx64 "\",\"flushed\":%s,\"signal\":%d",
         finding->record.results[finding->result][finding->lane],
         encode(seen_as(job, &check->operand), verdict->reference, check->rounding),
         verdict->is_flushed ? "true" : "false", finding->signal);
  print_number(",\"error\":", verdict->error, 9);
  print_number(",\"tolerance\":", (double)verdict->tolerance, 9);
  printf("}");
}

static void print_findings(const Job *job, const char *name, const Finding *findings, unsigned count) {
  printf(",\"%s\":[", name);
  for (unsigned each = 0, printed = 0; each < count; each++) {
    if (!findings[each].is_set) continue;
    if (printed++) printf(",");
    print_finding(job, &findings[each]);
  }
  printf("]");
}

void print_tally(const Job *job, Tally *tally) {
  Finding *worst = &tally->worst;
  if (worst->is_set) worst->verdict = weigh(job, worst->result, worst->lane, &worst->record, exact_evaluator);
  printf("{\"judged\":%" PRIu64 ",\"failures\":%" PRIu64 ",\"unconfirmed\":%" PRIu64, tally->judged, tally->failures,
         tally->unconfirmed);
  print_findings(job, "worst", worst, 1);
  print_findings(job, "faults", (const Finding *)tally->faults, MAX_RESULTS * FAULT_KINDS);
  print_findings(job, "lanes", (const Finding *)tally->lanes, job->is_given ? MAX_RESULTS * MAX_LANES : 0);
  printf(",\"series\":[");
  for (unsigned bucket = 0, printed = 0; bucket < BUCKETS; bucket++) {
    if (tally->series[bucket].error == 0) continue;
    printf("%s[%u", printed++ ? "," : "", bucket);
    print_number(",", tally->series[bucket].input, 6);
    print_number(",", tally->series[bucket].error, 4);
    printf("]");
  }
  printf("]}\n");
}
