// A plain loop over one builtin and the C library's wider function. It shares nothing with the harness, so it serves as
// a yardstick for that one's speed and as a second opinion.
//
// Compile with TYPE, WIDE, BUILTIN, REFERENCE and ARGUMENTS defined. `PROGRAM STEP BOUND` tries every STEP-th pattern
// of the top 32 bits, and prints how many results are out by more than BOUND ulp. Subnormal floats are left out.
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if ARGUMENTS == 1
TYPE BUILTIN(TYPE);
#define CALL(function) function(x)
#else
TYPE BUILTIN(TYPE, TYPE);
#define CALL(function) function(x, y)
#endif

static const int is_float = sizeof(TYPE) == 4;

static TYPE with_bits(uint64_t bits) {
  TYPE value;
  uint32_t top = (uint32_t)(bits >> 32);
  memcpy(&value, is_float ? (void *)&top : (void *)&bits, sizeof value);
  return value;
}

int main(int count, char **words) {
  if (count != 3) return 2;
  uint64_t step = strtoull(words[1], NULL, 10), noise = 1, wrong = 0;
  WIDE bound = atof(words[2]), least = is_float ? FLT_MIN : DBL_MIN, most = is_float ? FLT_MAX : DBL_MAX;
  WIDE epsilon = is_float ? FLT_EPSILON : DBL_EPSILON;
  for (uint64_t top = 0; top >> 32 == 0; top += step) {
    noise = noise * 6364136223846793005 + 1442695040888963407;
    TYPE x = with_bits(top << 32 | noise >> 32),
         y = ARGUMENTS == 1 ? 1 : ldexp((int64_t)noise, -56 - (int)(noise >> 20 & 15));
    // Most doubles are too large or too small to be of interest, so every other one is brought near 1.
    if (!is_float && noise >> 19 & 1 && isnormal(x)) x = ldexp(x, (int)(noise >> 12 & 31) - 21 - ilogb(x));
    // Some builtins index a table with their argument before they look at it.
    if (step > 1 && !(fabs(x) >= least && fabs(x) < 0x1p30)) continue;
    WIDE got = CALL(BUILTIN), wanted = CALL(REFERENCE), size = wanted < 0 ? -wanted : wanted;
    if (!(size >= 2 * least && size < most / 2)) continue;
    WIDE error = got < wanted ? wanted - got : got - wanted;
    if (error <= bound * epsilon * size / 2) continue;
    wrong += !(error <= bound * ldexpl(epsilon, ilogbl(size)));
  }
  printf("%llu\n", (unsigned long long)wrong);
}
