// NVIDIA's approximating instructions, in place of generic/include/math/hardware.h.
#ifndef MATH_HARDWARE_H
#define MATH_HARDWARE_H

#include <math/estimates.h>

#define INSTRUCTION(name, mnemonic)                                                                                    \
  HELPER float name(float x) {                                                                                         \
    float result;                                                                                                      \
    ESTIMATE(mnemonic, result, x);                                                                                     \
    return result;                                                                                                     \
  }

INSTRUCTION(hardware_cos, "cos")
INSTRUCTION(hardware_exp2, "ex2")
INSTRUCTION(hardware_log2, "lg2")
INSTRUCTION(hardware_recip, "rcp")
INSTRUCTION(hardware_rsqrt, "rsqrt")
INSTRUCTION(hardware_sin, "sin")
INSTRUCTION(hardware_sqrt, "sqrt")

#endif
