#include "verdict.h"

#include "number.h"

typedef struct {
  const Job *job;
  const Check *check;
  Evaluator evaluator;
  Type type;
  uint64_t bits;
  long double got;
} Trial;

static long double value_of(const Trial *trial, int node, const Point *point) {
  return trial->evaluator.evaluate(trial->job, node, point);
}

static bool is_subnormal(Type type, long double value) {
  return type.kind == FLOATING && value != 0 && fabsl(value) < power_of_two(min_exponent(type));
}

// At a power of two, the specification takes the smaller of the two gaps.
static long double ulp_of(Type type, long double value) {
  int exponent = min_exponent(type);
  if (value != 0 && fabsl(frexpl(value, &exponent)) == 0.5L) exponent--;
  exponent = exponent > max_exponent(type) ? max_exponent(type) : exponent - 1;
  return ldexpl(1, (exponent < min_exponent(type) ? min_exponent(type) : exponent) - fraction_bits(type));
}

// Infinity counts as the number that would follow the largest one.
static double error_of(const Trial *trial, long double reference, long double tolerance) {
  long double got = trial->got, beyond = 2.0L * power_of_two(max_exponent(trial->type));
  if (isnan(got) || !isfinite(reference)) return got == reference || (isnan(got) && isnan(reference)) ? 0 : INFINITY;
  if (isinf(got) && fabsl(reference) >= beyond && signbit(got) == signbit(reference)) return 0;
  if (isinf(got)) got = copysignl(beyond, got);
  return (double)(fabsl(got - reference) / fmaxl(ulp_of(trial->type, reference), tolerance));
}

static Verdict compare_integer(const Trial *trial, long double reference) {
  long double got = trial->check->modulus ? fmodl(trial->got, trial->check->modulus) : trial->got;
  long double wanted = decode(trial->type, encode(trial->type, reference, TO_ZERO));
  double error = isfinite(reference) ? (double)fabsl(got - wanted) : INFINITY;
  bool is_right = error <= trial->check->bound || trial->check->bound < 0;
  return (Verdict){.kind = is_right ? KIND_right : KIND_accuracy, .error = error, .reference = wanted};
}

static bool is_within_bound(const Trial *trial, Verdict *verdict, const Point *point) {
  const Check *check = trial->check;
  long double got = trial->got, reference = verdict->reference;
  if (check->bound < 0) return true;
  if (check->is_quiet && is_signalling(trial->type, trial->bits)) return false;
  if (isnan(got) || !isfinite(reference)) return verdict->error == 0;
  uint64_t rounded = encode(trial->type, reference, check->rounding);
  bool is_held = decode(trial->type, rounded) == reference;
  bool is_same = trial->bits == rounded || (!check->has_signed_zero && got == decode(trial->type, rounded));
  if (check->bound == 0) {
    // An estimate cannot tell a tie from its neighbours, unless it is the argument itself.
    bool is_sure = !trial->evaluator.is_rough || trial->job->nodes[check->reference].operation == OP_argument;
    return is_same && (is_sure || verdict->error <= rough_limit(check));
  }
  // The exact results of a zero argument are not asked of a subnormal that was flushed.
  bool may_be_prescribed = is_held && check->prescribed != NO_NODE && !point->is_flushed;
  if (may_be_prescribed && (reference == 0 || value_of(trial, check->prescribed, point) != 0)) return is_same;
  if (reference == 0 && got == 0) return is_same;
  // An error that has no bound is not the builtin's worst.
  if (check->bounded != NO_NODE && value_of(trial, check->bounded, point) == 0) verdict->error = 0;
  return verdict->error <= (trial->evaluator.is_rough ? rough_limit(check) : check->bound);
}

