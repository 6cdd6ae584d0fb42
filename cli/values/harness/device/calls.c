#include "calls.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "files.h"
#include "sieve.h"

static const Driver *driver;
static unsigned patience;
static Progress *progress;
// Processes take turns by locking this program's file.
static int turn = -1;
static double busy_seconds;

void prepare_calls(const Driver *own_driver, unsigned seconds, Progress *own_progress) {
  driver = own_driver;
  patience = seconds;
  progress = own_progress;
  if (driver->takes_turns) turn = open("/proc/self/exe", O_RDONLY);
}

static void begin(uint64_t first, uint64_t count) {
  flock(turn, LOCK_EX);
  *progress = (Progress){true, first, count, ""};
  busy_seconds -= seconds_on(CLOCK_MONOTONIC);
  alarm(patience);
}

static void end(const char *error) {
  if (error) {
    strcpy(progress->error, error);
    _exit(DEVICE_FAILED);
  }
  alarm(0);
  busy_seconds += seconds_on(CLOCK_MONOTONIC);
  progress->is_calling = false;
  flock(turn, LOCK_UN);
}

// cli/values/device/kernels.ts names a kernel for what it needs.
static bool reads_constants(const Job *job) { return strstr(job->entry, "constant"); }

static bool has_sweep(const Job *job) { return strstr(job->entry, "swept"); }

static unsigned calls_per_launch(const Job *job) {
  return calls_per_batch(job) * (reads_constants(job) ? 1 : LAUNCH_LANES / BATCH_LANES);
}

static unsigned char *add_slots(Launch *launch, const Operand *operand, unsigned slot) {
  unsigned char *slots = launch->memory + launch->bytes;
  launch->starts[slot] = launch->bytes;
  launch->bytes += (launch->calls * operand->stride + 255) & ~255u;
  return slots;
}

static Batch part_of(const Job *job, Batch batch, unsigned first, unsigned count) {
  for (unsigned each = 0; each < job->inputs.count; each++)
    batch.arguments[each] += first * job->inputs.arguments[each].stride;
  for (unsigned each = 0; each < job->check_count; each++)
    batch.results[each] += first * job->checks[each].operand.stride;
  batch.calls = count;
  return batch;
}

// The indices must rise.
static Batch launch_calls(const Job *job, const uint64_t *calls, unsigned count) {
  static _Alignas(256) unsigned char memory[LAUNCH_BYTES];
  Launch launch = {.memory = memory, .reads_constants = reads_constants(job), .calls = count};
  Batch batch = {.calls = count};
  for (unsigned each = 0; each < job->inputs.count; each++)
    batch.arguments[each] = add_slots(&launch, &job->inputs.arguments[each], each);
  launch.argument_bytes = launch.bytes;
  for (unsigned each = 0; each < job->check_count; each++)
    batch.results[each] = add_slots(&launch, &job->checks[each].operand, FIRST_RESULT + each);
  memset(memory + launch.argument_bytes, UNTOUCHED, launch.bytes - launch.argument_bytes);
  for (unsigned each = 0; each < count; each++) {
    Batch one = part_of(job, batch, each, 1);
    fill_arguments(job, &one, calls[each]);
  }
  begin(calls[0], calls[count - 1] - calls[0] + 1);
  end(driver->launch(job->entry, &launch));
  return batch;
}

static void sift_calls(Sieve *sieve, const uint64_t *calls, unsigned count, bool is_counted_elsewhere) {
  const Job *job = sieve->job;
  const unsigned most = calls_per_launch(job), step = calls_per_batch(job);
  for (unsigned first = 0; first < count; first += most) {
    Batch batch = launch_calls(job, calls + first, count - first < most ? count - first : most);
    for (unsigned done = 0; done < batch.calls; done += step) {
      Batch part = part_of(job, batch, done, batch.calls - done < step ? batch.calls - done : step);
      sift(sieve, &part, calls + first + done, is_counted_elsewhere);
    }
  }
}

static uint64_t chosen[MOST_SUSPECTS > LAUNCH_LANES ? MOST_SUSPECTS : LAUNCH_LANES];

static unsigned choose_range(uint64_t first, uint64_t end, unsigned most) {
  unsigned count = 0;
  for (; count < most && first + count < end; count++) chosen[count] = first + count;
  return count;
}

static int by_value(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Sorted, so that the order in which a device's threads came upon them changes nothing.
static void sift_chosen(Sieve *sieve, unsigned count, bool is_counted_elsewhere) {
  qsort(chosen, count, sizeof chosen[0], by_value);
  sift_calls(sieve, chosen, count, is_counted_elsewhere);
}

// In one launch. More would keep the host busy for hours, so they stay unconfirmed, and the function cannot pass.
enum { MOST_DOUBTS = 1 << 22 };

// The calls that a sweep points at are made again, and their results sifted like any others.
static void sweep_calls(Sieve *sieve, uint64_t first, uint64_t calls) {
  static Swept swept;
  char kernel[sizeof sieve->job->entry + 4];
  snprintf(kernel, sizeof kernel, "%s_all", sieve->job->entry);
  begin(first, calls);
  end(driver->sweep(kernel, (uint32_t)first, (uint32_t)calls, &swept));
  uint64_t cleared = 0, judged = 0, wrong = 0;
  unsigned count = 0;
  for (const Stretch *each = swept.stretches; each < swept.stretches + SWEEP_CALLS / STRETCH_CALLS; each++) {
    cleared += each->cleared;
    judged += each->judged;
    wrong += each->wrong;
    for (unsigned kind = 0; kind < CLASSES; kind++)
      if (each->worst[kind]) chosen[count++] = (uint32_t)~each->worst[kind];
  }
  sift_chosen(sieve, count, true);
  if (swept.listed <= MOST_SUSPECTS) {
    for (unsigned each = 0; each < swept.listed; each++) chosen[each] = swept.suspects[each];
    sift_chosen(sieve, swept.listed, false);
  } else if (sieve->plain > 0 || wrong > MOST_DOUBTS) {
    sieve->judged += judged;
    sieve->unconfirmed += wrong;
  } else {
    // A function that may still pass must have every suspect looked at.
    sweep_calls(sieve, first, calls / 2);
    sweep_calls(sieve, first + calls / 2, calls - calls / 2);
    return;
  }
  sieve->judged += cleared;
}

double run_job(const Job *job, FILE *records) {
  static Sieve sieve;
  sieve = (Sieve){.job = job, .records = records};
  busy_seconds = 0;
  const uint64_t step = has_sweep(job) ? SWEEP_CALLS : calls_per_launch(job), end = job->end_call;
  for (uint64_t first = job->first_call; first < end; first += step) {
    if (has_sweep(job)) sweep_calls(&sieve, first, end - first < step ? end - first : step);
    else sift_calls(&sieve, chosen, choose_range(first, end, (unsigned)step), false);
  }
  close_sieve(&sieve);
  return busy_seconds;
}

void narrow_down(const Job *job, uint64_t first, uint64_t count) {
  const unsigned step = count > calls_per_launch(job) ? calls_per_launch(job) : 1;
  for (uint64_t end = first + count; first < end; first += step)
    launch_calls(job, chosen, choose_range(first, end, step));
}
