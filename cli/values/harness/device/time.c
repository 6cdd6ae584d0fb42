// Times the kernels of a kit that `clcforge bench` has written. It needs the C library and the device's driver.
//
//   run RESULTS [DEVICE]
//
// A kit holds one library or two, which are its sides 0 and 1. For each unit and side it has the files SIDE-UNIT.code
// and SIDE-UNIT.kernels, which lists the kernels' names. A driver that links the library by itself gets SIDE.library.
// cli/values/timing/times-file.ts explains the results.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"
#include "files.h"

// Every kernel is timed in each round, so that a slow spell of the machine does not fall on one kernel or one side.
enum { ROUNDS = 5, ROUNDS_IF_LINKED_BY_DRIVER = 3, LAUNCHES = 3, MOST_THREADS = 1 << 30, MOST_KERNELS = 1 << 20 };

// It outlives the process that makes the launches, so that another can go on where that one died.
static struct {
  unsigned step, kernel;
  bool is_timing;
  char device[TEXT_BYTES];
  // For each kernel of a round: the threads that keep the device busy for long enough, or NONE after a failure.
  unsigned place;
  uint32_t threads[MOST_KERNELS];
} *shared;

static const uint32_t NONE = UINT32_MAX;

static const Driver *driver;
static unsigned units, sides, patience;
static FILE *results;

typedef struct {
  unsigned round, side, unit;
} Step;

// The sides take turns unit by unit, unless another library needs another process.
static Step step_at(unsigned index) {
  const unsigned round = index / (units * sides), within = index % (units * sides);
  const unsigned turn = driver->supply ? within / units : within % sides;
  return (Step){round, turn, driver->supply ? within % units : within / sides};
}

static unsigned step_count(void) { return (driver->supply ? ROUNDS_IF_LINKED_BY_DRIVER : ROUNDS) * units * sides; }

static void fail_kernel(const char *why) {
  const Step step = step_at(shared->step);
  fprintf(results, "failed %u %u %u %s\n", step.side, step.unit, shared->kernel, why);
  shared->threads[shared->place] = NONE;
}

// An error may have spoilt the driver's state, and so ends the process.
static double seconds_of(const char *kernel, uint32_t threads) {
  // On the host, the time that other programs take is left out.
  const clockid_t clock = driver == &host_driver ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
  alarm(patience);
  const double start = seconds_on(clock);
  const char *error = driver->spin(kernel, threads);
  const double seconds = seconds_on(clock) - start;
  if (!error) return seconds;
  fail_kernel(error);
  _exit(1);
}

static double best_seconds(const char *kernel, uint32_t threads) {
  double best = seconds_of(kernel, threads);
  for (unsigned launch = 1; launch < LAUNCHES; launch++) {
    double seconds = seconds_of(kernel, threads);
    if (seconds < best) best = seconds;
  }
  return best;
}

// A launch must take far longer than `least`, the time of one group. Mesa 22.3 compiles the kernel again at each
// launch.
static uint32_t threads_enough(const char *kernel, double least) {
  const double shortest = driver == &host_driver ? 0.001 : driver == &cuda_driver ? 0.004 : 0.02;
  const double enough = shortest + 3 * least;
  uint32_t threads = 2 * GROUP_SIZE;
  while (threads < MOST_THREADS) {
    // One launch may be long by chance, so it takes several to show that the threads are enough.
    const double more = seconds_of(kernel, threads) - least;
    if (more >= enough && best_seconds(kernel, threads) - least >= enough) break;
    threads *= more < enough / 16 && threads < MOST_THREADS / 4 ? 4 : 2;
  }
  return threads;
}

static void time_kernel(Step step, const char *kernel) {
  const char *why;
  alarm(patience);
  if (driver->build && driver->build(kernel, &why) != BUILT) {
    fail_kernel(why);
    return;
  }
  // The first launch may compile the kernel.
  seconds_of(kernel, GROUP_SIZE);
  uint32_t *threads = &shared->threads[shared->place];
  const double least = best_seconds(kernel, GROUP_SIZE);
  if (!*threads) *threads = threads_enough(kernel, least);
  const double best = best_seconds(kernel, *threads);
  // If a slow spell has fallen on the single group, nothing can be taken off.
  const double each = best > 2 * least ? (best - least) / (*threads - GROUP_SIZE) : best / *threads;
  fprintf(results, "time %u %u %u %.6e\n", step.side, step.unit, shared->kernel, each);
}

static void take_step(Step step) {
  size_t bytes;
  FILE *kernels = open_file(problem("%u-%u.kernels", step.side, step.unit));
  char *code = rest_of(open_file(problem("%u-%u.code", step.side, step.unit)), &bytes), name[64];
  const char *refusal = NULL;
  bool is_loaded = false;
  for (unsigned index = 0; fscanf(kernels, "%63s", name) == 1; index++) {
    if (index < shared->kernel) continue;
    if (shared->threads[shared->place] != NONE) {
      shared->is_timing = true;
      if (!is_loaded) refusal = driver->load(code, bytes);
      is_loaded = true;
      if (refusal) fail_kernel(refusal);
      else time_kernel(step, name);
      alarm(0);
      shared->is_timing = false;
    }
    shared->kernel++;
    if (++shared->place == MOST_KERNELS) give_up("the kit is too large", "make it again with --filter");
  }
  fclose(kernels);
  free(code);
}

static _Noreturn void work(const char *wanted_device) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const unsigned side = step_at(shared->step).side;
  if (driver->supply) driver->supply(problem("%u.library", side));
  alarm(patience);
  driver->open(choose_device(driver, wanted_device, shared->device));
  alarm(0);
  die_of_faults();
  while (shared->step < step_count() && (!driver->supply || step_at(shared->step).side == side)) {
    take_step(step_at(shared->step));
    shared->kernel = 0;
    if (++shared->step % (units * sides) == 0) shared->place = 0;
  }
  _exit(0);
}

static void recover(int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (!signal && WEXITSTATUS(status) >= GAVE_UP) exit(GAVE_UP);
  if (signal == SIGKILL || signal == SIGTERM || !shared->is_timing)
    give_up("the driver failed", signal ? strsignal(signal) : "it ended the program");
  if (shared->threads[shared->place] != NONE) fail_kernel(signal == SIGALRM ? "it did not return" : strsignal(signal));
  shared->is_timing = false;
}

int main(int count, char **words) {
  if (count < 2 || count > 3 || *words[1] == '-') give_up("usage", "run RESULTS [DEVICE]");
  if (!(results = fopen(words[1], "w"))) give_up(words[1], strerror(errno));
  setvbuf(results, NULL, _IOLBF, 0);
  char name[16];
  fputs(enter_kit(name, &units), results);
  fflush(results);
  driver = driver_named(name);
  patience = patience_of(driver);
  sides = access("1-0.code", F_OK) == 0 ? 2 : 1;
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) give_up("cannot share memory", strerror(errno));
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  while (shared->step < step_count()) {
    const pid_t process = fork();
    if (process == 0) work(count > 2 ? words[2] : "");
    int status;
    if (process < 0 || waitpid(process, &status, 0) < 0) give_up("cannot start a process", strerror(errno));
    if (status != 0) recover(status);
  }
  fprintf(results, "end %s\n", shared->device);
  if (fclose(results)) give_up(words[1], strerror(errno));
  fprintf(stderr, "Read the times with: clcforge bench --results %s\n", words[1]);
  return 0;
}
