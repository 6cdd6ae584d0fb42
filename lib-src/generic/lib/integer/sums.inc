// The integer builtins that add or subtract. None of them overflows on its way.

BUILTIN ugentype abs(gentype x) { return x < (gentype)0 ? -AS(ugentype, x) : AS(ugentype, x); }

IMPORT gentype min(gentype, gentype), max(gentype, gentype);
BUILTIN ugentype abs_diff(gentype x, gentype y) { return AS(ugentype, max(x, y)) - AS(ugentype, min(x, y)); }

// x + y is both 2 (x & y) + (x ^ y) and 2 (x | y) - (x ^ y).
BUILTIN gentype hadd(gentype x, gentype y) { return (x & y) + ((x ^ y) >> 1); }
BUILTIN gentype rhadd(gentype x, gentype y) { return (x | y) - ((x ^ y) >> 1); }

#if WIDTH == 1 && BITS(ELEMENT) < 32
// Older clangs promote these scalars to int, and would saturate at its limits.
IMPORT int clamp(int, int, int);
BUILTIN gentype add_sat(gentype x, gentype y) { return clamp(x + y, LEAST(ELEMENT), MOST(ELEMENT)); }
BUILTIN gentype sub_sat(gentype x, gentype y) { return clamp(x - y, LEAST(ELEMENT), MOST(ELEMENT)); }
#else
BUILTIN gentype add_sat(gentype x, gentype y) { return __builtin_elementwise_add_sat(x, y); }
BUILTIN gentype sub_sat(gentype x, gentype y) { return __builtin_elementwise_sub_sat(x, y); }
#endif
