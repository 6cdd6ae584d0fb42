#include "tally.h"

#include <inttypes.h>
#include <stddef.h>

void clear_tally(Tally *tally) {
  memset(tally, 0, offsetof(Tally, faults));
  tally->is_counting = true;
}

Fault *fault_of(Tally *tally, unsigned traits, unsigned result, Kind kind) {
  Fault *fault = tally->faults;
  for (; fault < tally->faults + tally->fault_count; fault++)
    if (fault->traits == traits && fault->result == result && fault->kind == kind) return fault;
  tally->fault_count++;
  *fault = (Fault){.traits = traits, .result = result, .kind = kind};
  return fault;
}

// Places rise with the value, and NaN has the last.
static unsigned place_of(double value) {
  if (isnan(value)) return PLACES - 1;
  if (isinf(value)) return value < 0 ? 0 : PLACES - 2;
  if (value == 0) return BUCKETS / 2 + (signbit(value) ? 1 : 2);
  return bucket_of(value) + (value < 0 ? 1 : 3);
}

void count_fault(const Tally *tally, Fault *fault, const Job *job, const Batch *batch, unsigned call, unsigned lane) {
  fault->count += tally->is_counting;
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    double value = argument_for(job, batch, argument, call, lane);
    __auto_type place = &fault->places[argument][place_of(value)];
    if (!place->is_set || value < place->low) place->low = value;
    if (!place->is_set || value > place->high) place->high = value;
    place->is_set = true;
  }
}

void note_run(Tally *tally, Run run) {
  Run *last = tally->run_count ? &tally->runs[tally->run_count - 1] : NULL;
  if (last && last->first + last->count == run.first && last->arithmetics == run.arithmetics) last->count += run.count;
  else if (tally->run_count < MOST_RUNS) tally->runs[tally->run_count++] = run;
  else tally->lacks_runs = true;
}

// JSON has no infinity, but a number too large to hold is read as one. NaN becomes null.
static void print_number(const char *before, double value, int digits) {
  if (isfinite(value)) printf("%s%.*g", before, digits, value);
  else printf("%s%s", before, isnan(value) ? "null" : value < 0 ? "-1e999" : "1e999");
}

// Without its closing brace.
static void print_judged(const Job *job, const Judged *judged) {
#define AS_NAME(name) #name,
  static const char *const kinds[] = {KINDS(AS_NAME)};
  const Verdict *verdict = &judged->verdict;
  const Check *check = &job->checks[judged->result];
  printf("{\"kind\":\"%s\",\"traits\":%u,\"result\":%u,\"lane\":%u,\"arguments\":[", kinds[verdict->kind],
         judged->traits, judged->result, judged->lane);
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    for (unsigned lane = 0; lane < job->inputs.arguments[argument].lanes; lane++)
      printf("%s\"0x%" PRIx64 "\"", lane ? "," : argument ? ",[" : "[", judged->record.arguments[argument][lane]);
    printf("]");
  }
  printf("],\"got\":\"0x%" PRIx64 "\",\"wanted\":\"0x%" PRIx64 "\",\"flushed\":%s,\"signal\":%d",
         judged->record.results[judged->result][judged->lane],
         encode(seen_as(job, &check->operand), verdict->reference, check->rounding),
         verdict->is_flushed ? "true" : "false", judged->signal);
  print_number(",\"error\":", isnan(verdict->error) ? INFINITY : verdict->error, 9);
  print_number(",\"bound\":", judged->bound, 9);
}

static void print_list(const Job *job, const char *name, const Judged *list, unsigned count) {
  printf(",\"%s\":[", name);
  for (unsigned each = 0; each < count; each++) {
    if (each) printf(",");
    print_judged(job, &list[each]);
    printf("}");
  }
  printf("]");
}

static void print_fault(const Job *job, const Fault *fault) {
  print_judged(job, &fault->worst);
  printf(",\"count\":%" PRIu64 ",\"places\":[", fault->count);
  for (unsigned argument = 0; argument < job->inputs.count; argument++) {
    printf(argument ? ",[" : "[");
    for (unsigned place = 0, printed = 0; place < PLACES; place++) {
      if (!fault->places[argument][place].is_set) continue;
      printf("%s[%u", printed++ ? "," : "", place);
      print_number(",", fault->places[argument][place].low, 9);
      print_number(",", fault->places[argument][place].high, 9);
      printf("]");
    }
    printf("]");
  }
  printf("]}");
}

// In hex, seven bits to a byte with the lowest first. The top bit of a byte says that more follow.
static void print_varint(uint64_t number) {
  static const char digits[] = "0123456789abcdef";
  do {
    unsigned byte = (number & 127) | (number > 127 ? 128 : 0);
    putchar_unlocked(digits[byte >> 4]);
    putchar_unlocked(digits[byte & 15]);
  } while (number >>= 7);
}

// cli/values/wrong-lanes.ts explains the numbers.
static void print_runs(const Tally *tally) {
  printf(",\"lacksRuns\":%s,\"runs\":[\"", tally->lacks_runs ? "true" : "false");
  uint64_t end = 0;
  for (const Run *run = tally->runs; run < tally->runs + tally->run_count; run++) {
    print_varint(run->first >= end ? 2 * (run->first - end) : 2 * (end - run->first) - 1);
    print_varint(run->count);
    print_varint(run->arithmetics);
    end = run->first + run->count;
  }
  printf("\"]");
}

void print_tally(const Job *job, const Tally *tally) {
  printf("{\"judged\":%" PRIu64 ",\"wrong\":%" PRIu64, tally->judged, tally->wrong);
  print_list(job, "worst", &tally->worst, tally->worst.is_set);
  print_list(job, "flushed", &tally->flushed, tally->flushed.is_set);
  print_list(job, "lanes", tally->lanes, tally->lane_count);
  printf(",\"faults\":[");
  for (unsigned each = 0, printed = 0; each < tally->fault_count; each++) {
    if (!tally->faults[each].worst.is_set) continue;
    if (printed++) printf(",");
    print_fault(job, &tally->faults[each]);
  }
  printf("],\"series\":[");
  for (unsigned bucket = 0, printed = 0; bucket < BUCKETS; bucket++) {
    if (tally->series[bucket].error == 0) continue;
    printf("%s[%u", printed++ ? "," : "", bucket);
    print_number(",", tally->series[bucket].input, job->inputs.ranges[plotted_argument(job)].is_set ? 9 : 4);
    print_number(",", tally->series[bucket].error, 4);
    printf("]");
  }
  printf("]");
  print_runs(tally);
  printf("}\n");
}
