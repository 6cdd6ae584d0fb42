#include "number.h"

static uint64_t encode_float(Type type, long double value, Rounding rounding) {
  uint64_t sign = signbit(value) ? sign_bit(type) : 0, infinity = infinity_bits(type);
  if (isnan(value)) return infinity | quiet_bit(type);
  if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);
  if (rounding == TO_NEAREST && type.bits == 64)
    return (union {
             double value;
             uint64_t bits;
           }){(double)value}
        .bits;
  if (rounding == TO_NEAREST && type.bits == 32)
    return (union {
             float value;
             uint32_t bits;
           }){(float)value}
        .bits;
  bool is_away = rounding == (sign ? DOWNWARD : UPWARD);
  int exponent = ilogbl(value);
  if (exponent > max_exponent(type)) return sign | (rounding == TO_NEAREST || is_away ? infinity : infinity - 1);
  if (exponent < min_exponent(type)) exponent = min_exponent(type);
  long double steps = ldexpl(fabsl(value), fraction_bits(type) - exponent);
  steps = rounding == TO_NEAREST ? rintl(steps) : is_away ? ceill(steps) : floorl(steps);
  // A carry moves on into the exponent, and from the largest number to infinity.
  return sign | (((uint64_t)(exponent - min_exponent(type)) << fraction_bits(type)) + (uint64_t)steps);
}

uint64_t encode(Type type, long double value, Rounding rounding) {
  if (type.kind == FLOATING) return encode_float(type, value, rounding);
  if (value == (double)value && fabsl(value) < 0x1p53L) return (uint64_t)(int64_t)(double)value & low_bits(type.bits);
  uint64_t magnitude = fabsl(value) < 0x1p64L ? (uint64_t)fabsl(value) : 0;
  return (value < 0 ? -magnitude : magnitude) & low_bits(type.bits);
}
