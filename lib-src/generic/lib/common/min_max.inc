// min, max and clamp. For floating-point numbers they pass over a NaN, as fmin and fmax do.

#if IS_FLOATING(ELEMENT)
IMPORT gentype fmin(gentype, gentype), fmax(gentype, gentype);
BUILTIN gentype min(gentype x, gentype y) { return fmin(x, y); }
BUILTIN gentype max(gentype x, gentype y) { return fmax(x, y); }
#else
BUILTIN gentype min(gentype x, gentype y) { return __builtin_elementwise_min(x, y); }
BUILTIN gentype max(gentype x, gentype y) { return __builtin_elementwise_max(x, y); }
#endif

BUILTIN gentype clamp(gentype x, gentype low, gentype high) { return min(max(x, low), high); }

#if WIDTH > 1
BUILTIN gentype min(gentype x, ELEMENT y) { return min(x, (gentype)y); }
BUILTIN gentype max(gentype x, ELEMENT y) { return max(x, (gentype)y); }
BUILTIN gentype clamp(gentype x, ELEMENT low, ELEMENT high) { return clamp(x, (gentype)low, (gentype)high); }
#endif
