// The header that every source includes first: OpenCL's type names, and the macros that spell out overloads.
// The library is compiled without clang's OpenCL declarations, so a source declares each builtin that it calls.
#ifndef BUILTINS_H
#define BUILTINS_H

#include <device.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// clcforge defines this as the attributes of the inlining policy.
#ifndef BUILTIN_INLINING
#define BUILTIN_INLINING
#endif

// Begins the definition of an exported function.
#define BUILTIN __attribute__((overloadable)) BUILTIN_INLINING
// Begins the declaration of a builtin that another source or the consumer defines.
#define IMPORT __attribute__((overloadable))
// Begins a function that is part of its callers.
#define HELPER static inline __attribute__((overloadable, always_inline, unused))
// Begins a function that many builtins call. The library holds it once, and the consumer inlines it like a builtin.
#define HELD_ONCE static __attribute__((unused)) BUILTIN
// Begins a long function that few arguments need, and that is therefore not copied into its callers.
#define RARE static __attribute__((noinline, unused))

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

// The same bits, as another type of the same size.
#define AS(type, value) __builtin_astype((value), type)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;

#if HAS_GENERIC_OVERLOADS
#define IF_GENERIC_SPACE(...) __VA_ARGS__
#else
#define IF_GENERIC_SPACE(...)
#endif

// F(address space, ...)
#define EACH_WRITABLE_SPACE(F, ...)                                                                                    \
  F(__private, __VA_ARGS__) F(__local, __VA_ARGS__) F(__global, __VA_ARGS__)                                           \
  IF_GENERIC_SPACE(F(__generic, __VA_ARGS__))
#define EACH_SPACE(F, ...) EACH_WRITABLE_SPACE(F, __VA_ARGS__) F(__constant, __VA_ARGS__)

#define DECLARE_VECTOR(type, width) typedef type type##width __attribute__((ext_vector_type(width)));
#define DECLARE_VECTORS(type)                                                                                          \
  DECLARE_VECTOR(type, 2) DECLARE_VECTOR(type, 3) DECLARE_VECTOR(type, 4) DECLARE_VECTOR(type, 8)                      \
  DECLARE_VECTOR(type, 16)
DECLARE_VECTORS(char) DECLARE_VECTORS(uchar) DECLARE_VECTORS(short) DECLARE_VECTORS(ushort)
DECLARE_VECTORS(int) DECLARE_VECTORS(uint) DECLARE_VECTORS(long) DECLARE_VECTORS(ulong)
DECLARE_VECTORS(half) DECLARE_VECTORS(float) DECLARE_VECTORS(double)

#endif
