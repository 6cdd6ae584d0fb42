// From a half's bits to a float, on targets with no half type or no subnormal arithmetic too.

HELPER N(float) widen_half(N(ushort) stored) {
  N(uint) bits = CONVERT(uint, stored);
  N(uint) magnitude = bits & 0x7fffu;

  N(uint) normal = (magnitude << 13) + ((127u - 15u) << 23);
  N(uint) not_finite = (magnitude << 13) | 0x7f800000u;
  // A subnormal half counts units of 2^-24. The product is exact, and a normal float.
  N(uint) subnormal = AS_N(uint, CONVERT(float, magnitude) * 0x1p-24f);

  N(uint) widened = magnitude < 0x0400u ? subnormal : magnitude < 0x7c00u ? normal : not_finite;
  return AS_N(float, widened | (bits & 0x8000u) << 16);
}
