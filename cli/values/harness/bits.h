// Floating-point magnitudes as bits. Integer arithmetic alone makes the same inputs on every machine.
#ifndef BITS_H
#define BITS_H

#include "operand.h"

static inline int top_bit(uint64_t value) { return 63 - __builtin_clzll(value | 1); }

static inline uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
}

// whole * 2^scale, cut off to fit the type.
static inline uint64_t compose(Type type, uint64_t whole, int scale) {
  if (whole == 0) return 0;
  int exponent = top_bit(whole) + scale;
  if (exponent > max_exponent(type)) return infinity_bits(type) - 1;
  if (exponent < min_exponent(type)) exponent = min_exponent(type);
  int shift = scale - exponent + fraction_bits(type);
  uint64_t significand = shift >= 0 ? whole << shift : shift > -64 ? whole >> -shift : 0;
  return ((uint64_t)(exponent - min_exponent(type)) << fraction_bits(type)) + significand;
}

static inline int exponent_of(Type type, uint64_t bits) {
  return (int)((bits & ~sign_bit(type)) >> fraction_bits(type)) - max_exponent(type);
}

// With its leading bit at the top.
static inline uint64_t significand_of(Type type, uint64_t bits) {
  return bits << (63 - fraction_bits(type)) | (uint64_t)1 << 63;
}

static inline uint64_t step_by(Type type, uint64_t magnitude, int64_t steps) {
  if (steps < 0 && magnitude < (uint64_t)-steps) return (uint64_t)-steps - magnitude;
  magnitude += (uint64_t)steps;
  return magnitude < infinity_bits(type) ? magnitude : infinity_bits(type) - 1;
}

// These are fractions of 2^64.
static const uint64_t quarter_pi = 0xc90fdaa22168c235, ln_2 = 0xb17217f7d1cf79ac, log10_2 = 0x4d104d427de7fbcc;

static inline uint64_t multiple_of(Type type, uint64_t constant, uint64_t factor) {
  int shift = 63 - top_bit(factor);
  return compose(type, high_product(constant, factor << shift), -shift);
}

#endif
