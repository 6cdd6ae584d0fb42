// A sweep makes inputs, calls a builtin and screens its results, all on the device, and reports which calls it could
// not clear. cli/values/device/cuda/sweep-source.ts writes a constant `Sweep` for each job, from which the compiler
// makes straight code. Whatever ../verdict.c would not allow must stay a suspect here.
#ifndef SWEEP_H
#define SWEEP_H

#include "../job.h"
#include "estimate.h"
#include "swept.h"

// At most 32 bits of input make at most this many lanes.
enum { SWEEP_LANES = 4 };

typedef struct {
  double arguments[MAX_ARGUMENTS][SWEEP_LANES];
  unsigned lane;
} Point;

typedef struct {
  Job job;
  // For each result, whether its reference is rounded at most once, so that a tie in double is a true one.
  bool is_sharp[MAX_RESULTS];
  double (*evaluate)(int node, const Point *point);
  // The slots lie SWEEP_SLOT_BYTES apart. `scratch` is one in global memory, for a builtin that wants a pointer to
  // there.
  void (*entry)(unsigned char *slots, void *scratch);
} Sweep;

INLINE double value_of(Type type, uint64_t bits) {
  if (type.kind == UNSIGNED) return type.bits == 64 ? (double)bits : (double)(uint32_t)bits;
  if (type.kind == SIGNED)
    return type.bits == 64 ? (double)(int64_t)bits : (double)(int32_t)((bits ^ sign_bit(type)) - sign_bit(type));
  if (type.bits == 64) return with_bits(bits);
  if (type.bits == 32)
    return (union {
             uint32_t bits;
             float value;
           }){(uint32_t)bits}
        .value;
  unsigned field = bits >> 10 & 31, fraction = bits & 1023;
  double size = field == 31 ? (fraction ? NOT_A_NUMBER : INF)
                : field     ? (1024 + fraction) * two_to((int)field - 25)
                            : fraction * 0x1p-24;
  return bits >> 15 ? -size : size;
}

INLINE Type seen_as(const Job *job, const Operand *operand) {
  return (Type){job->is_raw ? UNSIGNED : operand->type.kind, operand->type.bits};
}

// To the nearest value of a floating-point type.
INLINE double narrowed(Type type, double value) {
  int exponent = binade(value) < min_exponent(type) ? min_exponent(type) : binade(value);
  if (!is_finite(value) || type.bits == 64) return value;
  value = estimate_rint(value * two_to(fraction_bits(type) - exponent)) * two_to(exponent - fraction_bits(type));
  return binade(value) > max_exponent(type) ? estimate_copysign(INF, value) : value;
}

// Chosen without an index, which would move the point from registers to memory.
INLINE double lane_of(const Point *point, unsigned argument, unsigned lanes, double lane) {
  double value = point->arguments[argument][0];
  UNROLLED for (unsigned each = 1; each < lanes; each++) value =
      lane == each ? point->arguments[argument][each] : value;
  return value;
}

typedef struct {
  bool is_right, is_undefined;
  double error;
} Glance;

INLINE Glance glance_at_integer(const Check *check, Type type, uint64_t bits, double reference) {
  // The largest 64-bit integer has become a power of two on its way into a double.
  double top = type.kind == SIGNED ? 0x1p63 : 0x1p64;
  uint64_t wanted = reference == top ? low_bits(64 - (type.kind == SIGNED))
                    : reference < 0  ? (uint64_t)(int64_t)estimate_fmax(reference, -0x1p63)
                                     : (uint64_t)estimate_fmin(reference, 0x1.fffffffffffffp63);
  double got = value_of(type, bits);
  if (check->modulus) got -= estimate_trunc(got / check->modulus) * check->modulus;
  bool is_right = type.bits < 64 && got == reference;
  if (!is_right && !check->modulus)
    is_right = reference >= -0x1p63 && reference <= top && bits == (wanted & low_bits(type.bits));
  return (Glance){is_right, false, is_right ? 0 : estimate_fabs(got - reference)};
}

// Estimates are good to a small part of this many ulp.
#define MARGIN 0x1p-10

