// Holds the device's screen against MPFR, on this machine. For each job it plants results at and around the right ones,
// and prints how many the screen cleared though they are wrong, and how many right ones it doubted, of how many inputs.
#include <inttypes.h>
#include <stdlib.h>

#include "exact.h"
#include "number.h"
#include "swept.h"

// From the test: whether the screen doubts a call. It gets its results from `planted`.
extern unsigned (*const doubts[])(uint32_t call);

static Job job;
static Record record;

void planted(unsigned char *slots) {
  for (unsigned each = 0; each < job.check_count; each++)
    for (unsigned lane = 0; lane < job.checks[each].operand.lanes; lane++)
      write_lane(&job.checks[each].operand, slots + (FIRST_RESULT + each) * SWEEP_SLOT_BYTES, 0, lane,
                 record.results[each][lane]);
}

static uint32_t choose_call(uint64_t sample) {
  uint32_t call = 0;
  for (unsigned each = 0, shift = 0; each < job.inputs.count; each++) {
    const Operand *operand = &job.inputs.arguments[each];
    for (unsigned lane = 0; lane < operand->lanes && !operand->limit; lane++, shift += operand->type.bits)
      call |= (uint32_t)(record.arguments[each][lane] = input_at(&job.inputs, sample, each, lane)) << shift;
  }
  return call;
}

int main(int count, char **words) {
  FILE *jobs = fopen(words[count - 1], "r");
  for (unsigned index = 0; read_job(jobs, &job); index++) {
    unsigned missed = 0, doubted = 0;
    job.precision = 128;
    for (uint64_t sample = 0; sample < job.inputs.calls; sample++) {
      const uint32_t call = choose_call(sample);
      for (unsigned each = 0; each < job.check_count; each++)
        for (unsigned lane = 0; lane < job.checks[each].operand.lanes; lane++)
          record.results[each][lane] =
              encode(seen_as(&job, &job.checks[each].operand),
                     weigh(&job, each, lane, &record, exact_evaluator).reference, job.checks[each].rounding);
      doubted += doubts[index](call) != 0;
      const unsigned result = sample % job.check_count;
      const Check *check = &job.checks[result];
      const Type type = check->operand.type;
      const uint64_t right = record.results[result][0],
                     bound = check->bound > 0 && check->bound < 1e6 ? (uint64_t)check->bound : 1;
      const uint64_t others[] = {
          right + bound,  right - bound,       right + bound + 1,       right - bound - 1, right ^ sign_bit(type), 0,
          sign_bit(type), infinity_bits(type), infinity_bits(type) - 1, UINT64_MAX};
      for (unsigned each = 0; each < sizeof others / sizeof others[0]; each++) {
        record.results[result][0] = others[each] & low_bits(type.bits);
        if (record.results[result][0] == right || doubts[index](call) ||
            weigh(&job, result, 0, &record, exact_evaluator).kind >= KIND_right)
          continue;
        if (!missed++)
          fprintf(stderr, "%s: call %" PRIx32 " may not give %" PRIx64 "\n", job.entry, call,
                  record.results[result][0]);
      }
    }
    printf("%u %u %" PRIu64 "\n", missed, doubted, job.inputs.calls);
  }
  return 0;
}
