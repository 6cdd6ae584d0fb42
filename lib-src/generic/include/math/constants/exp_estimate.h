// Made by tools/exp_estimate.sollya. Change that script, and run `npm run constants`.
#pragma once

#include <math/real.h>

#ifdef IN_DOUBLE
#else
#define OCTAVES_OF_E_HI (0x1.715476p0f)
#define OCTAVES_OF_E_LO (0x1.4ae0cp-26f)
#define OCTAVES_OF_TEN_HI (0x1.a934fp1f)
#define OCTAVES_OF_TEN_LO (0x1.2f346ep-24f)
#endif