INLINE Glance glance_at_float(const Sweep *sweep, unsigned result, uint64_t bits, double reference,
                              const Point *point) {
  const Check *check = &sweep->job.checks[result];
  const Type type = check->operand.type;
  const bool is_sharp = sweep->is_sharp[result];
  const double got = value_of(type, bits), wanted = estimate_fabs(reference), beyond = 2 * two_to(max_exponent(type));
  const bool is_negative = bits_of(reference) >> 63, has_sign = (bits >> (type.bits - 1)) == is_negative;
  const bool is_same = got == reference && (has_sign || !check->has_signed_zero);
  if (is_same && (is_sharp || check->bound != 0)) return (Glance){.is_right = true};
  if (check->is_quiet && is_signalling(type, bits)) return (Glance){false, false, INF};
  if (got != got || !is_finite(reference)) {
    bool is_right = is_same || (got != got && reference != reference);
    return (Glance){is_right || check->bound < 0, false, is_right ? 0 : INF};
  }
  const bool is_away = check->rounding == (is_negative ? DOWNWARD : UPWARD);
  if (wanted >= beyond && has_sign) {
    bool is_cut = check->rounding != TO_NEAREST && !is_away;
    if (estimate_fabs(got) == (is_cut ? beyond - two_to(max_exponent(type) - fraction_bits(type)) : INF))
      return (Glance){.is_right = true};
  }

  // Beside a power of two, the smaller gap counts.
  int exponent = binade(is_sharp && check->bound == 0 ? wanted : wanted * (1 - 0x1p-36));
  exponent = exponent < min_exponent(type)   ? min_exponent(type)
             : exponent > max_exponent(type) ? max_exponent(type)
                                             : exponent;
  double excess = limited(got, beyond) - reference;
  double error = estimate_fabs(excess) * two_to(fraction_bits(type) / 2 - exponent / 2) *
                 two_to((fraction_bits(type) + 1) / 2 - (exponent - exponent / 2));
  if (check->tolerance != NO_NODE)
    error = estimate_fmin(error, estimate_fabs(excess) / sweep->evaluate(check->tolerance, point));
  if (check->bounded != NO_NODE && sweep->evaluate(check->bounded, point) == 0) error = 0;
  bool is_right;
  if (check->bound < 0) is_right = true;
  else if (check->bound > 0)
    is_right = error <= check->bound - MARGIN && (check->tolerance != NO_NODE || reference != 0) &&
               !(check->prescribed != NO_NODE && (reference == 0 || sweep->evaluate(check->prescribed, point) != 0));
  else if (!has_sign && check->has_signed_zero) is_right = false;
  else if (check->rounding != TO_NEAREST) {
    // A tiny reference is lost in the difference. Below the reference's binade, the gaps are smaller.
    bool is_next = error < 1 || (error == 1 && wanted > 0 && wanted < two_to(min_exponent(type) - fraction_bits(type)));
    is_right = is_sharp && is_next && wanted < beyond && (excess > 0) == (is_away != is_negative) &&
               (exponent == min_exponent(type) || binade(got) >= exponent);
  } else is_right = is_sharp ? error < 0.5 || (error == 0.5 && bits % 2 == 0) : error < 0.5 - MARGIN;
  if (is_right)
    return (Glance){true, false, check->bound == 0 || (got == 0 && may_flush(&sweep->job, type)) ? 0 : error};
  bool is_flushed =
      may_flush(&sweep->job, type) && got == 0 && wanted > 0 && wanted < two_to(min_exponent(type)) * (1 - 0x1p-36);
  return (Glance){is_flushed, false, is_flushed ? 0 : error};
}

INLINE Glance glance_with(const Sweep *sweep, unsigned result, uint64_t bits, int node, const Point *point) {
  const Check *check = &sweep->job.checks[result];
  Type type = seen_as(&sweep->job, &check->operand);
  double reference = sweep->evaluate(node, point);
  return type.kind == FLOATING ? glance_at_float(sweep, result, bits, reference, point)
                               : glance_at_integer(check, type, bits, reference);
}

INLINE Glance glance_at(const Sweep *sweep, unsigned result, uint64_t bits, const Point *point) {
  const Check *check = &sweep->job.checks[result];
  if (check->defined != NO_NODE && sweep->evaluate(check->defined, point) == 0) return (Glance){true, true, 0};
  Glance first = glance_with(sweep, result, bits, check->reference, point);
  if (first.is_right || check->alternative == NO_NODE) return first;
  Glance second = glance_with(sweep, result, bits, check->alternative, point);
  return second.is_right ? second : first;
}

// Of one call.
typedef struct {
  unsigned judged, wrong;
  // The largest of the wrong lanes, or else of all.
  double error;
} Screened;

typedef unsigned char Slots[SLOTS][SWEEP_SLOT_BYTES];

// `excuses_nan` says that a signalling argument lets any lane be NaN.
INLINE Screened screen_results(const Sweep *sweep, const Slots slots, Point point, bool excuses_nan) {
  Screened screened = {0};
  UNROLLED for (unsigned result = 0; result < sweep->job.check_count; result++) {
    const Operand *operand = &sweep->job.checks[result].operand;
    if (is_overwritten(operand, slots[FIRST_RESULT + result])) screened.wrong++, screened.error = INF;
    UNROLLED for (unsigned lane = 0; lane < operand->lanes; lane++) {
      point.lane = lane;
      const uint64_t bits = read_lane(operand, slots[FIRST_RESULT + result], 0, lane);
      Glance seen = glance_at(sweep, result, bits, &point);
      if (!seen.is_right && excuses_nan && (bits & ~sign_bit(operand->type)) > infinity_bits(operand->type))
        seen = (Glance){true, true, 0};
      screened.judged += !seen.is_undefined;
      if (!seen.is_right && !screened.wrong++) screened.error = seen.error;
      else if ((!seen.is_right || !screened.wrong) && !(seen.error <= screened.error)) screened.error = seen.error;
    }
  }
  return screened;
}

