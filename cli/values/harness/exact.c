// Every step is rounded to odd: towards zero, with the last bit set if anything was lost. So a value that is not exact
// never looks like one that is, or like a tie, and rounding it to a narrower type gives what one rounding would.
#include "exact.h"

#include <math.h>
#include <stdlib.h>
// After stdint.h, or it leaves out the functions for uintmax_t.
#include <mpfr.h>

#include "number.h"

enum { BRIEF_PRECISION = 192, LONG_DOUBLE_PRECISION = 64, LONG_DOUBLE_RANGE = 16000 };

static int mpfr_log_abs_gamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign;
  return mpfr_lgamma(out, &sign, x, rounding);
}

static int mpfr_exponent(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  if (mpfr_regular_p(x)) return mpfr_set_si(out, mpfr_get_exp(x) - 1, rounding);
  return mpfr_zero_p(x) ? mpfr_set_d(out, -INFINITY, rounding) : mpfr_abs(out, x, rounding);
}

#define AS_FUNCTION(name, other) mpfr_##other,
static int (*const unary[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {UNARY_FUNCTIONS(AS_FUNCTION)};
static int (*const binary[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {BINARY_FUNCTIONS(AS_FUNCTION)};

static void make_odd(mpfr_ptr value, int is_inexact) {
  if (!is_inexact || mpfr_min_prec(value) == mpfr_get_prec(value)) return;
  if (mpfr_signbit(value)) mpfr_nextbelow(value);
  else mpfr_nextabove(value);
}

// Keeps the sign of a NaN, which signbit and copysign show.
static int set_number(mpfr_ptr out, long double value) {
  if (value == (double)value) return mpfr_set_d(out, (double)value, MPFR_RNDZ);
  mpfr_set_ld(out, value, MPFR_RNDZ);
  return mpfr_setsign(out, out, signbit(value), MPFR_RNDZ);
}

static long double to_long_double(mpfr_srcptr value) {
  MPFR_DECL_INIT(rounded, LONG_DOUBLE_PRECISION);
  make_odd(rounded, mpfr_set(rounded, value, MPFR_RNDZ));
  // What is finite and not zero stays so.
  if (mpfr_regular_p(rounded) && labs(mpfr_get_exp(rounded)) > LONG_DOUBLE_RANGE)
    mpfr_set_exp(rounded, mpfr_get_exp(rounded) > 0 ? LONG_DOUBLE_RANGE : -LONG_DOUBLE_RANGE);
  return mpfr_get_ld(rounded, MPFR_RNDZ);
}

static int apply(const Job *job, const Node *node, const Point *point, mpfr_ptr out, mpfr_ptr *in) {
  const mpfr_rnd_t down = MPFR_RNDZ;
  unsigned lanes = job->inputs.arguments[node->argument].lanes;
  switch (node->operation) {
    case OP_number: return mpfr_strtofr(out, node->text, NULL, 0, down);
    case OP_pi: return mpfr_const_pi(out, down);
    case OP_lane: return mpfr_set_ui(out, point->lane, down);
    case OP_argument: return set_number(out, point->arguments[node->argument][point->lane % lanes]);
    case OP_at: {
      unsigned long lane = mpfr_get_ui(in[0], down);
      return set_number(out, point->arguments[node->argument][lane < lanes ? lane : 0]);
    }
    case OP_neg: return mpfr_neg(out, in[0], down);
    case OP_signbit: return mpfr_set_ui(out, mpfr_signbit(in[0]) != 0, down);
    case OP_popcount: return mpfr_set_si(out, __builtin_popcountll(mpfr_get_uj(in[0], down)), down);
    case OP_reverse: return mpfr_set_uj(out, reversed_bits(mpfr_get_uj(in[0], down)), down);
    case OP_narrow: return set_number(out, narrow(job, to_long_double(in[0])));
    case OP_add: return mpfr_add(out, in[0], in[1], down);
    case OP_sub: return mpfr_sub(out, in[0], in[1], down);
    case OP_mul: return mpfr_mul(out, in[0], in[1], down);
    case OP_div: return mpfr_div(out, in[0], in[1], down);
    case OP_less: return mpfr_set_ui(out, mpfr_less_p(in[0], in[1]) != 0, down);
    case OP_atmost: return mpfr_set_ui(out, mpfr_lessequal_p(in[0], in[1]) != 0, down);
    case OP_equal: return mpfr_set_ui(out, mpfr_equal_p(in[0], in[1]) != 0, down);
    case OP_bitand: return mpfr_set_uj(out, mpfr_get_uj(in[0], down) & mpfr_get_uj(in[1], down), down);
    case OP_ldexp: return mpfr_mul_2si(out, in[0], mpfr_get_si(in[1], down), down);
    case OP_fma: return mpfr_fma(out, in[0], in[1], in[2], down);
    default:
      if (node->arity == 1) return unary[node->operation](out, in[0], down);
      return binary[node->operation - FIRST_BINARY](out, in[0], in[1], down);
  }
}

// One number for each node of the job in hand. A constant's is worked out once.
typedef struct {
  const Node *nodes;
  unsigned count;
  mpfr_t *values;
  bool *is_known;
} Registers;

static mpfr_ptr evaluate(const Job *job, Registers *registers, int index, const Point *point) {
  const Node *node = &job->nodes[index];
  mpfr_ptr out = registers->values[index], in[3] = {0};
  if (registers->is_known[index]) return out;
  if (node->operation == OP_choose) {
    bool is_zero = mpfr_zero_p(evaluate(job, registers, node->operands[0], point));
    return evaluate(job, registers, node->operands[is_zero ? 2 : 1], point);
  }
  for (unsigned each = 0; each < node->arity; each++) in[each] = evaluate(job, registers, node->operands[each], point);
  make_odd(out, apply(job, node, point, out, in));
  registers->is_known[index] = true;
  return out;
}

static void prepare(Registers *registers, const Job *job, unsigned precision) {
  if (registers->nodes != job->nodes) {
    for (unsigned each = 0; each < registers->count; each++) mpfr_clear(registers->values[each]);
    free(registers->values);
    free(registers->is_known);
    unsigned count = job->node_count;
    *registers = (Registers){job->nodes, count, calloc(count, sizeof(mpfr_t)), calloc(count, sizeof(bool))};
    if (!registers->values || !registers->is_known) give_up("cannot judge", "out of memory");
    for (unsigned each = 0; each < count; each++) mpfr_init2(registers->values[each], precision);
  }
  for (unsigned each = 0; each < job->node_count; each++) registers->is_known[each] &= job->nodes[each].is_constant;
}

static long double evaluate_exactly(const Job *job, int node, const Point *point) {
  static Registers registers;
  prepare(&registers, job, job->precision);
  return to_long_double(evaluate(job, &registers, node, point));
}

static long double evaluate_briefly(const Job *job, int node, const Point *point) {
  static Registers registers;
  prepare(&registers, job, BRIEF_PRECISION);
  return to_long_double(evaluate(job, &registers, node, point));
}

const Evaluator exact_evaluator = {evaluate_exactly, false};
const Evaluator brief_evaluator = {evaluate_briefly, true};
