// The conversions to half, float and double. clspv has the plain ones itself.

// ROUNDED(suffix, mode) is the conversion of x in that mode.
#undef ROUNDED
#if IS_FLOATING(ELEMENT) ? BITS(ELEMENT) <= BITS(RESULT) : BITS(ELEMENT) <= FRACTION_BITS(RESULT)
// The result holds every value of the argument.
#define ROUNDED(suffix, mode) CONVERT(RESULT, x)
#elif WIDTH > 1
#define ROUNDED(suffix, mode) BY_PARTS(suffix)
#elif BITS(RESULT) > 16
#define ROUNDED(suffix, mode) JOIN(rounded_to_, RESULT)(x, mode)
#elif IS_FLOATING(ELEMENT)
#define ROUNDED(suffix, mode) AS(half, half_bits(x, mode))
#else
// An integer that a float cannot hold is far beyond the last half, however it rounds.
#define ROUNDED(suffix, mode) AS(half, half_bits((float)x, mode))
#endif

// A GPU's cast rounds to nearest, whereas Vulkan's may round toward zero.
#if IS_GPU
CONVERSION() { return CONVERT(RESULT, x); }
CONVERSION(_rte) { return CONVERT(RESULT, x); }
#else
CONVERSION(_rte) { return ROUNDED(_rte, TO_NEAREST_EVEN); }
#endif
CONVERSION(_rtz) { return ROUNDED(_rtz, TOWARD_ZERO); }
CONVERSION(_rtp) { return ROUNDED(_rtp, TOWARD_POSITIVE); }
CONVERSION(_rtn) { return ROUNDED(_rtn, TOWARD_NEGATIVE); }