// Gives whether there was a subnormal to flush.
INLINE bool flush_arguments(const Job *job, Point *point, bool keeps_sign) {
  bool has_subnormal = false;
  UNROLLED for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    const Operand *operand = &job->inputs.arguments[argument];
    UNROLLED for (unsigned lane = 0; lane < operand->lanes; lane++) {
      double *value = &point->arguments[argument][lane];
      if (job->is_raw || !may_flush(job, operand->type)) continue;
      if (*value == 0 || !(estimate_fabs(*value) < two_to(min_exponent(operand->type)))) continue;
      *value = estimate_copysign(0, keeps_sign || (job->flush_keeps_sign && *value < 0) ? *value : -*value);
      has_subnormal = true;
    }
  }
  return has_subnormal;
}

INLINE Screened screen_call(const Sweep *sweep, uint32_t call, void *scratch) {
  const Job *job = &sweep->job;
  _Alignas(32) Slots slots;
  Point point = {0};
  // As in ../inputs.c.
  unsigned shift = 0;
  bool has_signalling = false;
  UNROLLED for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    const Operand *operand = &job->inputs.arguments[argument];
    UNROLLED for (unsigned lane = 0; lane < operand->lanes; lane++) {
      uint64_t bits = operand->limit ? call % operand->limit : call >> shift & low_bits(operand->type.bits);
      if (!operand->limit) shift += operand->type.bits;
      write_lane(operand, slots[argument], 0, lane, bits);
      point.arguments[argument][lane] = value_of(seen_as(job, operand), bits);
      has_signalling |= is_signalling(operand->type, bits);
    }
  }
  UNROLLED for (unsigned result = 0; result < job->check_count; result++)
      __builtin_memset(slots[FIRST_RESULT + result], UNTOUCHED, SWEEP_SLOT_BYTES);
  sweep->entry(slots[0], scratch);

  const Operand *second = &job->inputs.arguments[1];
  const bool is_of_two = job->inputs.count == 2 && !second->limit && !job->inputs.arguments[0].limit && !job->is_raw;
  const bool excuses_nan =
      has_signalling && is_of_two && job->check_count == 1 && job->checks[0].operand.type.kind == FLOATING;
  Screened screened = screen_results(sweep, slots, point, excuses_nan);
  UNROLLED for (int keeps_sign = 0; keeps_sign < 2; keeps_sign++) {
    Point flushed = point;
    if (screened.wrong && flush_arguments(job, &flushed, keeps_sign) &&
        !screen_results(sweep, slots, flushed, false).wrong)
      return (Screened){screened.judged, 0, 0};
  }
  return screened;
}

INLINE void note_worst(Stretch *stretch, unsigned kind, double error, uint32_t call) {
  uint64_t key = (uint64_t)(union {
                   float value;
                   uint32_t bits;
                 }){(float)error}
                         .bits
                     << 32 |
                 ~call;
  if (key > *(volatile uint64_t *)&stretch->worst[kind])
    __atomic_fetch_max(&stretch->worst[kind], key, __ATOMIC_RELAXED);
}

// Neighbouring threads take neighbouring inputs, and so mostly the same branches.
INLINE void sweep_thread(const Sweep *sweep, Swept *swept, unsigned char *scratch, uint32_t first, uint32_t calls,
                         uint32_t group, uint32_t thread) {
  const uint32_t start = group * GROUP_SIZE * THREAD_CALLS;
  const uint32_t end = calls - start < GROUP_SIZE * THREAD_CALLS ? calls : start + GROUP_SIZE * THREAD_CALLS;
  Stretch *stretch = &swept->stretches[start / STRETCH_CALLS];
  uint32_t cleared = 0, judged = 0, wrong = 0, worst_call = 0;
  double worst = 0;
  bool is_full = false;
  scratch += (group * GROUP_SIZE + thread) * SWEEP_SLOT_BYTES;
  _Pragma("clang loop unroll(disable)") for (uint32_t index = start + thread; index < end; index += GROUP_SIZE) {
    const uint32_t call = first + index;
    Screened screened = screen_call(sweep, call, scratch);
    if (!screened.wrong) {
      cleared += screened.judged;
      if (screened.error > worst) worst = screened.error, worst_call = call;
      continue;
    }
    judged += screened.judged;
    wrong += screened.wrong;
    note_worst(stretch,
               screened.error == 0    ? NO_ERROR
               : screened.error < INF ? FINITE_ERROR
                                      : INFINITE_ERROR,
               screened.error, call);
    if (is_full || (is_full = *(volatile uint32_t *)&swept->listed > MOST_SUSPECTS)) continue;
    uint32_t place = __atomic_fetch_add(&swept->listed, 1, __ATOMIC_RELAXED);
    if (place < MOST_SUSPECTS) swept->suspects[place] = call;
  }
  if (worst > 0) note_worst(stretch, CLEARED, worst, worst_call);
  __atomic_fetch_add(&stretch->cleared, cleared, __ATOMIC_RELAXED);
  if (!wrong) return;
  __atomic_fetch_add(&stretch->judged, judged, __ATOMIC_RELAXED);
  __atomic_fetch_add(&stretch->wrong, wrong, __ATOMIC_RELAXED);
}

#endif
