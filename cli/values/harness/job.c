// Reads jobs: words and numbers in a fixed order.
#include "job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define AS_UNARY(name, other) {#name, 1},
#define AS_BINARY(name, other) {#name, 2},
#define AS_OTHER(name, arity) {#name, arity},
static const struct {
  const char *name;
  unsigned arity;
} operations[] = {UNARY_FUNCTIONS(AS_UNARY) BINARY_FUNCTIONS(AS_BINARY) OPERATIONS(AS_OTHER)};

static void read_word(FILE *file, char word[64]) {
  if (fscanf(file, "%63s", word) != 1) give_up("a job is damaged", "it ends early");
}

static uint64_t read_count(FILE *file, uint64_t most) {
  uint64_t count;
  if (fscanf(file, "%" SCNu64, &count) != 1 || count > most) give_up("a job is damaged", "a number is out of range");
  return count;
}

static unsigned read_small(FILE *file, unsigned most) { return (unsigned)read_count(file, most); }

// Nodes are counted from 1 in the text, where 0 stands for none.
static int read_node_index(FILE *file, unsigned count) { return (int)read_small(file, count) - 1; }

static void read_operand(FILE *file, Operand *operand) {
  operand->type.kind = read_small(file, FLOATING);
  operand->type.bits = read_small(file, 64);
  operand->lanes = read_small(file, MAX_LANES);
  operand->stride = read_small(file, MAX_SLOT_BYTES);
  operand->skew = read_small(file, operand->stride);
  operand->limit = read_small(file, 256);
  operand->extent = read_small(file, operand->stride - operand->skew);
}

static void read_node(FILE *file, Node *nodes, unsigned index) {
  Node *node = &nodes[index];
  read_word(file, node->text);
  while (strcmp(operations[node->operation].name, node->text) != 0)
    if (++node->operation == sizeof operations / sizeof operations[0]) give_up("unknown operation", node->text);
  node->arity = operations[node->operation].arity;
  bool reads_argument = node->operation == OP_argument || node->operation == OP_at;
  node->is_constant = !reads_argument && node->operation != OP_lane;
  if (reads_argument) node->argument = read_small(file, MAX_ARGUMENTS - 1);
  if (node->operation == OP_number) {
    read_word(file, node->text);
    node->number = strtold(node->text, NULL);
  }
  for (unsigned each = 0; each < node->arity; each++) {
    node->operands[each] = read_node_index(file, index);
    node->is_constant &= nodes[node->operands[each]].is_constant;
  }
}

static double read_bound(FILE *file) {
  char word[64];
  read_word(file, word);
  return strtod(word, NULL);
}

static void read_check(FILE *file, Check *check, unsigned node_count) {
  read_operand(file, &check->operand);
  check->reference = read_node_index(file, node_count);
  check->alternative = read_node_index(file, node_count);
  check->if_flushing = read_node_index(file, node_count);
  check->defined = read_node_index(file, node_count);
  check->prescribed = read_node_index(file, node_count);
  check->tolerance = read_node_index(file, node_count);
  check->bounded = read_node_index(file, node_count);
  check->bound = read_bound(file);
  check->bound_if_unfused = read_bound(file);
  check->rounding = read_small(file, DOWNWARD);
  check->has_signed_zero = read_small(file, 1);
  check->is_quiet = read_small(file, 1);
  check->modulus = read_small(file, 1 << 30);
}

static void read_inputs(FILE *file, Job *job) {
  Inputs *inputs = &job->inputs;
  inputs->count = read_small(file, MAX_ARGUMENTS);
  for (unsigned each = 0; each < inputs->count; each++) {
    read_operand(file, &inputs->arguments[each]);
    Range *range = &inputs->ranges[each];
    if (!(range->is_set = read_small(file, 1))) continue;
    range->low = read_count(file, UINT64_MAX);
    range->high = read_count(file, UINT64_MAX);
  }
  inputs->mode = read_small(file, EXHAUSTIVE);
  inputs->seed = read_count(file, UINT64_MAX);
  Budget budget;
  budget.edges = read_count(file, UINT32_MAX);
  budget.samples = read_count(file, (uint64_t)1 << 48);
  budget.dense = read_count(file, (uint64_t)1 << 48);
  plan_inputs(inputs, budget);
  uint64_t part = read_count(file, UINT16_MAX), parts = read_count(file, UINT16_MAX);
  job->first_call = inputs->calls * part / parts;
  job->end_call = inputs->calls * (part + 1) / parts;
  job->is_given = read_small(file, 1);
  if (!job->is_given) return;
  job->end_call = job->first_call + 1;
  for (unsigned each = 0; each < inputs->count; each++)
    for (unsigned lane = 0; lane < inputs->arguments[each].lanes; lane++)
      job->given[each][lane] = read_count(file, UINT64_MAX);
}

bool read_job(FILE *file, Job *job) {
  *job = (Job){0};
  if (fscanf(file, "%63s", job->entry) != 1) return false;
  read_inputs(file, job);
  job->is_raw = read_small(file, 1);
  job->flushable = read_small(file, 16 + 32);
  job->follows_device = read_small(file, 1);
  job->flush_keeps_sign = read_small(file, 1);
  job->arithmetics = read_small(file, (1 << ARITHMETICS) - 1);
  job->screen = read_small(file, SCREEN_MPFR);
  job->precision = read_small(file, 1 << 16);
  job->node_count = read_small(file, 1 << 20);
  job->nodes = calloc(job->node_count, sizeof(Node));
  if (!job->nodes) give_up("cannot read a job", "out of memory");
  for (unsigned each = 0; each < job->node_count; each++) {
    read_node(file, job->nodes, each);
    job->reads_other_lanes |= job->nodes[each].operation == OP_at;
  }
  job->check_count = read_small(file, MAX_RESULTS);
  for (unsigned each = 0; each < job->check_count; each++) read_check(file, &job->checks[each], job->node_count);
  return true;
}
