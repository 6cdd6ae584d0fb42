// The major versions of LLVM that clcforge works with.

export const oldestLlvm = 14;

/** Older ones lack _Float16 on x86, and opaque pointers. */
export const oldestLlvmForValues = 15;

/** No version above it is asked for. */
export const newestLlvm = 23;
