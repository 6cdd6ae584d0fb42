// a * b + c, rounded once.
//
// Without the instruction, the sum is formed in integers of two words, which hold the whole product of the
// significands. That needs neither subnormals nor a wider type.
#include <math/exponent.h>
#include <math/pair.h>

#if HAS_FMA

BUILTIN real fma(real a, real b, real c) { return mul_add(a, b, c); }
IF_FLOAT(BUILTIN half fma(half a, half b, half c) { return __builtin_fmaf16(a, b, c); })

#else

IMPORT real_bits mul_hi(real_bits, real_bits);

typedef struct {
  real_bits high;
  real_bits low;
} wide;

HELPER wide add(wide a, wide b) {
  real_bits low = a.low + b.low;
  return (wide){a.high + b.high + (low < a.low), low};
}

HELPER wide negate_if(bool condition, wide a) { return condition ? (wide){~a.high + (a.low == 0), -a.low} : a; }

// The bits that a shift to the left by `count` pushes out of a word.
HELPER real_bits pushed_out(real_bits word, int count) { return word >> 1 >> (REAL_WIDTH - 1 - count); }

// The last bit of the result is set if any bit was lost, which is all that rounding needs to know of them.
HELPER real_bits shift_right_sticky(real_bits word, int count) {
  if (count >= REAL_WIDTH) count = REAL_WIDTH - 1;
  return word >> count | (word >> count << count != word);
}

HELPER wide shift_right_sticky(wide a, int count) {
  if (count >= REAL_WIDTH) return (wide){0, shift_right_sticky(a.high, count - REAL_WIDTH) | (a.low != 0)};
  return (wide){a.high >> count, a.high << 1 << (REAL_WIDTH - 1 - count) | shift_right_sticky(a.low, count)};
}

// The bits of the real nearest to `value`, which is not zero. Its top bit is clear, and the next stands for 2^exponent.
HELPER real_bits rounded(wide value, int exponent) {
  // Terms that cancel so far end in zeros, so the leading one is not the last bit.
  if (value.high == 0) {
    value = (wide){value.low >> 1, value.low << (REAL_WIDTH - 1)};
    exponent -= REAL_WIDTH - 1;
  }
  int shift = leading_zeros(value.high) - 1;
  real_bits digits = value.high << shift | pushed_out(value.low, shift) | (value.low << shift != 0);
  exponent -= shift;
  if (exponent > EXPONENT_BIAS) return INFINITY_BITS;
  int normal_exponent = nearest_normal_exponent(exponent);
  digits = shift_right_sticky(digits, normal_exponent - exponent);

  // Just under half of the last place is added, and one more to an odd number, so that a tie goes to the even one.
  const int dropped = EXPONENT_WIDTH - 1;
  real_bits significand = (digits + (1 << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
  // The leading one, and any carry from rounding, add themselves to the exponent field.
  return ((real_bits)(normal_exponent - LEAST_EXPONENT) << FRACTION_WIDTH) + significand;
}

// All three are finite, and neither factor is zero.
//
// Both terms start two or three bits below the top, which leaves room for a carry and a sign. They end in at least 14
// zeros, so aligning them loses bits only when they are too far apart to cancel.
HELPER real fused(real a, real b, real c) {
  unpacked x = unpack(a), y = unpack(b), z = unpack(c);
  real_bits first = x.significand << (EXPONENT_WIDTH - 1), second = y.significand << (EXPONENT_WIDTH - 1);
  wide product = {mul_hi(first, second), first * second};
  wide addend = {has_zero_bits(c) ? 0 : z.significand << (EXPONENT_WIDTH - 2), 0};
  int product_exponent = x.exponent + y.exponent + 2;
  int gap = has_zero_bits(c) ? 0 : z.exponent + 1 - product_exponent;

  bool is_addend_larger = gap > 0;
  wide larger = is_addend_larger ? addend : product;
  wide smaller = shift_right_sticky(is_addend_larger ? product : addend, is_addend_larger ? gap : -gap);
  real_bits product_sign = (bits_of(a) ^ bits_of(b)) & SIGN_BIT, addend_sign = bits_of(c) & SIGN_BIT;
  wide sum = add(larger, negate_if(product_sign != addend_sign, smaller));
  if ((sum.high | sum.low) == 0) return 0;

  real_bits borrow = sum.high & SIGN_BIT;
  real_bits size = rounded(negate_if(borrow != 0, sum), product_exponent + (is_addend_larger ? gap : 0));
  return from_bits(((is_addend_larger ? addend_sign : product_sign) ^ borrow) | size);
}

// A factor is zero or not finite, or c is not finite. The size of a finite product then plays no part.
HELPER real fma_of_special(real a, real b, real c) {
  real_bits product_sign = (bits_of(a) ^ bits_of(b)) & SIGN_BIT;
  if (is_nan(a) || is_nan(b) || is_nan(c)) return NAN;
  if (is_finite(a) && is_finite(b)) return has_zero_bits(c) ? from_bits(product_sign & bits_of(c)) : c;
  real_bits infinity = product_sign | INFINITY_BITS;
  return has_zero_bits(a) || has_zero_bits(b) || bits_of(c) == (infinity ^ SIGN_BIT) ? NAN : from_bits(infinity);
}

BUILTIN real fma(real a, real b, real c) {
  bool is_ordinary = is_finite(a) && is_finite(b) && is_finite(c) && !has_zero_bits(a) && !has_zero_bits(b);
  return is_ordinary ? fused(a, b, c) : fma_of_special(a, b, c);
}

#ifndef IN_DOUBLE
// The product of two halves is an exact float. An inexact sum goes to its odd neighbour, which is neither a half nor a
// tie between two, and so rounds to a half just as the exact sum does.
BUILTIN half fma(half a, half b, half c) {
  pair sum = exact_sum(settled((float)a * (float)b), c);
  if (has_zero_bits(sum.lo) || !is_finite(sum.hi)) return sum.hi;
  uint toward_zero = bits_of(sum.hi) - (has_sign(sum.lo) != has_sign(sum.hi));
  return from_bits(toward_zero | 1);
}
#endif

#endif
