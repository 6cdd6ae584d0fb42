// Runs builtins on a device. It needs the C library and the device's driver, and nothing else.
//
//   run RESULTS [DEVICE]                            runs the kit in whose folder the program lies
//   run RESULTS DEVICE DRIVER LIBRARY CODE JOBS...  runs the units that are named, in one process
//
// A unit is some code, and the jobs that call it. Only a driver that links the library by itself reads LIBRARY.
// A kit has a file named `kit` with the driver's name and the number of units, and then the first lines of the results.
// Its units are 0.code and 0.jobs, and so on, and a driver that links the library by itself gets the file `library`.
// cli/values/device/results-file.ts explains the results.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "calls.h"
#include "files.h"

// The driver's compiler is what takes the time, so several processes share the units. Each holds some of the device's
// memory.
enum { MOST_WORKERS = 8 };

// It outlives its process, so that another can go on where that one died.
typedef struct {
  pid_t process;
  bool has_started, has_unit, is_loading, is_building;
  unsigned unit, job;
  Progress progress;
  // The job has failed, last with this signal, and its calls are being narrowed down.
  bool has_failed;
  int signal;
} Worker;

static struct {
  _Atomic unsigned next_unit;
  _Atomic bool is_open;
  // As `keeps` of driver.h gives it.
  unsigned kept_widths;
  _Atomic uint64_t busy_microseconds;
  char device[TEXT_BYTES];
  Worker workers[MOST_WORKERS];
} *shared;

static const Driver *driver;
static const char *wanted_device, *results_path, *library = "library";
// Outside a kit, the paths of each unit's code and jobs.
static char **named;
static unsigned patience;
static unsigned unit_count;
static int results;

// In one piece, so that workers do not cut into each other's.
static void append(const char *text) {
  errno = ENOSPC;
  if (write(results, text, strlen(text)) != (ssize_t)strlen(text)) give_up(results_path, strerror(errno));
}

#define APPEND(...)                           \
  do {                                        \
    char line[2 * TEXT_BYTES];                \
    snprintf(line, sizeof line, __VA_ARGS__); \
    append(line);                             \
  } while (false)

static void refuse_unit(Worker *worker, const char *reason) {
  APPEND("refused %u %s\n", worker->unit, reason);
  worker->has_unit = worker->is_loading = false;
}

static void fail_job(Worker *worker, uint64_t call, const char *error) {
  APPEND("job %u %u\n! %" PRIx64 " %x %s\n= 0 0\nbusy 0\n", worker->unit, worker->job, call, worker->signal, error);
  worker->job++;
  worker->has_failed = false;
}

static bool build_kernel(Worker *worker, const Job *job) {
  const char *why;
  worker->is_building = true;
  worker->progress.first = job->first_call;
  alarm(patience);
  Building building = driver->build(job->entry, &why);
  alarm(0);
  worker->is_building = false;
  if (building == BUILT) return true;
  APPEND("%s %u %u %s\n", building == UNLINKED ? "unlinked" : "unsupported", worker->unit, worker->job++, why);
  return false;
}

static void take_job(Worker *worker, const Job *job) {
  // A failed job's kernel has been built once, and its progress must stay as the failure left it.
  const char *why;
  if (driver->build && worker->has_failed) driver->build(job->entry, &why);
  else if (driver->build && !build_kernel(worker, job)) return;
  if (worker->has_failed) {
    Progress failed = worker->progress;
    narrow_down(job, failed.first, failed.count);
    fail_job(worker, failed.first, failed.error);
    return;
  }
  char *text;
  size_t bytes;
  FILE *records = open_memstream(&text, &bytes);
  fprintf(records, "job %u %u\n", worker->unit, worker->job);
  double seconds = run_job(job, records);
  shared->busy_microseconds += (uint64_t)(seconds * 1e6);
  fprintf(records, "busy %.6f\n", seconds);
  if (fclose(records)) give_up("cannot keep the results", strerror(errno));
  append(text);
  free(text);
  worker->job++;
}

static void take_unit(Worker *worker) {
  FILE *jobs = open_file(named ? named[2 * worker->unit + 1] : problem("%u.jobs", worker->unit));
  size_t bytes;
  char *code = rest_of(open_file(named ? named[2 * worker->unit] : problem("%u.code", worker->unit)), &bytes);
  Job job;
  for (unsigned index = 0, first = worker->job; worker->has_unit && read_job(jobs, &job); index++) {
    if (job.follows_device) job.flushable &= ~shared->kept_widths;
    worker->is_loading = index == first;
    const char *refusal = worker->is_loading ? driver->load(code, bytes) : NULL;
    worker->is_loading = false;
    if (refusal) refuse_unit(worker, refusal);
    else if (index >= first) take_job(worker, &job);
    free(job.nodes);
  }
  worker->has_unit = false;
  free(code);
  fclose(jobs);
}