static Verdict compare_float(const Trial *trial, long double reference, const Point *point) {
  const Check *check = trial->check;
  Verdict verdict = {.kind = KIND_right, .reference = reference};
  if (check->tolerance != NO_NODE) verdict.tolerance = value_of(trial, check->tolerance, point);
  verdict.error = error_of(trial, reference, verdict.tolerance);
  if (is_within_bound(trial, &verdict, point)) {
    // The distance to a flushed zero would pass for the builtin's worst error.
    if (may_flush(trial->job, trial->type) && trial->got == 0 && check->bound > 0 && !trial->job->is_given)
      verdict.error = 0;
    return verdict;
  }

  // A result that is within the bound and subnormal may be flushed too.
  if (may_flush(trial->job, trial->type) && trial->got == 0 && reference != 0) {
    long double slack = isfinite(check->bound) ? check->bound * ulp_of(trial->type, 0) : 0;
    verdict.is_flushed = fabsl(reference) < power_of_two(min_exponent(trial->type)) + slack;
    if (verdict.is_flushed) return verdict;
  }
  long double wanted = decode(trial->type, encode(trial->type, reference, check->rounding));
  verdict.kind = trial->got == 0 && wanted == 0                                 ? KIND_zero
                 : !isfinite(trial->got) || !isfinite(wanted) || reference == 0 ? KIND_special
                 : is_subnormal(trial->type, reference)                         ? KIND_subnormal
                                                                                : KIND_accuracy;
  if (verdict.kind == KIND_special && isinf(trial->got) != isinf(wanted)) verdict.error = INFINITY;
  return verdict;
}

static Verdict compare(const Trial *trial, int node, const Point *point) {
  long double reference = value_of(trial, node, point);
  return trial->type.kind == FLOATING ? compare_float(trial, reference, point) : compare_integer(trial, reference);
}

static Trial trial_of(const Job *job, unsigned result, unsigned lane, const Record *record, Evaluator evaluator) {
  const Check *check = &job->checks[result];
  Type type = seen_as(job, &check->operand);
  uint64_t bits = record->results[result][lane];
  return (Trial){job, check, evaluator, type, bits, decode(type, bits)};
}

// Whether it is what a device gives that flushes a step on the way. A flushed zero may have either sign.
static bool is_of_flushed_step(const Trial *trial, const Point *point) {
  if (trial->check->if_flushing == NO_NODE || !may_flush(trial->job, trial->type)) return false;
  long double reference = value_of(trial, trial->check->if_flushing, point);
  if (isnan(reference)) return false;
  return (reference == 0 && trial->got == 0) || compare_float(trial, reference, point).kind == KIND_right;
}

static Verdict weigh_at(const Trial *trial, const Point *point) {
  const Check *check = trial->check;
  if (check->defined != NO_NODE && value_of(trial, check->defined, point) == 0)
    return (Verdict){.kind = KIND_undefined};
  Verdict verdict = compare(trial, check->reference, point);
  if (verdict.kind == KIND_right && !verdict.is_flushed) return verdict;
  if (check->alternative != NO_NODE) {
    Verdict other = compare(trial, check->alternative, point);
    if (other.kind == KIND_right) return other;
  }
  if (verdict.kind != KIND_right && is_of_flushed_step(trial, point)) {
    verdict.kind = KIND_right;
    verdict.is_flushed = true;
  }
  return verdict;
}

// The results of one call come from the same arguments, whether those were flushed or not. This gives the kind of the
// worst of them.
static unsigned worst_of_results(const Job *job, const Record *record, Evaluator evaluator, const Point *point) {
  unsigned worst = KIND_right;
  for (unsigned result = 0; result < job->check_count && worst >= KIND_zero; result++) {
    Trial trial = trial_of(job, result, point->lane % job->checks[result].operand.lanes, record, evaluator);
    unsigned kind = weigh_at(&trial, point).kind;
    if (kind < worst) worst = kind;
  }
  return worst;
}

// Some of the lanes of a point's arguments.
typedef struct {
  unsigned count;
  long double *values[MAX_ARGUMENTS * MAX_LANES];
} Lanes;

