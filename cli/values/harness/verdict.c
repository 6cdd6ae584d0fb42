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

static bool may_flush(const Job *job, Type type) { return job->may_flush && type.kind == FLOATING && type.bits == 32; }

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

static bool is_within_bound(const Trial *trial, const Verdict *verdict, const Point *point) {
  const Check *check = trial->check;
  long double got = trial->got, reference = verdict->reference;
  if (check->bound < 0) return true;
  if (isnan(got) || !isfinite(reference)) return verdict->error == 0;
  uint64_t rounded = encode(trial->type, reference, check->rounding);
  bool is_held = decode(trial->type, rounded) == reference;
  bool is_same = trial->bits == rounded || (!check->has_signed_zero && got == decode(trial->type, rounded));
  if (check->bound == 0) {
    // An estimate cannot tell a tie from its neighbours, unless it is the argument itself.
    bool is_sure = !trial->evaluator.is_rough || trial->job->nodes[check->reference].operation == OP_argument;
    return is_same && (is_sure || verdict->error <= rough_limit(check));
  }
  if (is_held && check->prescribed != NO_NODE && (reference == 0 || value_of(trial, check->prescribed, point) != 0))
    return is_same;
  if (reference == 0 && got == 0) return is_same;
  return verdict->error <= (trial->evaluator.is_rough ? rough_limit(check) : check->bound);
}

static Verdict compare_float(const Trial *trial, long double reference, const Point *point) {
  const Check *check = trial->check;
  Verdict verdict = {.kind = KIND_right, .reference = reference};
  if (check->tolerance != NO_NODE) verdict.tolerance = value_of(trial, check->tolerance, point);
  verdict.error = error_of(trial, reference, verdict.tolerance);
  if (is_within_bound(trial, &verdict, point)) return verdict;

  // A result that is within the bound and subnormal may be flushed too.
  double slack = isfinite(check->bound) ? check->bound * 0x1p-149 : 0;
  verdict.is_flushed =
      may_flush(trial->job, trial->type) && trial->got == 0 && reference != 0 && fabsl(reference) < 0x1p-126L + slack;
  if (verdict.is_flushed) return verdict;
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

static Verdict weigh_at(const Trial *trial, const Point *point) {
  const Check *check = trial->check;
  if (check->defined != NO_NODE && value_of(trial, check->defined, point) == 0)
    return (Verdict){.kind = KIND_undefined};
  Verdict verdict = compare(trial, check->reference, point);
  if (verdict.kind == KIND_right || check->alternative == NO_NODE) return verdict;
  Verdict other = compare(trial, check->alternative, point);
  return other.kind == KIND_right ? other : verdict;
}

// Each subnormal argument may be kept, or be a zero of either sign. Beyond three of them, they go together.
static bool is_right_if_flushed(const Trial *trial, Point *point, long double **subnormals, unsigned count) {
  long double kept[MAX_ARGUMENTS * MAX_LANES];
  unsigned choices = count == 2 ? 9 : count == 3 ? 27 : 3;
  for (unsigned each = 0; each < count; each++) kept[each] = *subnormals[each];
  for (unsigned choice = 1; choice < choices; choice++) {
    for (unsigned each = 0, digits = choice; each < count; each++, digits /= count > 3 ? 1 : 3)
      *subnormals[each] = digits % 3 == 0 ? kept[each] : copysignl(0, digits % 3 == 1 ? kept[each] : -kept[each]);
    if (weigh_at(trial, point).kind >= KIND_right) return true;
  }
  return false;
}

static bool is_signalling(Type type, uint64_t bits) {
  return type.kind == FLOATING && (bits & ~sign_bit(type)) > infinity_bits(type) && !(bits & quiet_bit(type));
}

Verdict weigh(const Job *job, unsigned result, unsigned lane, const Record *record, Evaluator evaluator) {
  const Check *check = &job->checks[result];
  Type type = seen_as(job, &check->operand);
  uint64_t bits = record->results[result][lane];
  Trial trial = {job, check, evaluator, type, bits, decode(type, bits)};
  Point point;
  point.lane = lane;
  long double *flushable[MAX_ARGUMENTS * MAX_LANES];
  unsigned flushables = 0, read = 0;
  bool has_subnormal = false, has_signalling = false, has_special = false;
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    const Operand *operand = &job->inputs.arguments[argument];
    Type seen = seen_as(job, operand);
    for (unsigned each = 0; each < operand->lanes; each++) {
      long double *value = &point.arguments[argument][each];
      *value = decode(seen, record->arguments[argument][each]);
      if (operand->limit || (each != lane && operand->lanes > 1 && !job->reads_other_lanes)) continue;
      read++;
      has_signalling |= is_signalling(operand->type, record->arguments[argument][each]);
      has_special |= !isfinite(*value);
      has_subnormal |= is_subnormal(seen, *value);
      if (is_subnormal(seen, *value) && may_flush(job, seen)) flushable[flushables++] = value;
    }
  }
  Verdict verdict = weigh_at(&trial, &point);
  if (verdict.kind >= KIND_right) return verdict;
  // A signalling NaN need not be supported. By itself, though, it is a NaN like any other.
  if (has_signalling && (read > 1 || job->is_raw)) return (Verdict){.kind = KIND_undefined};
  if (flushables > 0 && is_right_if_flushed(&trial, &point, flushable, flushables)) {
    verdict.kind = KIND_right;
    verdict.is_flushed = true;
  } else if (verdict.kind == KIND_accuracy && has_special) verdict.kind = KIND_special;
  else if (verdict.kind != KIND_zero && has_subnormal) verdict.kind = KIND_subnormal;
  return verdict;
}
