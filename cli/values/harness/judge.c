#include "judge.h"

#include "exact.h"
#include "number.h"
#include "screen.h"

Job job_for(const Job *job, unsigned arithmetics) {
  Job own = *job;
  for (unsigned traits = 0; traits < ARITHMETICS; traits++)
    if (arithmetics >> traits & 1 && !(traits & UNFUSED)) return own;
  for (unsigned each = 0; each < own.check_count; each++) own.checks[each].bound = own.checks[each].bound_if_unfused;
  return own;
}

// One lane of one result, in one pass.
typedef struct {
  const Pass *pass;
  unsigned result, call, lane;
} Spot;

static Judged judged_at(Spot spot, Verdict verdict) {
  const Pass *pass = spot.pass;
  Judged judged = {
      true, pass->traits, spot.result, spot.lane, verdict, pass->job.checks[spot.result].bound, {{{0}}, {{0}}}, 0};
  read_record(&pass->job, &pass->batch, spot.call, &judged.record);
  return judged;
}

// How far from ordinary a call's arguments are. Of equally wrong results, the most ordinary makes the best example.
static double strangeness(const Job *job, const Record *record, unsigned lane) {
  double sum = 0;
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    const Operand *operand = &job->inputs.arguments[argument];
    double value = as_double(operand->type, record->arguments[argument][lane % operand->lanes]);
    sum += isfinite(value) && value != 0 ? abs(ilogb(value)) : 2000;
  }
  return sum;
}

static bool is_better_example(const Job *job, const Judged *known, double error, const Record *record, unsigned lane) {
  if (!known->is_set || error > known->verdict.error) return true;
  return error == known->verdict.error &&
         strangeness(job, record, lane) < strangeness(job, &known->record, known->lane);
}

void note_mishap(const Pass *pass, unsigned call, Kind kind, int signal, Tally *tally) {
  Fault *fault = fault_of(tally, pass->traits, 0, kind);
  tally->confirmed++;
  count_fault(tally, fault, &pass->job, &pass->batch, call, 0);
  if (fault->worst.is_set) return;
  fault->worst = judged_at((Spot){pass, 0, call, 0}, (Verdict){.kind = kind, .error = INFINITY});
  fault->worst.signal = signal;
}

static bool is_long_sweep(const Job *job) { return job->inputs.mode == EXHAUSTIVE && job->inputs.calls > 65536; }

// A function that is wrong everywhere would otherwise keep MPFR busy for hours.
static bool has_failures_enough(const Job *job, const Tally *tally) {
  return tally->confirmed >= (is_long_sweep(job) ? 65536 : 64);
}

typedef struct {
  // As the screen would give it.
  double error;
  bool is_wrong;
} Outcome;

// `is_poison` says that the lane's value changes with the undefined values.
static Outcome judge_suspect(Spot spot, bool is_poison, Tally *tally) {
  const Job *job = &spot.pass->job;
  const double bound = job->checks[spot.result].bound;
  const unsigned traits = spot.pass->traits;
  Record record;
  read_record(job, &spot.pass->batch, spot.call, &record);
  Evaluator rough = job->screen == SCREEN_MPFR ? brief_evaluator : screen_evaluator(job);
  Verdict verdict = weigh(job, spot.result, spot.lane, &record, rough);
  bool would_tell_of_flush = !(traits & FLUSHING) && !tally->flushed.is_set;
  if (verdict.kind < KIND_right && !job->is_given && has_failures_enough(job, tally)) {
    Fault *fault = fault_of(tally, traits, spot.result, is_poison ? KIND_poison : verdict.kind);
    bool is_plain = verdict.error > bound * 1.04 + 0.51;
    if (is_plain && !is_better_example(job, &fault->worst, verdict.error, &record, spot.lane)) {
      count_fault(tally, fault, job, &spot.pass->batch, spot.call, spot.lane);
      return (Outcome){verdict.error, true};
    }
  }
  if (verdict.kind < KIND_right || job->is_given || (verdict.is_flushed && would_tell_of_flush))
    verdict = weigh(job, spot.result, spot.lane, &record, exact_evaluator);
  if (verdict.kind < KIND_right && is_poison) verdict.kind = KIND_poison;
  if (job->is_given) tally->lanes[tally->lane_count++] = judged_at(spot, verdict);
  if (verdict.kind == KIND_undefined) return (Outcome){SCREEN_UNDEFINED, false};
  if (verdict.kind == KIND_right) {
    if (verdict.is_flushed && would_tell_of_flush) tally->flushed = judged_at(spot, verdict);
    return (Outcome){verdict.is_flushed || bound == 0 ? 0 : verdict.error, false};
  }
  tally->confirmed++;
  Fault *fault = fault_of(tally, traits, spot.result, verdict.kind);
  count_fault(tally, fault, job, &spot.pass->batch, spot.call, spot.lane);
  if (is_better_example(job, &fault->worst, verdict.error, &record, spot.lane)) fault->worst = judged_at(spot, verdict);
  return (Outcome){verdict.error, true};
}