// Each subnormal argument may be kept, or be a zero of either sign. Beyond three of them, they go together.
// This amends the verdict if some choice makes the call right, or leaves only the sign of a zero wrong.
static bool weigh_flushed(const Trial *trial, const Record *record, Point *point, const Lanes *subnormals,
                          Verdict *verdict) {
  const Verdict excused = {
      .kind = KIND_right, .is_flushed = true, .error = verdict->error, .reference = verdict->reference};
  bool is_amended = false;
  point->is_flushed = true;
  const unsigned count = subnormals->count, choices = count == 2 ? 9 : count == 3 ? 27 : 3;
  long double kept[MAX_ARGUMENTS * MAX_LANES];
  for (unsigned each = 0; each < count; each++) kept[each] = *subnormals->values[each];
  for (unsigned choice = 1; choice < choices; choice++) {
    for (unsigned each = 0, digits = choice; each < count; each++, digits /= count > 3 ? 1 : 3) {
      bool keeps_sign = digits % 3 == 1 || (trial->job->flush_keeps_sign && kept[each] < 0);
      *subnormals->values[each] = digits % 3 == 0 ? kept[each] : copysignl(0, keeps_sign ? kept[each] : -kept[each]);
    }
    const unsigned worst = worst_of_results(trial->job, record, trial->evaluator, point);
    if (worst == KIND_right) return *verdict = excused, true;
    if (worst != KIND_zero || is_amended) continue;
    const Verdict own = weigh_at(trial, point);
    *verdict = own.kind == KIND_zero ? own : excused;
    is_amended = true;
  }
  return is_amended;
}

Verdict weigh(const Job *job, unsigned result, unsigned lane, const Record *record, Evaluator evaluator) {
  Trial trial = trial_of(job, result, lane, record, evaluator);
  Point point;
  point.lane = lane;
  point.is_flushed = false;
  Lanes flushable, signalling;
  flushable.count = signalling.count = 0;
  unsigned read = 0;
  bool has_subnormal = false, has_special = false;
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    const Operand *operand = &job->inputs.arguments[argument];
    Type seen = seen_as(job, operand);
    for (unsigned each = 0; each < operand->lanes; each++) {
      bool is_read = each == lane || operand->lanes == 1 || job->reads_other_lanes;
      if (!is_read) continue;
      long double *value = &point.arguments[argument][each];
      *value = decode(seen, record->arguments[argument][each]);
      if (operand->limit) continue;
      read++;
      if (is_signalling(operand->type, record->arguments[argument][each]))
        signalling.values[signalling.count++] = value;
      has_special |= !isfinite(*value);
      has_subnormal |= is_subnormal(seen, *value);
      if (is_subnormal(seen, *value) && may_flush(job, seen)) flushable.values[flushable.count++] = value;
    }
  }
  Verdict verdict = weigh_at(&trial, &point);
  if (verdict.kind >= KIND_right) return verdict;

  // A signalling NaN may become a quiet one on its way. Where a quiet one would be passed over, as by fmax, a
  // signalling one may give a NaN, as IEEE 754 has it.
  if (signalling.count > 0 && job->is_raw) {
    uint64_t quiet = quiet_bit(job->inputs.arguments[job->inputs.arguments[0].limit ? 1 : 0].type);
    for (unsigned each = 0; each < signalling.count; each++) *signalling.values[each] += quiet;
    if (weigh_at(&trial, &point).kind >= KIND_right) return (Verdict){.kind = KIND_undefined};
  } else if (signalling.count > 0 && read > 1 && isnan(trial.got)) return (Verdict){.kind = KIND_undefined};

  if (flushable.count > 0 && weigh_flushed(&trial, record, &point, &flushable, &verdict)) return verdict;
  if (verdict.kind == KIND_accuracy && has_special) verdict.kind = KIND_special;
  else if (verdict.kind != KIND_zero && has_subnormal) verdict.kind = KIND_subnormal;
  return verdict;
}
