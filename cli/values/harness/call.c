#define _GNU_SOURCE
#include "call.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "fence.h"

// The switches that the builtins' code reads. cli/values/host/helpers.ts defines them.
static unsigned char *traits_switch, *junk_switch;
enum { JUNK_BYTES = 128 };

Builtin find_builtin(const char *library, const char *name) {
  static void *handle;
  if (!handle) handle = dlopen(library, RTLD_NOW);
  if (!handle) give_up("cannot load the builtins", dlerror());
  traits_switch = dlsym(handle, "host_traits");
  junk_switch = dlsym(handle, "host_junk");
  char notices_name[80];
  snprintf(notices_name, sizeof notices_name, "%s_notices", name);
  const unsigned char *notices = dlsym(handle, notices_name);
  return (Builtin){(Entry *)dlsym(handle, name), notices ? *notices : 0};
}

Batch batch_for(unsigned pass) {
  // A builtin that misses its slot by a few vectors still lands in its own operand's memory.
  enum { SLACK = 4096, BYTES = SLACK + MAX_SLOT_BYTES / MAX_LANES * BATCH_LANES + SLACK };
  static _Alignas(128) unsigned char arguments[MAX_ARGUMENTS][BYTES], results[MOST_PASSES][MAX_RESULTS][BYTES];
  Batch batch = {0};
  for (unsigned each = 0; each < MAX_ARGUMENTS; each++) batch.arguments[each] = arguments[each] + SLACK;
  for (unsigned each = 0; each < MAX_RESULTS; each++) batch.results[each] = results[pass][each] + SLACK;
  return batch;
}

// ---- Crashes and hangs

static Position *watched;

static void look_for_hang(int signal) {
  static uint64_t last = UINT64_MAX;
  (void)signal;
  if (watched->is_calling && watched->call == last) _exit(HUNG);
  last = watched->is_calling ? watched->call : UINT64_MAX;
}

static sigjmp_buf after_crash;
static volatile int fenced_slot;

static void leave_crash(int number, siginfo_t *details, void *context) {
  (void)context;
  fenced_slot = slot_fenced_at(details->si_addr);
  if (watched->is_calling) siglongjmp(after_crash, number);
  signal(number, SIG_DFL);
}

static void watch_calls(Position *position) {
  static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  const struct sigaction on_crash = {.sa_sigaction = leave_crash, .sa_flags = SA_NODEFER | SA_SIGINFO};
  for (unsigned each = 0; each < sizeof crashes / sizeof crashes[0]; each++) sigaction(crashes[each], &on_crash, NULL);
  // The process's own time, so that a busy machine makes no hang.
  const struct timeval period = {.tv_usec = 500000};
  watched = position;
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = look_for_hang, .sa_flags = SA_RESTART}, NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

// ---- One pass

// The processor flushes floats at no cost, but doubles with them. The code flushes by itself where that will not do.
static void flush_in_processor(bool is_on) {
#if defined __x86_64__
  enum { FLUSH_BITS = 0x8040 };
  __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~FLUSH_BITS) | (is_on ? FLUSH_BITS : 0));
#elif defined __aarch64__
  const uint64_t flush_bit = 1 << 24;
  __builtin_arm_wsr64("fpcr", (__builtin_arm_rsr64("fpcr") & ~flush_bit) | (is_on ? flush_bit : 0));
#else
  if (is_on) give_up("this processor cannot flush subnormals", "pass --subnormals keep");
#endif
}

// Where the memory lies that a builtin gets a pointer to.
typedef enum { IN_SLOT, AT_START_OF_FIELD, AT_END_OF_FIELD } Placement;

// One operand of a pass.
typedef struct {
  const Operand *operand;
  unsigned slot;
  unsigned char *memory;
} Column;

static unsigned columns_of(const Pass *pass, Column columns[SLOTS]) {
  const Job *job = &pass->job;
  unsigned count = 0;
  for (unsigned each = 0; each < job->inputs.count; each++)
    columns[count++] = (Column){&job->inputs.arguments[each], each, pass->batch.arguments[each]};
  for (unsigned each = 0; each < job->check_count; each++)
    columns[count++] = (Column){&job->checks[each].operand, FIRST_RESULT + each, pass->batch.results[each]};
  return count;
}

static void call_beside_fence(Entry *entry, unsigned char *const slots[SLOTS], const Column *columns, unsigned count,
                              Placement placement) {
  unsigned char *moved[SLOTS];
  // The part of each slot that fits into the field, counted from the operand's place.
  int before[SLOTS], bytes[SLOTS] = {0};
  memcpy(moved, slots, sizeof moved);
  for (const Column *each = columns; each < columns + count; each++) {
    const Operand *operand = each->operand;
    const unsigned slot = each->slot, alignment = operand->skew & -operand->skew;
    if (!operand->extent) continue;
    const unsigned padded = (operand->extent + alignment - 1) & -alignment;
    const bool is_at_end = placement == AT_END_OF_FIELD;
    moved[slot] = field_of(slot) + (is_at_end ? FIELD_BYTES - padded : 0);
    before[slot] = is_at_end ? (int)operand->skew : 0;
    bytes[slot] = (int)(is_at_end ? operand->skew + padded : operand->stride - operand->skew);
    memcpy(moved[slot] - before[slot], slots[slot] - before[slot], (size_t)bytes[slot]);
  }
  entry(moved);
  for (unsigned slot = FIRST_RESULT; slot < SLOTS; slot++)
    if (bytes[slot]) memcpy(slots[slot] - before[slot], moved[slot] - before[slot], (size_t)bytes[slot]);
}

