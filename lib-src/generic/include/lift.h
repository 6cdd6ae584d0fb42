// Makes the vector forms of a scalar builtin. There is one macro for each shape of signature.
//
// Each width calls the builtin on its two halves, so that the library stays small however long the scalar code is.
// Under math/, where clang optimises the scalar code, the macros belong apart from it, in a file named vectors.cl.
// clang would otherwise copy that code into every width.
#ifndef LIFT_H
#define LIFT_H

#include <builtins.h>

// F(width, the width of the first part, that of the second, the lanes of the first, those of the second, ...)
#define EACH_SPLIT(F, ...)                                                                                             \
  F(2, , , s0, s1, __VA_ARGS__)                                                                                        \
  F(3, 2, , s01, s2, __VA_ARGS__)                                                                                      \
  F(4, 2, 2, lo, hi, __VA_ARGS__) F(8, 4, 4, lo, hi, __VA_ARGS__) F(16, 8, 8, lo, hi, __VA_ARGS__)

// R name(A)
#define LIFT_1(R, name, A) IMPORT R name(A); EACH_SPLIT(SPLIT_1, R, name, A)
#define SPLIT_1(n, n1, n2, first, second, R, name, A)                                                                  \
  BUILTIN R##n name(A##n x) { return (R##n)(name(x.first), name(x.second)); }

// R name(A, B)
#define LIFT_2(R, name, A, B) IMPORT R name(A, B); EACH_SPLIT(SPLIT_2, R, name, A, B)
#define SPLIT_2(n, n1, n2, first, second, R, name, A, B)                                                               \
  BUILTIN R##n name(A##n x, B##n y) { return (R##n)(name(x.first, y.first), name(x.second, y.second)); }

// R name(A, B, C)
#define LIFT_3(R, name, A, B, C) IMPORT R name(A, B, C); EACH_SPLIT(SPLIT_3, R, name, A, B, C)
#define SPLIT_3(n, n1, n2, first, second, R, name, A, B, C)                                                            \
  BUILTIN R##n name(A##n x, B##n y, C##n z) {                                                                          \
    return (R##n)(name(x.first, y.first, z.first), name(x.second, y.second, z.second));                                \
  }

// The two shapes below store a second result, of type S. The scalar code takes a private pointer, and the overloads
// for the other address spaces copy from there. F(address space, ...)
#define EACH_SHARED_SPACE(F, ...)                                                                                      \
  F(__local, __VA_ARGS__) F(__global, __VA_ARGS__) IF_GENERIC_SPACE(F(__generic, __VA_ARGS__))

// R name(R, S *)
#define LIFT_1_STORING(R, name, S)                                                                                     \
  IMPORT R name(R, __private S *);                                                                                     \
  EACH_SHARED_SPACE(COPY_1, R, name, S) EACH_SPLIT(SPLIT_1_STORING, R, name, S)
#define SPLIT_1_STORING(n, n1, n2, first, second, R, name, S)                                                          \
  BUILTIN R##n name(R##n x, __private S##n *out) {                                                                     \
    S##n1 a;                                                                                                           \
    S##n2 b;                                                                                                           \
    R##n result = (R##n)(name(x.first, &a), name(x.second, &b));                                                       \
    *out = (S##n)(a, b);                                                                                               \
    return result;                                                                                                     \
  }                                                                                                                    \
  EACH_SHARED_SPACE(COPY_1, R##n, name, S##n)
#define COPY_1(space, R, name, S)                                                                                      \
  BUILTIN R name(R x, space S *out) {                                                                                  \
    S stored;                                                                                                          \
    R result = name(x, &stored);                                                                                       \
    *out = stored;                                                                                                     \
    return result;                                                                                                     \
  }

// R name(R, R, S *)
#define LIFT_2_STORING(R, name, S)                                                                                     \
  IMPORT R name(R, R, __private S *);                                                                                  \
  EACH_SHARED_SPACE(COPY_2, R, name, S) EACH_SPLIT(SPLIT_2_STORING, R, name, S)
#define SPLIT_2_STORING(n, n1, n2, first, second, R, name, S)                                                          \
  BUILTIN R##n name(R##n x, R##n y, __private S##n *out) {                                                             \
    S##n1 a;                                                                                                           \
    S##n2 b;                                                                                                           \
    R##n result = (R##n)(name(x.first, y.first, &a), name(x.second, y.second, &b));                                    \
    *out = (S##n)(a, b);                                                                                               \
    return result;                                                                                                     \
  }                                                                                                                    \
  EACH_SHARED_SPACE(COPY_2, R##n, name, S##n)
#define COPY_2(space, R, name, S)                                                                                      \
  BUILTIN R name(R x, R y, space S *out) {                                                                             \
    S stored;                                                                                                          \
    R result = name(x, y, &stored);                                                                                    \
    *out = stored;                                                                                                     \
    return result;                                                                                                     \
  }

#endif