static _Noreturn void work(Worker *worker) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  char description[TEXT_BYTES];
  if (driver->supply) {
    driver->supply(library);
    alarm(patience);
  }
  driver->open(choose_device(driver, wanted_device, description));
  alarm(0);
  if (!shared->is_open) {
    strcpy(shared->device, description);
    shared->kept_widths = driver->keeps();
  }
  shared->is_open = true;
  die_of_faults();
  worker->has_started = true;
  prepare_calls(driver, patience, &worker->progress);
  for (;;) {
    if (!worker->has_unit) {
      if ((worker->unit = shared->next_unit++) >= unit_count) _exit(0);
      worker->job = 0;
      worker->has_unit = true;
      if (!named) fprintf(stderr, "unit %u of %u\n", worker->unit + 1, unit_count);
    }
    take_unit(worker);
  }
}

static void start(Worker *worker) {
  pid_t process = fork();
  if (process < 0) give_up("cannot start a process", strerror(errno));
  if (process == 0) work(worker);
  worker->process = process;
}

// Ends the program if the driver has no device even without the library under test, which is then not to blame.
static void require_device(void) {
  pid_t process = fork();
  if (process == 0) {
    alarm(patience);
    driver->open(choose_device(driver, wanted_device, shared->device));
    _exit(0);
  }
  int status;
  if (process < 0 || waitpid(process, &status, 0) < 0) give_up("cannot start a process", strerror(errno));
  if (WIFSIGNALED(status)) give_up("the driver failed", strsignal(WTERMSIG(status)));
  if (status != 0) exit(GAVE_UP);
}

static void recover(Worker *worker, int status) {
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  Progress *progress = &worker->progress;
  // These are the system's doing, and must not be remembered as the builtin's.
  if (signal == SIGKILL || signal == SIGTERM) give_up("a test was stopped", strsignal(signal));
  if (driver->supply && !shared->is_open) {
    require_device();
    if (signal == SIGALRM) APPEND("unloadable it did not finish in %u s\n", patience);
    else if (signal) APPEND("unloadable it crashed (%s)\n", strsignal(signal));
    else append("unloadable it has no device with this library\n");
    return;
  }
  // The device may have no room for another worker, and those that it has then do all the work.
  if (shared->is_open && worker != shared->workers && !worker->has_started) return;
  if (!signal && WEXITSTATUS(status) == GAVE_UP) exit(GAVE_UP);
  const char *how = signal ? strsignal(signal) : "it ended the program";
  if (worker->is_loading) refuse_unit(worker, problem("the driver's compiler crashed (%s)", how));
  else if (worker->is_building) {
    worker->is_building = false;
    worker->signal = signal;
    fail_job(worker, progress->first, "");
  } else if (!progress->is_calling) give_up("the driver failed", how);
  else {
    progress->is_calling = false;
    worker->has_failed = true;
    worker->signal = signal;
    if (progress->count == 1) fail_job(worker, progress->first, progress->error);
  }
  start(worker);
}

static void run_units(void) {
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) give_up("cannot share memory", strerror(errno));
  cpu_set_t cores;
  unsigned count = named || sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
  if (count > MOST_WORKERS) count = MOST_WORKERS;
  // One goes ahead, so that a missing device is reported once.
  start(shared->workers);
  for (siginfo_t ended = {0}; !shared->is_open && !ended.si_pid; usleep(2000))
    waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
  for (unsigned each = 1; shared->is_open && each < count && each < unit_count; each++) start(&shared->workers[each]);
  int status;
  for (pid_t process; (process = wait(&status)) > 0;)
    for (Worker *worker = shared->workers; worker < shared->workers + count; worker++)
      if (worker->process == process && status != 0) recover(worker, status);
}

static void open_kit(void) {
  char name[16];
  append(enter_kit(name, &unit_count));
  driver = driver_named(name);
}

int main(int count, char **words) {
  const bool is_kit = count == 2 || count == 3;
  if (!(is_kit || (count >= 7 && count % 2)) || *words[1] == '-') give_up("usage", "run RESULTS [DEVICE]");
  results_path = words[1];
  wanted_device = count > 2 ? words[2] : "";
  results = open(results_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
  if (results < 0) give_up(results_path, strerror(errno));
  if (is_kit) open_kit();
  else {
    driver = driver_named(words[3]);
    library = words[4];
    named = words + 5;
    unit_count = (unsigned)(count - 5) / 2;
  }
  patience = patience_of(driver);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  run_units();
  APPEND("end %u %s\n", shared->kept_widths, shared->device);
  if (is_kit)
    fprintf(stderr, "%s was busy for %.1f s\nJudge the results with: clcforge test LIBRARY --results %s\n",
            shared->device, (double)shared->busy_microseconds / 1e6, results_path);
  return 0;
}
