// Made by tools/degrees.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#define DEGREES_PER_RADIAN (0x1.ca5dc1a63c1f8p5)
#define RADIANS_PER_DEGREE (0x1.1df46a2529d39p-6)
#else
#define DEGREES_PER_RADIAN (0x1.ca5dc2p5f)
#define RADIANS_PER_DEGREE (0x1.1df46ap-6f)
#endif
