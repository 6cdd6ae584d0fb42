// The harness. Both commands print one tally for each job.
//
//   harness test JOBS LIBRARY   makes each job's inputs, calls the shared library's builtins and judges the results.
//   harness judge JOBS RECORDS  judges calls that a device made. device/sieve.h explains the records.
#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "call.h"

// What outlives the process that makes the calls.
typedef struct {
  Position position;
  Tally tally;
} Shared;

static Shared *shared;

// A pass of one call, with its arguments and no results.
static Pass *lone_call(const Job *job, uint64_t call, unsigned traits) {
  static Pass pass;
  pass.job = job_for(job, job->arithmetics);
  pass.batch = batch_for(0);
  pass.batch.calls = 1;
  pass.traits = traits;
  pass.arithmetics = job->arithmetics;
  fill_arguments(job, &pass.batch, call);
  return &pass;
}

// Nothing is known of the calls after the one that ended a job, so none of them counts as right.
static void note_end(const Job *job, uint64_t call) {
  if (call >= job->end_call) return;
  uint64_t first = lane_number(job, call, 0, 0);
  note_run(&shared->tally, (Run){first, lane_number(job, job->end_call, 0, 0) - first, job->arithmetics});
}

static void note_fatal(const Job *job, uint64_t call, unsigned traits, Kind kind, int signal) {
  note_mishap(lone_call(job, call, traits), 0, kind, signal, &shared->tally);
  shared->tally.wrong++;
}

// In a process of its own, so that whatever a builtin does, the next one starts clean.
static void test_job(const Job *job, Builtin builtin) {
  Position *position = &shared->position;
  *position = (Position){0};
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    make_calls(job, builtin, position, &shared->tally);
    _exit(0);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) give_up("cannot start a process", strerror(errno));
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  // That is the system's doing, and must not be remembered as the builtin's.
  if (signal == SIGKILL || signal == SIGTERM) give_up("a test was stopped", strsignal(signal));
  if (status != 0 && !position->is_calling) give_up("the harness failed", job->entry);
  if (status == 0) {
    note_end(job, position->call);
    return;
  }
  note_fatal(job, position->call, position->traits, !signal && WEXITSTATUS(status) == HUNG ? KIND_hang : KIND_crash,
             signal);
  note_end(job, position->call - (position->call - job->first_call) % calls_per_batch(job));
}

static uint64_t read_hex(FILE *records, const char *format) {
  uint64_t number;
  if (fscanf(records, format, &number) != 1) give_up("a record is damaged", "a number is missing");
  return number;
}

static uint64_t read_number(FILE *records) { return read_hex(records, "%" SCNx64); }

// Gives how many lanes it names.
static uint64_t take_unconfirmed(const Job *job, FILE *records) {
  const uint64_t first = read_number(records), count = read_number(records), kind = read_number(records);
  const uint64_t lanes = job->checks[0].operand.lanes;
  if (kind >= FAULT_KINDS || count > job->inputs.calls * lanes_per_call(job))
    give_up("a record is damaged", job->entry);
  Batch batch = batch_for(0);
  batch.calls = 1;
  for (uint64_t number = first; number < first + count; number++) {
    fill_arguments(job, &batch, number / lanes_per_call(job));
    Fault *fault = fault_of(&shared->tally, 0, (unsigned)(number / lanes % job->check_count), (Kind)kind);
    count_fault(&shared->tally, fault, job, &batch, 0, (unsigned)(number % lanes));
  }
  note_run(&shared->tally, (Run){first, count, job->arithmetics});
  return count;
}

static void judge_record(const Job *job, FILE *records, bool is_counted) {
  Tally *tally = &shared->tally;
  Pass *pass = lone_call(job, read_number(records), 0);
  for (unsigned each = 0; each < job->check_count; each++)
    for (unsigned byte = 0; byte < job->checks[each].operand.stride; byte++)
      pass->batch.results[each][byte] = (unsigned char)read_hex(records, "%2" SCNx64);
  const uint64_t judged = tally->judged, wrong = tally->wrong;
  tally->is_counting = is_counted;
  judge_passes(pass, 1, tally);
  tally->is_counting = true;
  if (!is_counted) tally->judged = judged, tally->wrong = wrong;
}

static void judge_records(const Job *job, FILE *records) {
  Tally *tally = &shared->tally;
  uint64_t listed = 0;
  for (char mark; fscanf(records, " %c", &mark) == 1 && mark != '=';) {
    if (mark == '-') listed += take_unconfirmed(job, records);
    else if (mark != '!') judge_record(job, records, mark == '?');
    else {
      const uint64_t call = read_number(records);
      const int signal = (int)read_number(records);
      note_fatal(job, call, 0, signal == SIGALRM ? KIND_hang : KIND_crash, signal == SIGALRM ? 0 : signal);
      note_end(job, job->first_call);
    }
  }
  tally->judged += read_number(records);
  const uint64_t unconfirmed = read_number(records);
  tally->wrong += unconfirmed;
  tally->lacks_runs |= listed < unconfirmed;
}

static FILE *open_file(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) give_up(path, strerror(errno));
  return file;
}

int main(int count, char **words) {
  const bool tests = count == 4 && strcmp(words[1], "test") == 0;
  if (!tests && (count != 4 || strcmp(words[1], "judge") != 0))
    give_up("usage", "harness test JOBS LIBRARY | harness judge JOBS RECORDS");
  FILE *jobs = open_file(words[2]), *records = tests ? NULL : open_file(words[3]);
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) give_up("cannot share memory", strerror(errno));
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  for (Job job; read_job(jobs, &job);) {
    clear_tally(&shared->tally);
    Builtin builtin = tests ? find_builtin(words[3], job.entry) : (Builtin){0};
    if (builtin.entry) test_job(&job, builtin);
    if (records) judge_records(&job, records);
    finish_tally(&job, &shared->tally);
    print_tally(&job, &shared->tally);
  }
  return fflush(stdout) != 0;
}
