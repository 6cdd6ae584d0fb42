// The types of a builtin's arguments and results, and how a batch of them lies in memory. It needs no C library.
#ifndef OPERAND_H
#define OPERAND_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 4, MAX_RESULTS = 3, MAX_LANES = 16 };

// A call has one slot of memory for each argument, and after those one for each result.
enum { FIRST_RESULT = MAX_ARGUMENTS, SLOTS = MAX_ARGUMENTS + MAX_RESULTS, MAX_SLOT_BYTES = 32 * MAX_LANES };

enum { SIGNED, UNSIGNED, FLOATING };

typedef struct {
  uint32_t kind;
  uint32_t bits;
} Type;

typedef struct {
  Type type;
  uint32_t lanes;
  // Each call has a slot of `stride` bytes, in which the first lane lies at `skew`.
  uint32_t stride;
  uint32_t skew;
  // If this is not zero, the operand is an offset or a count, and stays below it.
  uint32_t limit;
  // If this is not zero, the builtin gets a pointer to the operand, and may touch so many bytes there.
  uint32_t extent;
} Operand;

static inline uint64_t low_bits(unsigned count) { return count >= 64 ? ~(uint64_t)0 : ((uint64_t)1 << count) - 1; }

static inline uint64_t sign_bit(Type type) { return (uint64_t)1 << (type.bits - 1); }

static inline int fraction_bits(Type type) { return type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52; }

static inline int max_exponent(Type type) { return type.bits == 16 ? 15 : type.bits == 32 ? 127 : 1023; }

static inline int min_exponent(Type type) { return 1 - max_exponent(type); }

static inline uint64_t infinity_bits(Type type) { return low_bits(type.bits - 1) & ~low_bits(fraction_bits(type)); }

static inline uint64_t quiet_bit(Type type) { return (uint64_t)1 << (fraction_bits(type) - 1); }

static inline bool is_signalling(Type type, uint64_t bits) {
  return type.kind == FLOATING && (bits & ~sign_bit(type)) > infinity_bits(type) && !(bits & quiet_bit(type));
}

static inline uint64_t lane_offset(const Operand *operand, uint64_t slot, unsigned lane) {
  return slot * operand->stride + operand->skew + lane * (operand->type.bits / 8);
}

static inline uint64_t read_lane(const Operand *operand, const unsigned char *slots, uint64_t slot, unsigned lane) {
  const void *place = slots + lane_offset(operand, slot, lane);
  switch (operand->type.bits) {
    case 8: return *(const uint8_t *)place;
    case 16: return *(const uint16_t *)place;
    case 32: return *(const uint32_t *)place;
    default: return *(const uint64_t *)place;
  }
}

static inline void write_lane(const Operand *operand, unsigned char *slots, uint64_t slot, unsigned lane,
                              uint64_t bits) {
  void *place = slots + lane_offset(operand, slot, lane);
  switch (operand->type.bits) {
    case 8: *(uint8_t *)place = (uint8_t)bits; break;
    case 16: *(uint16_t *)place = (uint16_t)bits; break;
    case 32: *(uint32_t *)place = (uint32_t)bits; break;
    default: *(uint64_t *)place = bits;
  }
}

// The results' slots are filled with this before the calls.
enum { UNTOUCHED = 0xa5 };

static inline bool is_overwritten(const Operand *operand, const unsigned char *slot) {
  if (!operand->extent) return false;
  unsigned changes = 0, end = operand->skew + operand->extent;
  for (unsigned byte = 0; byte < operand->skew; byte++) changes |= slot[byte] ^ UNTOUCHED;
  for (unsigned byte = end; byte < operand->stride; byte++) changes |= slot[byte] ^ UNTOUCHED;
  return changes != 0;
}

#endif
