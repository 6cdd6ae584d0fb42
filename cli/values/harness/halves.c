// Conversions of halves. LLVM calls these where the processor has no instruction, and not every system's runtime
// library has them.
#include "number.h"

_Float16 __truncdfhf2(double value) {
  // Adding a large number leaves room for just the bits that a half has at this size, and so rounds as it should.
  double size = fabs(value), scale = size < 0x1p-14 ? 0x1p-14 : size < 0x1p16 ? power_of_two(ilogb(size)) : 0;
  uint16_t bits = isnan(value) ? 0x7e00 : 0x7c00;
  if (scale > 0) {
    double steps = (size + scale * 0x1p42 - scale * 0x1p42) / scale * 1024;
    bits = (uint16_t)((ilogb(scale) + 14) * 1024 + (int)steps);
  }
  bits |= signbit(value) ? 0x8000 : 0;
  _Float16 result;
  memcpy(&result, &bits, sizeof bits);
  return result;
}

_Float16 __truncsfhf2(float value) { return __truncdfhf2(value); }

float __extendhfsf2(_Float16 value) {
  uint16_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (float)widen_half(bits);
}
