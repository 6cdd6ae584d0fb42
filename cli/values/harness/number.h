// Between a type's bits and the number that they stand for.
#ifndef NUMBER_H
#define NUMBER_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "job.h"

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

// For a normal double's exponents.
static inline double power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

static inline double widen_half(uint64_t bits) {
  int field = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = field == 31 ? (fraction ? NAN : INFINITY)
                     : field     ? (1024 + fraction) * power_of_two(field - 25)
                                 : fraction * 0x1p-24;
  return bits >> 15 ? -magnitude : magnitude;
}

static inline double widen_float(Type type, uint64_t bits) {
  if (type.bits == 16) return widen_half(bits);
  union {
    uint32_t bits;
    float value;
  } narrow = {(uint32_t)bits};
  union {
    uint64_t bits;
    double value;
  } wide = {bits};
  return type.bits == 32 ? narrow.value : wide.value;
}

static inline int64_t extend_sign(Type type, uint64_t bits) {
  return (int64_t)((bits ^ sign_bit(type)) - sign_bit(type));
}

// The type as which a job's references see an operand.
static inline Type seen_as(const Job *job, const Operand *operand) {
  return (Type){job->is_raw ? UNSIGNED : operand->type.kind, operand->type.bits};
}

static inline long double decode(Type type, uint64_t bits) {
  if (type.kind == FLOATING) return widen_float(type, bits);
  return type.kind == SIGNED ? (long double)extend_sign(type, bits) : (long double)bits;
}

// An integer wraps around.
uint64_t encode(Type type, long double value, Rounding rounding);

// The nearest value of the type of a job's first result.
static inline long double narrow(const Job *job, long double value) {
  Type type = job->checks[0].operand.type;
  return decode(type, encode(type, value, TO_NEAREST));
}

static inline uint64_t reversed_bits(uint64_t bits) {
  uint64_t reversed = 0;
  for (unsigned place = 0; place < 64; place++) reversed = reversed << 1 | (bits >> place & 1);
  return reversed;
}

#endif
