// The switches for what differs between the targets. No other source tests a compiler's own macros.
#ifndef DEVICE_H
#define DEVICE_H

// A GPU's library is compiled by LLVM itself, so it may use LLVM's intrinsics, and it defines every builtin.
// Mesa and clspv have their own code for the simplest builtins, such as fabs, and the library imports those by name.
#if defined(__AMDGCN__) || defined(__NVPTX__)
#define IS_GPU 1
#else
#define IS_GPU 0
#endif

// Whether a fused multiply-add is one instruction. Vulkan may split an fma, and Mesa may call this library for it.
#define HAS_FMA IS_GPU

// Whether the consumer's compiler may rewrite floating-point code by the rules of real numbers, as Mesa's does.
#define MAY_REASSOCIATE (!IS_GPU)

// On nvptx a generic pointer and a private one have the same mangled name, so one overload serves both.
#ifdef __NVPTX__
#define HAS_GENERIC_OVERLOADS 0
#else
#define HAS_GENERIC_OVERLOADS 1
#endif

#endif