static void note_error(Spot spot, Outcome outcome, Tally *tally) {
  const Job *job = &spot.pass->job;
  const double error = outcome.error, bound = job->checks[spot.result].bound;
  const double input = argument_for(job, &spot.pass->batch, plotted_argument(job), spot.call, spot.lane);
  if (isfinite(input)) {
    __auto_type point = &tally->series[plotted_bucket(job, input)];
    if (error > point->error) point->input = input, point->error = error;
  }
  // A subnormal that is flushed may lie within the bound by luck, which says nothing of the builtin's accuracy.
  const Operand *operand = &job->checks[spot.result].operand;
  const uint64_t got = read_lane(operand, spot.pass->batch.results[spot.result], spot.call, spot.lane);
  if ((spot.pass->traits & FLUSHING) && operand->type.kind == FLOATING && decode(operand->type, got) == 0) return;
  if (outcome.is_wrong || error <= tally->worst.verdict.error || (error > bound && bound >= 0)) return;
  tally->worst = judged_at(spot, (Verdict){.error = error});
}

// What is known of one result of a batch, lane by lane.
typedef struct {
  unsigned result, lanes, count;
  uint64_t bits[MOST_PASSES][BATCH_LANES];
  bool is_wrong[MOST_PASSES][BATCH_LANES];
  bool is_poison[BATCH_LANES];
} Column;

static bool is_same_trial(const Pass *a, const Pass *b, unsigned result) {
  return a->job.checks[result].bound == b->job.checks[result].bound;
}

static void read_column(const Pass *passes, unsigned count, Column *column) {
  const Operand operand = passes->job.checks[column->result].operand;
  memset(column->is_poison, 0, column->count);
  for (unsigned each = 0; each < count && count > 1; each++) {
    uint64_t *bits = column->bits[each];
    for (unsigned call = 0; call < passes->batch.calls; call++)
      for (unsigned lane = 0; lane < operand.lanes; lane++)
        *bits++ = read_lane(&operand, passes[each].batch.results[column->result], call, lane);
    for (unsigned index = 0; passes[each].has_junk && index < column->count; index++)
      column->is_poison[index] = column->bits[each][index] != column->bits[0][index] &&
                                 !passes[each].is_lost[index / operand.lanes] &&
                                 !passes->is_lost[index / operand.lanes];
  }
}

// Finds the lanes that need judging in a pass. Most have the same bits as in an earlier pass, and take that one's
// verdict.
static unsigned find_fresh(const Pass *passes, unsigned own, Column *column, unsigned fresh[BATCH_LANES]) {
  unsigned count = 0;
  memset(column->is_wrong[own], 0, column->count);
  for (unsigned index = 0; index < column->count; index++)
    if (!passes[own].has_lost || !passes[own].is_lost[index / column->lanes]) fresh[count++] = index;
  for (unsigned earlier = 0; earlier < own && count > 0; earlier++) {
    if (!is_same_trial(&passes[earlier], &passes[own], column->result)) continue;
    unsigned kept = 0;
    for (unsigned each = 0; each < count; each++) {
      const unsigned index = fresh[each];
      bool is_lost = passes[earlier].has_lost && passes[earlier].is_lost[index / column->lanes];
      if (is_lost || column->bits[earlier][index] != column->bits[own][index]) fresh[kept++] = index;
      else column->is_wrong[own][index] = column->is_wrong[earlier][index];
    }
    count = kept;
  }
  return count;
}

