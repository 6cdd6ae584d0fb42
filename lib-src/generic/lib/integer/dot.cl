// The dot products of cl_khr_integer_dot_product. Four products of bytes cannot overflow an int.
#include <builtins.h>

IMPORT int add_sat(int, int);
IMPORT uint add_sat(uint, uint);

HELPER int sum_of(int4 terms) { return terms.x + terms.y + terms.z + terms.w; }

// A packed operand has its first element in its lowest byte, as a vector has on these little-endian devices.
#define DOT_PRODUCTS(R, A, B, signs)                                                                                   \
  BUILTIN R dot(A x, B y) { return sum_of(__builtin_convertvector(x, int4) * __builtin_convertvector(y, int4)); }      \
  BUILTIN R dot_acc_sat(A x, B y, R sum) { return add_sat(dot(x, y), sum); }                                           \
  BUILTIN R dot_4x8packed_##signs##_##R(uint x, uint y) { return dot(AS(A, x), AS(B, y)); }                            \
  BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint x, uint y, R sum) { return dot_acc_sat(AS(A, x), AS(B, y), sum); }

DOT_PRODUCTS(uint, uchar4, uchar4, uu)
DOT_PRODUCTS(int, char4, char4, ss)
DOT_PRODUCTS(int, uchar4, char4, us)
DOT_PRODUCTS(int, char4, uchar4, su)
