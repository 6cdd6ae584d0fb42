// Made by tools/ln2.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define LOG2_E (0x1.71547652b82fep0)
#define LN2 (0x1.62e42fefa39efp-1)
#define LN2_HI (0x1.62e43p-1)
#define LN2_LO (-0x1.05c610ca86c39p-29)
#else
#define LOG2_E (0x1.715476p0f)
#define LN2 (0x1.62e43p-1f)
#define LN2_HI (0x1.62e4p-1f)
#define LN2_LO (0x1.7f7d1cp-20f)
#endif