static bool has_doubles(const Column *columns, unsigned count) {
  while (count--)
    if (columns[count].operand->type.kind == FLOATING && columns[count].operand->type.bits == 64) return true;
  return false;
}

static void call_from(unsigned call, const Pass *pass, Entry *entry, Placement placement) {
  Column columns[SLOTS];
  const unsigned count = columns_of(pass, columns);
  unsigned char *slots[SLOTS] = {0};
  for (const Column *each = columns; each < columns + count; each++)
    slots[each->slot] = each->memory + lane_offset(each->operand, call, 0);
  flush_in_processor(pass->traits & FLUSHING && !has_doubles(columns, count));
  watched->is_calling = true;
  for (; call < pass->batch.calls; call++) {
    watched->call = pass->batch.first + call;
    if (placement == IN_SLOT) entry(slots);
    else call_beside_fence(entry, slots, columns, count, placement);
    for (const Column *each = columns; each < columns + count; each++) slots[each->slot] += each->operand->stride;
  }
}

// Gives the number of calls that crashed.
static unsigned make_pass(Pass *pass, Entry *entry, Placement placement, Tally *tally) {
  for (unsigned each = 0; each < pass->job.check_count; each++)
    memset(pass->batch.results[each], UNTOUCHED, pass->batch.calls * pass->job.checks[each].operand.stride);
  memset(pass->is_lost, 0, sizeof pass->is_lost);
  memset(junk_switch, pass->has_junk ? 0xff : 0, JUNK_BYTES);
  watched->traits = *traits_switch = (unsigned char)pass->traits;
  volatile unsigned crashes = 0;
  const int signal = sigsetjmp(after_crash, false);
  unsigned next = 0;
  if (signal) {
    watched->is_calling = false;
    flush_in_processor(false);
    const unsigned call = (unsigned)(watched->call - pass->batch.first);
    Kind kind = fenced_slot < 0 ? KIND_crash : fenced_slot < FIRST_RESULT ? KIND_overread : KIND_overwrite;
    note_mishap(pass, call, kind, kind == KIND_crash ? signal : 0, tally);
    pass->is_lost[call] = true;
    crashes++;
    next = call + 1;
  }
  call_from(next, pass, entry, placement);
  watched->is_calling = false;
  flush_in_processor(false);
  pass->has_lost = crashes > 0;
  return crashes;
}

// ---- All passes

static Pass passes[MOST_PASSES];

static void add_pass(const Job *job, unsigned *count, unsigned traits, unsigned arithmetics, bool has_junk) {
  passes[*count] = (Pass){job_for(job, arithmetics), batch_for(*count), traits, arithmetics, has_junk, {0}, false};
  ++*count;
}

// Arithmetics that differ only in what the builtin cannot notice share a pass.
static unsigned plan_passes(const Job *job, unsigned notices) {
  unsigned count = 0;
  for (unsigned traits = 0; traits < ARITHMETICS; traits++) {
    unsigned arithmetics = 0;
    for (unsigned each = 0; each < ARITHMETICS; each++)
      if ((each & notices) == traits) arithmetics |= job->arithmetics & 1 << each;
    if (arithmetics) add_pass(job, &count, traits, arithmetics, false);
  }
  if (notices & UNDEFINED_VALUES) add_pass(job, &count, passes->traits, passes->arithmetics, true);
  return count;
}

static bool takes_pointer(const Pass *pass) {
  Column columns[SLOTS];
  for (unsigned count = columns_of(pass, columns); count--;)
    if (columns[count].operand->extent) return true;
  return false;
}

// Moving memory to a fence costs more than most calls, and so only some batches get there.
static bool is_fenced(uint64_t batch) { return batch < 16 || batch % 16 == 0; }

// A builtin that crashes on some inputs is still judged on the rest, but not one that crashes on nearly all.
static bool is_hopeless(uint64_t crashes, uint64_t calls) {
  return crashes > 1 << 17 || (crashes > 256 && crashes > calls - calls / 8);
}

void make_calls(const Job *job, Builtin builtin, Position *position, Tally *tally) {
  const unsigned usual = plan_passes(job, builtin.notices), most = calls_per_batch(job);
  unsigned all = usual;
  while (takes_pointer(passes) && all < usual + 2) add_pass(job, &all, passes->traits, passes->arithmetics, false);
  uint64_t crashes = 0;
  watch_calls(position);
  for (uint64_t first = job->first_call, batch = 0; first < job->end_call; first += most, batch++) {
    const unsigned count = is_fenced(batch) ? all : usual;
    const unsigned calls = job->end_call - first < most ? (unsigned)(job->end_call - first) : most;
    unsigned crashed = 0;
    for (unsigned each = 0; each < count; each++) {
      Pass *pass = &passes[each];
      pass->batch.first = first;
      pass->batch.calls = calls;
      if (each == 0) fill_arguments(job, &pass->batch, first);
      Placement placement = each < usual ? IN_SLOT : each == usual ? AT_START_OF_FIELD : AT_END_OF_FIELD;
      unsigned own = make_pass(pass, builtin.entry, placement, tally);
      if (own > crashed) crashed = own;
    }
    judge_passes(passes, count, tally);
    position->call = first + calls;
    if (is_hopeless(crashes += crashed, first + calls - job->first_call)) return;
  }
}