// Gives the number of lanes for which the specification allows any value.
static unsigned judge_column(const Pass *passes, unsigned own, Column *column, Tally *tally) {
  const Pass *pass = &passes[own];
  const Job *job = &pass->job;
  const Check *check = &job->checks[column->result];
  const bool is_screened = job->screen != SCREEN_MPFR && !job->is_given, is_measured = check->bound != 0;
  // The calls of such a batch are neighbours, so its largest error speaks for all.
  const bool is_dense = is_long_sweep(job);
  unsigned fresh[BATCH_LANES], count = find_fresh(passes, own, column, fresh), undefined = 0;
  double errors[BATCH_LANES], largest = 0;
  Spot largest_at = {pass, column->result, 0, 0};
  if (is_screened && count > 0) screen_batch(job, column->result, &pass->batch, errors);
  for (unsigned each = 0; each < count; each++) {
    const unsigned index = fresh[each];
    Outcome outcome = {is_screened ? errors[index] : SCREEN_SUSPECT, false};
    if (outcome.error >= 0 && (outcome.error <= largest || !is_measured)) continue;
    const Spot spot = {pass, column->result, index / column->lanes, index % column->lanes};
    if (outcome.error == SCREEN_SUSPECT) outcome = judge_suspect(spot, column->is_poison[index], tally);
    column->is_wrong[own][index] = outcome.is_wrong;
    undefined += outcome.error < 0;
    if (outcome.error <= largest) continue;
    if (is_dense && !outcome.is_wrong && outcome.error <= check->bound) largest = outcome.error, largest_at = spot;
    else note_error(spot, outcome, tally);
  }
  if (largest > 0) note_error(largest_at, (Outcome){largest, false}, tally);
  return undefined;
}

// For each lane of the batch in the order of their numbers, the arithmetics in which it is wrong.
typedef unsigned char WrongLanes[MAX_RESULTS * BATCH_LANES];

static void judge_result(const Pass *passes, unsigned count, unsigned result, WrongLanes wrong, Tally *tally) {
  static Column column;
  const Job *job = &passes->job;
  const Operand *operand = &job->checks[result].operand;
  column.result = result;
  column.lanes = operand->lanes;
  column.count = passes->batch.calls * operand->lanes;
  read_column(passes, count, &column);
  if (job->screen != SCREEN_MPFR && !job->is_given) expect_batch(job, result, &passes->batch);
  for (unsigned own = 0; own < count; own++) {
    const Pass *pass = &passes[own];
    unsigned undefined = judge_column(passes, own, &column, tally);
    if (own == 0) tally->judged += column.count - undefined;
    if (!operand->extent && !pass->has_lost && !memchr(column.is_wrong[own], true, column.count)) continue;
    for (unsigned call = 0; call < pass->batch.calls; call++) {
      bool is_spoilt = pass->is_lost[call];
      if (!is_spoilt && (is_spoilt = is_overwritten(operand, pass->batch.results[result] + call * operand->stride)))
        note_mishap(pass, call, KIND_overwrite, 0, tally);
      for (unsigned lane = 0; lane < column.lanes; lane++)
        if (is_spoilt || column.is_wrong[own][call * column.lanes + lane])
          wrong[lane_number(job, call, result, lane)] |= pass->arithmetics;
    }
  }
}

// Whether a pass gave just what the first did, as most do for most batches.
static bool repeats_first(const Pass *passes, const Pass *pass) {
  const Job *job = &pass->job;
  if (pass->has_lost || passes->has_lost) return false;
  for (unsigned result = 0; result < job->check_count; result++) {
    size_t bytes = pass->batch.calls * job->checks[result].operand.stride;
    if (!is_same_trial(passes, pass, result) ||
        memcmp(passes->batch.results[result], pass->batch.results[result], bytes))
      return false;
  }
  return true;
}

void judge_passes(const Pass *passes, unsigned count, Tally *tally) {
  const Job *job = &passes->job;
  unsigned repeating = 0;
  for (; count > 1 && repeats_first(passes, &passes[count - 1]); count--) repeating |= passes[count - 1].arithmetics;
  const unsigned lanes = (unsigned)(passes->batch.calls * lanes_per_call(job));
  WrongLanes wrong;
  memset(wrong, 0, lanes);
  for (unsigned result = 0; result < job->check_count; result++) judge_result(passes, count, result, wrong, tally);
  for (unsigned index = 0; tally->confirmed > 0 && index < lanes; index++) {
    if (!wrong[index]) continue;
    tally->wrong++;
    unsigned arithmetics = wrong[index] | (wrong[index] & passes->arithmetics ? repeating : 0);
    note_run(tally, (Run){lane_number(job, passes->batch.first, 0, 0) + index, 1, arithmetics});
  }
}

void finish_tally(const Job *job, Tally *tally) {
  Judged *worst = &tally->worst;
  if (!worst->is_set) return;
  Job own = *job;
  own.checks[worst->result].bound = worst->bound;
  worst->verdict = weigh(&own, worst->result, worst->lane, &worst->record, exact_evaluator);
}
