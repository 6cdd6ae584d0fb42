// The point that lies a share of the way from x to y.

IMPORT gentype mad(gentype, gentype, gentype);

BUILTIN gentype mix(gentype x, gentype y, gentype share) { return mad(y - x, share, x); }

#if WIDTH > 1
BUILTIN gentype mix(gentype x, gentype y, ELEMENT share) { return mix(x, y, (gentype)share); }
#endif
