// For the bodies that each-width.inc includes, where WIDTH is 1, 2, 3, 4, 8 or 16.
#ifndef WIDTHS_H
#define WIDTHS_H

#include <builtins.h>

// A half in memory. The caller may have written it as a half, hence may_alias.
typedef ushort __attribute__((may_alias)) stored_half;

#define SUFFIX_1
#define SUFFIX_2 2
#define SUFFIX_3 3
#define SUFFIX_4 4
#define SUFFIX_8 8
#define SUFFIX_16 16
// N(float) is float or float4, and N(vload) is vload4, as the specification's floatn and vloadn.
#define N(name) JOIN(name, JOIN(SUFFIX_, WIDTH))

// The same bits, as another element type.
#define AS_N(type, value) __builtin_astype((value), N(type))

#define LANES_1(F) F(0)
#define LANES_2(F) LANES_1(F), F(1)
#define LANES_3(F) LANES_2(F), F(2)
#define LANES_4(F) LANES_3(F), F(3)
#define LANES_8(F) LANES_4(F), F(4), F(5), F(6), F(7)
#define LANES_16(F) LANES_8(F), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15)
// F(0), F(1), ...: the elements of a vector literal, or a sequence of expressions.
#define EACH_LANE(F) JOIN(LANES_, WIDTH)(F)

// The "a" forms of the half loads and stores give three elements the room of four.
#define ALIGNED_STRIDE (WIDTH == 3 ? 4 : WIDTH)

#endif
