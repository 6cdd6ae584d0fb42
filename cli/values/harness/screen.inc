// The screen for one type, `real`. Expressions are worked out a column at a time, so that interpreting them costs little.

typedef struct {
  const Job *job;
  // Each argument's lanes, call by call.
  real arguments[MAX_ARGUMENTS][BATCH_LANES];
  // The result's lanes, and the one with which a column starts.
  unsigned lanes, first_lane;
} TYPED(Columns);

#define AS_FUNCTION(name, other) TYPED(name),
static real (*const TYPED(unary)[])(real) = {UNARY_FUNCTIONS(AS_FUNCTION)};
static real (*const TYPED(binary)[])(real, real) = {BINARY_FUNCTIONS(AS_FUNCTION)};
#undef AS_FUNCTION

#define EACH(value)                                                                                                    \
  for (unsigned i = 0; i < count; i++) out[i] = (value);                                                               \
  return

// The lanes of a call are often alike, and a function's value is then worked out once.
static inline bool TYPED(is_same)(real a, real b) { return a == b && a != 0; }

static void TYPED(evaluate)(const TYPED(Columns) *columns, int index, unsigned count, real *restrict out) {
  const Node *node = &columns->job->nodes[index];
  real second[BATCH_LANES], third[BATCH_LANES];
  if (node->is_constant && count > 1) {
    TYPED(evaluate)(columns, index, 1, second);
    EACH(second[0]);
  }
  if (node->arity > 0) TYPED(evaluate)(columns, node->operands[0], count, out);
  if (node->operation == OP_choose) {
    unsigned chosen = 0;
    for (unsigned i = 0; i < count; i++) chosen += out[i] != 0;
    if (chosen == 0 || chosen == count) {
      TYPED(evaluate)(columns, node->operands[chosen ? 1 : 2], count, out);
      return;
    }
  }
  if (node->arity > 1) TYPED(evaluate)(columns, node->operands[1], count, second);
  if (node->arity > 2) TYPED(evaluate)(columns, node->operands[2], count, third);

  const real *argument = columns->arguments[node->argument];
  unsigned own = columns->job->inputs.arguments[node->argument].lanes, lanes = columns->lanes;
  unsigned first = columns->first_lane;
  switch (node->operation) {
  case OP_number: EACH((real)node->number);
  case OP_pi: EACH((real)M_PIl);
  case OP_lane: EACH((first + i) % lanes);
  case OP_argument:
    if (own == lanes) {
      memcpy(out, argument + first, count * sizeof(real));
      return;
    }
    EACH(argument[i / lanes * own + (first + i) % lanes % own]);
  case OP_at: EACH(argument[i / lanes * own + (out[i] >= 0 && out[i] < own ? (unsigned)out[i] : 0)]);
  case OP_neg: EACH(-out[i]);
  case OP_fabs: EACH(TYPED(fabs)(out[i]));
  case OP_signbit: EACH(signbit(out[i]) != 0);
  case OP_popcount: EACH(__builtin_popcountll((uint64_t)out[i]));
  case OP_reverse: EACH((real)reversed_bits((uint64_t)out[i]));
  case OP_narrow: EACH((real)narrow(columns->job, out[i]));
  case OP_add: EACH(out[i] + second[i]);
  case OP_sub: EACH(out[i] - second[i]);
  case OP_mul: EACH(out[i] * second[i]);
  case OP_div: EACH(out[i] / second[i]);
  case OP_less: EACH(out[i] < second[i]);
  case OP_atmost: EACH(out[i] <= second[i]);
  case OP_equal: EACH(out[i] == second[i]);
  case OP_bitand: EACH((real)((uint64_t)out[i] & (uint64_t)second[i]));
  case OP_ldexp: EACH(TYPED(ldexp)(out[i], second[i] > -99999 ? second[i] < 99999 ? (int)second[i] : 99999 : -99999));
  case OP_fma: EACH(TYPED(fma)(out[i], second[i], third[i]));
  case OP_choose: EACH(out[i] != 0 ? second[i] : third[i]);
  default: break;
  }
  if ((int)node->operation >= FIRST_BINARY) {
    real (*function)(real, real) = TYPED(binary)[node->operation - FIRST_BINARY];
    real x = NAN, y = NAN, value = NAN;
    EACH(TYPED(is_same)(x, out[i]) && TYPED(is_same)(y, second[i]) ? value : (value = function(x = out[i], y = second[i])));
  }
  real (*function)(real) = TYPED(unary)[node->operation], x = NAN, value = NAN;
  EACH(TYPED(is_same)(x, out[i]) ? value : (value = function(x = out[i])));
}

