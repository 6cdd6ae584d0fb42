#include <builtins.h>

// A correctly rounded float fma from 32-bit integers. Vulkan promises neither a fused multiply-add, nor subnormals,
// nor 64-bit integers.

#define SIGN 0x80000000u
#define INFINITE 0x7f800000u
#define QUIET 0x00400000u

// An unsigned number of 64 bits.
typedef uint2 wide;
#define WIDE(high, low) (wide)((low), (high))

HELPER wide add(wide a, wide b) {
  uint low = a.lo + b.lo;
  return WIDE(a.hi + b.hi + (low < a.lo), low);
}

HELPER wide negate(wide a) { return WIDE(~a.hi + (a.lo == 0), -a.lo); }

HELPER int leading_zeros(wide nonzero) {
  return nonzero.hi ? __builtin_clz(nonzero.hi) : 32 + __builtin_clz(nonzero.lo);
}

// `count` is below 64.
HELPER wide shift_left(wide a, int count) {
  if (count == 0) return a;
  if (count >= 32) return WIDE(a.lo << (count - 32), 0u);
  return WIDE(a.hi << count | a.lo >> (32 - count), a.lo << count);
}

// The last bit of the result is set if any bit was lost, which is all that rounding needs to know of them.
HELPER uint shift_right_sticky(uint a, int count) {
  if (count >= 32) return a != 0;
  return a >> count | ((a & ((1u << count) - 1)) != 0);
}

HELPER wide shift_right_sticky(wide a, int count) {
  if (count == 0) return a;
  if (count >= 32) return WIDE(0u, shift_right_sticky(a.hi, count - 32) | (a.lo != 0));
  return WIDE(a.hi >> count, a.hi << (32 - count) | shift_right_sticky(a.lo, count));
}

// The product of two 24-bit numbers, from 12-bit digits whose products cannot overflow.
HELPER wide multiply(uint a, uint b) {
  uint a1 = a >> 12, a0 = a & 0xfff, b1 = b >> 12, b0 = b & 0xfff;
  uint top = a1 * b1, middle = a1 * b0 + a0 * b1;
  return add(WIDE(top >> 8, top << 24 | a0 * b0), WIDE(middle >> 20, middle << 12));
}

// A finite magnitude above zero is significand * 2^exponent, with the significand's leading one at bit 23.
HELPER int subnormal_shift(uint magnitude) { return magnitude < 0x00800000u ? __builtin_clz(magnitude) - 8 : 0; }

HELPER uint significand_of(uint magnitude) {
  return (magnitude << subnormal_shift(magnitude) & 0x007fffffu) | 0x00800000u;
}

HELPER int exponent_of(uint magnitude) {
  int field = magnitude >> 23;
  return (field ? field : 1 - subnormal_shift(magnitude)) - 150;
}

// The bits of the float nearest to value * 2^exponent, for a value above zero and below 2^63.
HELPER uint round_to_float(wide value, int exponent) {
  int shift = leading_zeros(value) - 1;
  wide normalised = shift_left(value, shift);
  // 24 bits to keep, from bit 30 down, and 7 to round by.
  uint digits = normalised.hi | (normalised.lo != 0);
  int field = exponent - shift + 62 + 127;
  if (field >= 255) return INFINITE;
  if (field < 1) {
    digits = shift_right_sticky(digits, 1 - field);
    field = 1;
  }
  // The leading one, and any carry from rounding, add themselves to the exponent field.
  return ((uint)(field - 1) << 23) + ((digits + 0x3f + (digits >> 7 & 1)) >> 7);
}

// a and b are finite magnitudes above zero, and c is a finite magnitude.
HELPER uint fuse(uint product_sign, uint a, uint b, uint c_sign, uint c) {
  // Both terms lie between 2^60 and 2^62 and end in 14 zeros or more. So aligning them loses bits only when they are
  // too far apart to cancel.
  wide sum = shift_left(multiply(significand_of(a), significand_of(b)), 14);
  int exponent = exponent_of(a) + exponent_of(b) - 14;
  if (c != 0) {
    wide addend = WIDE(significand_of(c) << 6, 0u);
    int gap = exponent_of(c) - 38 - exponent;
    if (gap > 0) {
      sum = shift_right_sticky(sum, gap);
      exponent += gap;
    } else {
      addend = shift_right_sticky(addend, -gap);
    }
    sum = add(sum, c_sign == product_sign ? addend : negate(addend));
  }

  if ((sum.hi | sum.lo) == 0) return 0; // Exact cancellation gives +0.
  uint flipped = sum.hi & SIGN;
  return (product_sign ^ flipped) | round_to_float(flipped ? negate(sum) : sum, exponent);
}

HELPER uint fma_bits(uint a_bits, uint b_bits, uint c_bits) {
  uint a = a_bits & ~SIGN, b = b_bits & ~SIGN, c = c_bits & ~SIGN;
  uint product_sign = (a_bits ^ b_bits) & SIGN, c_sign = c_bits & SIGN;

  if (a > INFINITE) return a_bits | QUIET;
  if (b > INFINITE) return b_bits | QUIET;
  if (c > INFINITE) return c_bits | QUIET;
  if (a == INFINITE || b == INFINITE) {
    bool invalid = a == 0 || b == 0 || (c == INFINITE && c_sign != product_sign);
    return invalid ? INFINITE | QUIET : product_sign | INFINITE;
  }
  if (c == INFINITE) return c_bits;
  // The sum of two zeros is negative only if both are.
  if (a == 0 || b == 0) return c != 0 ? c_bits : product_sign & c_sign;
  return fuse(product_sign, a, b, c_sign, c);
}

#define BITS(x) __builtin_astype(x, uint)
BUILTIN float fma(float a, float b, float c) { return __builtin_astype(fma_bits(BITS(a), BITS(b), BITS(c)), float); }

#define FMA_OF_LANE(i) fma(a[i], b[i], c[i])
#define VECTOR_FMA(width)                                                                                              \
  BUILTIN float##width fma(float##width a, float##width b, float##width c) {                                           \
    return (float##width)(LANES_##width(FMA_OF_LANE));                                                                 \
  }
VECTOR_FMA(2) VECTOR_FMA(3) VECTOR_FMA(4) VECTOR_FMA(8) VECTOR_FMA(16)
