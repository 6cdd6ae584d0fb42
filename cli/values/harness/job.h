// What the driver asks for one signature: its inputs, and what is right for each result. cli/values/job.ts writes it.
#ifndef JOB_H
#define JOB_H

#include "inputs.h"

// clang-format off
// The functions of a reference: the name in a table and in the C library, and MPFR's.
#define UNARY_FUNCTIONS(X) \
  X(acos, acos) X(acosh, acosh) X(asin, asin) X(asinh, asinh) X(atan, atan) X(atanh, atanh) X(cbrt, cbrt) \
  X(cos, cos) X(cosh, cosh) X(erf, erf) X(erfc, erfc) X(exp, exp) X(exp2, exp2) X(exp10, exp10) X(expm1, expm1) \
  X(log, log) X(log2, log2) X(log10, log10) X(log1p, log1p) X(sin, sin) X(sinh, sinh) X(sqrt, sqrt) X(tan, tan) \
  X(tanh, tanh) X(tgamma, gamma) X(lgamma, log_abs_gamma) X(logb, exponent) X(fabs, abs) X(ceil, rint_ceil) \
  X(floor, rint_floor) X(rint, rint_roundeven) X(round, rint_round) X(trunc, rint_trunc)
#define BINARY_FUNCTIONS(X) \
  X(atan2, atan2) X(pow, pow) X(hypot, hypot) X(fmod, fmod) X(remainder, remainder) X(copysign, copysign) \
  X(fmax, max) X(fmin, min)
// The other operations, with the number of their operands.
#define OPERATIONS(X) \
  X(number, 0) X(pi, 0) X(lane, 0) X(argument, 0) X(at, 1) X(neg, 1) X(signbit, 1) X(popcount, 1) X(reverse, 1) \
  X(add, 2) X(sub, 2) X(mul, 2) X(div, 2) X(less, 2) X(atmost, 2) X(equal, 2) X(bitand, 2) X(ldexp, 2) X(fma, 3) \
  X(narrow, 1) X(choose, 3)
// clang-format on

#define AS_OPERATION(name, other) OP_##name,
typedef enum { UNARY_FUNCTIONS(AS_OPERATION) BINARY_FUNCTIONS(AS_OPERATION) OPERATIONS(AS_OPERATION) } Operation;
enum { FIRST_BINARY = OP_atan2, FIRST_OTHER = OP_number };

// A node of an expression. Its operands come before it.
typedef struct {
  Operation operation;
  unsigned arity;
  int operands[3];
  // Which argument `argument` and `at` read.
  unsigned argument;
  char text[64];
  long double number;
  bool is_constant;
} Node;

typedef enum { TO_NEAREST, TO_ZERO, UPWARD, DOWNWARD } Rounding;

enum { NO_NODE = -1 };

// What is right for one result. The integers are nodes.
typedef struct {
  Operand operand;
  int reference;
  // Another value that is as good.
  int alternative;
  // A value that is as good where subnormals may be flushed. There is none where it is NaN.
  int if_flushing;
  // Where this is zero, any result will do.
  int defined;
  // Where this is not zero, a reference that the type can hold allows no error.
  int prescribed;
  // An absolute error, which then stands in for the ulp.
  int tolerance;
  // Where this is zero, the bound does not apply, and only special values are judged.
  int bounded;
  // In ulp; zero for a correctly rounded result, and negative for one that is only measured.
  double bound;
  // It takes the place of `bound` in an arithmetic whose mad rounds twice.
  double bound_if_unfused;
  Rounding rounding;
  bool has_signed_zero;
  // Whether a NaN must be a quiet one.
  bool is_quiet;
  // If not zero, an integer result is compared by its remainder.
  unsigned modulus;
} Check;

// The traits by which a device's arithmetic may differ from IEEE 754's. cli/values/arithmetic.ts explains them.
enum { UNFUSED = 1, FLUSHING = 2, APPROXIMATE = 4, ARITHMETICS = 8 };

typedef enum { SCREEN_DOUBLE, SCREEN_LONG_DOUBLE, SCREEN_MPFR } Screen;

typedef struct {
  // The symbol that makes one call.
  char entry[64];
  Inputs inputs;
  uint64_t first_call, end_call;
  // One call with these arguments stands in for the generated ones.
  bool is_given;
  uint64_t given[MAX_ARGUMENTS][MAX_LANES];

  // Whether values are taken as unsigned integers of their bits.
  bool is_raw;
  // The widths of the types whose subnormals may be flushed, added up: 16, 32, both or neither.
  unsigned flushable;
  // Whether a device that claims to keep subnormals loses that allowance.
  bool follows_device;
  // Whether a negative subnormal argument must stay negative when it is flushed.
  bool flush_keeps_sign;
  // The arithmetics to try. Bit N stands for the arithmetic whose traits add up to N.
  unsigned arithmetics;
  bool reads_other_lanes;
  Screen screen;
  // The judge's, in bits.
  unsigned precision;
  unsigned node_count;
  Node *nodes;
  unsigned check_count;
  Check checks[MAX_RESULTS];
} Job;

static inline bool may_flush(const Job *job, Type type) { return type.kind == FLOATING && job->flushable & type.bits; }

// A device has the types, and no files.
#if __STDC_HOSTED__
#include <stdio.h>

#include "fatal.h"

// False at the end of the file. Ends the program if the file is damaged.
bool read_job(FILE *file, Job *job);
#endif

#endif
