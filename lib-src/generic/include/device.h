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

// Whether memory may be read as another type than it was declared with. Vulkan's buffers have one type each.
#ifdef FOR_CLSPV
#define MAY_CAST_POINTERS 0
#else
#define MAY_CAST_POINTERS 1
#endif

// Whether a product of 24-bit integers is quicker than one of 32 bits.
#ifdef __AMDGCN__
#define HAS_QUICK_MUL24 1
#else
#define HAS_QUICK_MUL24 0
#endif

// On nvptx a generic pointer and a private one have the same mangled name, so one overload serves both.
#ifdef __NVPTX__
#define HAS_GENERIC_OVERLOADS 0
#else
#define HAS_GENERIC_OVERLOADS 1
#endif

#endif