#undef EACH

static long double TYPED(evaluate_point)(const Job *job, int node, const Point *point) {
  TYPED(Columns) columns;
  columns.job = job;
  columns.lanes = MAX_LANES;
  columns.first_lane = point->lane;
  for (unsigned argument = 0; argument < job->inputs.count; argument++)
    for (unsigned lane = 0, lanes = job->inputs.arguments[argument].lanes; lane < lanes; lane++)
      if (job->reads_other_lanes || lane == point->lane % lanes)
        columns.arguments[argument][lane] = (real)point->arguments[argument][lane];
  real value;
  TYPED(evaluate)(&columns, node, 1, &value);
  return value;
}

static void TYPED(decode_column)(const Job *job, const Operand *operand, const unsigned char *slots, unsigned calls,
                                 real *restrict out) {
  Type type = seen_as(job, operand);
  if (type.kind == FLOATING && type.bits == 32 && operand->stride == operand->lanes * sizeof(float)) {
    for (unsigned i = 0; i < calls * operand->lanes; i++) out[i] = ((const float *)slots)[i];
    return;
  }
  for (unsigned call = 0; call < calls; call++) {
    for (unsigned lane = 0; lane < operand->lanes; lane++) {
      uint64_t bits = read_lane(operand, slots, call, lane);
      *out++ = type.kind == FLOATING ? widen_float(type, bits)
               : type.kind == SIGNED ? (real)extend_sign(type, bits)
                                     : (real)bits;
    }
  }
}

// The exponent of the type's binade in which a magnitude lies.
static inline int TYPED(binade)(real magnitude, int lowest) {
  union {
    double value;
    uint64_t bits;
  } number = {(double)magnitude};
  int exponent = (int)(number.bits >> 52) - 1023;
  // The conversion may have rounded up to a power of two.
  if (sizeof(real) > sizeof(double) && number.value > magnitude && number.bits << 12 == 0) exponent--;
  return exponent < lowest ? lowest : exponent;
}

static void TYPED(screen_floats)(const Check *check, unsigned count, const real *got, const real *reference,
                                 double *restrict errors) {
  Type type = check->operand.type;
  int lowest = min_exponent(type);
  real per_ulp = power_of_two(fraction_bits(type)), beyond = (real)2 * power_of_two(max_exponent(type));
  double limit = rough_limit(check);
  Rounding rounding = check->rounding;
  bool may_be_exact = check->prescribed != NO_NODE;
  for (unsigned i = 0; i < count; i++) {
    real mine = TYPED(fabs)(got[i]), wanted = TYPED(fabs)(reference[i]);
    bool is_negative = signbit(reference[i]), has_sign = (bool)signbit(got[i]) == is_negative;
    if (!(wanted < beyond)) {
      bool is_cut = wanted < INFINITY && rounding != TO_NEAREST && rounding != (is_negative ? DOWNWARD : UPWARD);
      bool is_right = isnan(wanted) ? isnan(mine) : has_sign && mine == (is_cut ? beyond - beyond / per_ulp / 2 : INFINITY);
      errors[i] = is_right ? 0 : SCREEN_SUSPECT;
      continue;
    }
    // The reciprocal of a double's highest power of two is subnormal, and so is taken in two steps.
    int exponent = TYPED(binade)(wanted, lowest);
    double excess = (double)((mine - wanted) * (per_ulp / 2) * power_of_two(1 - exponent));
    double error = fabs(excess);
    bool is_right;
    // Below the reference's binade, the gaps are smaller.
    if (rounding != TO_NEAREST)
      is_right = error < 1 && TYPED(binade)(mine, lowest) >= exponent &&
                 (rounding == (is_negative ? DOWNWARD : UPWARD) ? excess >= 0 : excess <= 0);
    // A whole number of half ulps means that the type may hold the reference, which may then be prescribed.
    else is_right = error <= limit && (error < 0.5 || !may_be_exact || (error < 0x1p52 && 2 * error != (double)(int64_t)(2 * error)));
    errors[i] = is_right && has_sign ? error : SCREEN_SUSPECT;
  }
}

