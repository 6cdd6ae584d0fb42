#include <gentype.h>

#if IS_GPU
HELPER float widened(ushort bits) { return AS(half, bits); }
#else
// This serves devices with no half type, or no subnormal arithmetic, too.
HELD_ONCE float widened(ushort bits) {
  uint magnitude = bits & 0x7fff;
  uint normal = (magnitude << 13) + ((127 - 15) << 23);
  uint not_finite = magnitude << 13 | 0x7f800000;
  // A subnormal half counts units of 2^-24. The product is exact, and a normal float.
  uint subnormal = AS(uint, magnitude * 0x1p-24f);
  uint wide = magnitude < 0x0400 ? subnormal : magnitude < 0x7c00 ? normal : not_finite;
  return AS(float, wide | (bits & 0x8000u) << 16);
}
#endif

#define BODY <shared/vload_half.inc>
#include <each-width.inc>
