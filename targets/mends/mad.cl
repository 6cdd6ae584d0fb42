// libclc 23's __clc_mad is a contracted multiply-add. LLVM's SPIR-V back end writes that as the instruction `fma`, which
// Mesa turns into a call of the library's software fma, which uses __clc_mad. The instruction `mad` is what was meant,
// but a driver need not fuse it. So whatever leaves its bound without fusing gets something more exact here.
#define OVERLOAD __attribute__((overloadable))
#define WIDTHS(DEFINE) DEFINE() DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(8) DEFINE(16)

// The description renames __clc_mad to the second function in the sources whose double overloads need fusing.
#define DEFINE_BOTH(T, PLAIN, FUSED)                                                                                   \
  OVERLOAD T __clc_mad(T a, T b, T c) { return PLAIN; }                                                                \
  OVERLOAD T __clc_mad_fusing_doubles(T a, T b, T c) { return FUSED; }

#define DEFINE_FLOAT(N)                                                                                                \
  OVERLOAD float##N mad(float##N, float##N, float##N);                                                                 \
  DEFINE_BOTH(float##N, mad(a, b, c), mad(a, b, c))
WIDTHS(DEFINE_FLOAT)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define DEFINE_DOUBLE(N)                                                                                               \
  OVERLOAD double##N mad(double##N, double##N, double##N);                                                             \
  DEFINE_BOTH(double##N, mad(a, b, c), __builtin_elementwise_fma(a, b, c))
WIDTHS(DEFINE_DOUBLE)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// The product of two halves is exact as a float, so in floats it makes no difference whether mad is fused.
#define AS_FLOATS(N, x) __builtin_convertvector(x, float##N)
#define IN_FLOATS(N) __builtin_convertvector(mad(AS_FLOATS(N, a), AS_FLOATS(N, b), AS_FLOATS(N, c)), half##N)
#define DEFINE_HALF(N) DEFINE_BOTH(half##N, IN_FLOATS(N), IN_FLOATS(N))
DEFINE_BOTH(half, (half)mad((float)a, (float)b, (float)c), __clc_mad(a, b, c))
DEFINE_HALF(2) DEFINE_HALF(3) DEFINE_HALF(4) DEFINE_HALF(8) DEFINE_HALF(16)
#endif