// The values of one result's expressions for a batch.
static struct {
  real reference[BATCH_LANES], tolerance[BATCH_LANES], defined[BATCH_LANES], bounded[BATCH_LANES];
} TYPED(expected);

static void TYPED(expect)(const Job *job, const Check *check, const Batch *batch) {
  TYPED(Columns) columns;
  columns.job = job;
  columns.lanes = check->operand.lanes;
  columns.first_lane = 0;
  unsigned count = batch->calls * columns.lanes;
  for (unsigned each = 0; each < job->inputs.count; each++)
    TYPED(decode_column)(job, &job->inputs.arguments[each], batch->arguments[each], batch->calls, columns.arguments[each]);
  TYPED(evaluate)(&columns, check->reference, count, TYPED(expected).reference);
  if (check->tolerance != NO_NODE) TYPED(evaluate)(&columns, check->tolerance, count, TYPED(expected).tolerance);
  if (check->defined != NO_NODE) TYPED(evaluate)(&columns, check->defined, count, TYPED(expected).defined);
  if (check->bounded != NO_NODE) TYPED(evaluate)(&columns, check->bounded, count, TYPED(expected).bounded);
}

static void TYPED(screen)(const Job *job, const Check *check, unsigned calls, const unsigned char *slots,
                          double *restrict errors) {
  const unsigned lanes = check->operand.lanes, count = calls * lanes;
  const real *reference = TYPED(expected).reference;
  real got[BATCH_LANES];
  TYPED(decode_column)(job, &check->operand, slots, calls, got);

  if (seen_as(job, &check->operand).kind != FLOATING) {
    real span = 2 * (real)sign_bit(check->operand.type);
    for (unsigned i = 0; i < count; i++) {
      errors[i] = 0;
      if (got[i] == reference[i]) continue;
      // An integer wraps around.
      real turns = (reference[i] - got[i]) / span;
      bool is_whole = TYPED(fabs)(turns) < 0x1p52 && turns == (int64_t)(double)turns;
      errors[i] = is_whole && got[i] + turns * span == reference[i] ? 0 : SCREEN_SUSPECT;
    }
  } else if (check->tolerance == NO_NODE) TYPED(screen_floats)(check, count, got, reference, errors);
  else {
    for (unsigned i = 0; i < count; i++) {
      double error = (double)(TYPED(fabs)(got[i] - reference[i]) / TYPED(expected).tolerance[i]);
      errors[i] = error <= rough_limit(check) ? error : SCREEN_SUSPECT;
    }
  }
  for (unsigned i = 0; check->is_quiet && i < count; i++)
    if (is_signalling(check->operand.type, read_lane(&check->operand, slots, i / lanes, i % lanes))) errors[i] = SCREEN_SUSPECT;
  // As in verdict.c, neither an error without a bound nor a flushed zero counts for the worst.
  for (unsigned i = 0; check->bounded != NO_NODE && i < count; i++)
    if (TYPED(expected).bounded[i] == 0 && errors[i] != SCREEN_SUSPECT) errors[i] = 0;
  if (check->bound > 0 && may_flush(job, check->operand.type))
    for (unsigned i = 0; i < count; i++)
      if (got[i] == 0 && errors[i] != SCREEN_SUSPECT) errors[i] = 0;
  if (check->defined == NO_NODE) return;
  for (unsigned i = 0; i < count; i++)
    if (TYPED(expected).defined[i] == 0) errors[i] = SCREEN_UNDEFINED;
}
