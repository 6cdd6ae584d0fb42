// The header that every source includes first: OpenCL's type names, and the macros that spell out overloads.
// The library is compiled without clang's OpenCL declarations, so it cannot call a builtin that it does not define.
#ifndef BUILTINS_H
#define BUILTINS_H

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// clcforge defines this as the attributes of the inlining policy.
#ifndef BUILTIN_INLINING
#define BUILTIN_INLINING
#endif

#define BUILTIN __attribute__((overloadable)) BUILTIN_INLINING
// A helper leaves no definition behind, so every function of the library has the policy.
#define HELPER static inline __attribute__((overloadable, always_inline))

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;

// A half in memory, for targets without the type too. The caller may have written it as a half, hence may_alias.
typedef ushort __attribute__((may_alias)) stored_half;

#ifdef cl_khr_fp16
#define IF_HALF(...) __VA_ARGS__
#else
#define IF_HALF(...)
#endif

#ifdef cl_khr_fp64
#define IF_DOUBLE(...) __VA_ARGS__
#else
#define IF_DOUBLE(...)
#endif

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define IF_GENERIC_SPACE(...) __VA_ARGS__
#else
#define IF_GENERIC_SPACE(...)
#endif

// F(type, the signed integer of its size, the unsigned one)
#define EACH_FLOATING_TYPE(F) IF_HALF(F(half, short, ushort)) F(float, int, uint) IF_DOUBLE(F(double, long, ulong))
#define EACH_TYPE(F)                                                                                                   \
  F(char, char, uchar) F(uchar, char, uchar) F(short, short, ushort) F(ushort, short, ushort)                          \
  F(int, int, uint) F(uint, int, uint) F(long, long, ulong) F(ulong, long, ulong)                                      \
  EACH_FLOATING_TYPE(F)

// F(address space, ...)
#define EACH_WRITABLE_SPACE(F, ...)                                                                                    \
  F(__private, __VA_ARGS__) F(__local, __VA_ARGS__) F(__global, __VA_ARGS__)                                           \
  IF_GENERIC_SPACE(F(__generic, __VA_ARGS__))
#define EACH_SPACE(F, ...) EACH_WRITABLE_SPACE(F, __VA_ARGS__) F(__constant, __VA_ARGS__)

#define DECLARE_VECTOR(type, width) typedef type type##width __attribute__((ext_vector_type(width)));
#define DECLARE_VECTORS(type, signed_type, unsigned_type)                                                              \
  DECLARE_VECTOR(type, 2) DECLARE_VECTOR(type, 3) DECLARE_VECTOR(type, 4) DECLARE_VECTOR(type, 8)                      \
  DECLARE_VECTOR(type, 16)
EACH_TYPE(DECLARE_VECTORS)

// The rest is for the bodies that each-width.inc includes, where WIDTH is 1, 2, 3, 4, 8 or 16.

#define SUFFIX_1
#define SUFFIX_2 2
#define SUFFIX_3 3
#define SUFFIX_4 4
#define SUFFIX_8 8
#define SUFFIX_16 16
// N(float) is float or float4, and N(vload) is vload4, as the specification's floatn and vloadn.
#define N(name) JOIN(name, JOIN(SUFFIX_, WIDTH))

// The same bits, as another element type.
#define AS(type, value) __builtin_astype((value), N(type))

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
