// For a body that is written once for many types, in a file NAME.inc.
//
// A source names that file in BODY, and includes each-integer.inc, each-floating.inc or both. They include the body
// for each ELEMENT, such as uint, and for each WIDTH, from 1 up to 16.
#ifndef GENTYPE_H
#define GENTYPE_H

#include <lift.h>

// Picks a column from one of the two tables below.
#define FACT(column, subject) APPLY(COLUMN_##column, JOIN(FACTS_, subject), )
#define APPLY(F, ...) F(__VA_ARGS__)
#define COLUMN_1(a, ...) a
#define COLUMN_2(a, b, ...) b
#define COLUMN_3(a, b, c, ...) c
#define COLUMN_4(a, b, c, d, ...) d
#define COLUMN_5(a, b, c, d, e, ...) e
#define COLUMN_6(a, b, c, d, e, f, ...) f

// What is known of each element type: its bits, the signed and the unsigned integer of that size, whether it is an
// integer with a sign, and the bits of its fraction, which an integer lacks.
#define FACTS_char 8, char, uchar, 1, 0
#define FACTS_uchar 8, char, uchar, 0, 0
#define FACTS_short 16, short, ushort, 1, 0
#define FACTS_ushort 16, short, ushort, 0, 0
#define FACTS_int 32, int, uint, 1, 0
#define FACTS_uint 32, int, uint, 0, 0
#define FACTS_long 64, long, ulong, 1, 0
#define FACTS_ulong 64, long, ulong, 0, 0
#define FACTS_half 16, short, ushort, 0, 10
#define FACTS_float 32, int, uint, 0, 23
#define FACTS_double 64, long, ulong, 0, 52

#define BITS(type) FACT(1, type)
#define SIGNED(type) FACT(2, type)
#define UNSIGNED(type) FACT(3, type)
#define IS_SIGNED_INTEGER(type) FACT(4, type)
#define FRACTION_BITS(type) FACT(5, type)
#define IS_FLOATING(type) (FRACTION_BITS(type) > 0)

// The limits of an integer type.
#define MOST(type) ((type)(~0ul >> (64 - BITS(type) + IS_SIGNED_INTEGER(type))))
#define LEAST(type) ((type)~MOST(type))

// The integer of twice the size. Only the GPUs have the last two, and only as scalars.
#define WIDER(type) JOIN(WIDER_, type)
#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong
#define WIDER_long __int128_t
#define WIDER_ulong __uint128_t

// What is known of each width: its suffix, its shape, and the lanes and the suffixes of a vector's two parts.
#define FACTS_1 , SCALAR
#define FACTS_2 2, VECTOR, s0, s1, ,
#define FACTS_3 3, VECTOR, s01, s2, 2,
#define FACTS_4 4, VECTOR, lo, hi, 2, 2
#define FACTS_8 8, VECTOR, lo, hi, 4, 4
#define FACTS_16 16, VECTOR, lo, hi, 8, 8

#define SUFFIX FACT(1, WIDTH)
#define SHAPE FACT(2, WIDTH)
#define FIRST FACT(3, WIDTH)
#define SECOND FACT(4, WIDTH)
#define FIRST_SUFFIX FACT(5, WIDTH)
#define SECOND_SUFFIX FACT(6, WIDTH)

// N(float) is float or float4, and N(vload) is vload4, as the specification's floatn and vloadn.
#define N(name) JOIN(name, SUFFIX)

// These have the specification's meaning: the type at hand, and the integers of its size and width.
#define gentype N(ELEMENT)
#define igentype N(SIGNED(ELEMENT))
#define ugentype N(UNSIGNED(ELEMENT))

// Converts each element as a cast would.
#define CONVERT(type, value) JOIN(CONVERT_, SHAPE)(N(type), value)
#define CONVERT_SCALAR(type, value) ((type)(value))
#define CONVERT_VECTOR(type, value) __builtin_convertvector(value, type)

#define LANE(value, i) JOIN(LANE_OF_, SHAPE)(value, i)
#define LANE_OF_SCALAR(value, i) (value)
#define LANE_OF_VECTOR(value, i) (value)[i]

// F(0), F(1), ...: the elements of a vector literal, or a sequence of expressions.
#define EACH_LANE(F) JOIN(LANES_, WIDTH)(F)
#define LANES_1(F) F(0)
#define LANES_2(F) LANES_1(F), F(1)
#define LANES_3(F) LANES_2(F), F(2)
#define LANES_4(F) LANES_3(F), F(3)
#define LANES_8(F) LANES_4(F), F(4), F(5), F(6), F(7)
#define LANES_16(F) LANES_8(F), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15)

#endif
