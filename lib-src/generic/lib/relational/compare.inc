// The tests of floating-point numbers. OpenCL's operators give the same as they do: 1 for a scalar, and -1 in a vector.

#undef truth
#if WIDTH == 1
#define truth int
#else
#define truth igentype
#endif

IMPORT gentype fabs(gentype);

BUILTIN truth isequal(gentype x, gentype y) { return x == y; }
BUILTIN truth isnotequal(gentype x, gentype y) { return x != y; }
BUILTIN truth isgreater(gentype x, gentype y) { return x > y; }
BUILTIN truth isgreaterequal(gentype x, gentype y) { return x >= y; }
BUILTIN truth isless(gentype x, gentype y) { return x < y; }
BUILTIN truth islessequal(gentype x, gentype y) { return x <= y; }
BUILTIN truth islessgreater(gentype x, gentype y) { return (x < y) | (x > y); }
BUILTIN truth isordered(gentype x, gentype y) { return (x == x) & (y == y); }
BUILTIN truth isunordered(gentype x, gentype y) { return (x != x) | (y != y); }

BUILTIN truth isnan(gentype x) { return x != x; }
BUILTIN truth isinf(gentype x) { return fabs(x) == (ELEMENT)__builtin_inff(); }
BUILTIN truth isfinite(gentype x) { return fabs(x) < (ELEMENT)__builtin_inff(); }
BUILTIN truth signbit(gentype x) { return AS(igentype, x) < (igentype)0; }

BUILTIN truth isnormal(gentype x) {
  const ugentype least_normal = (UNSIGNED(ELEMENT))1 << FRACTION_BITS(ELEMENT);
  return isfinite(x) & (fabs(x) >= AS(gentype, least_normal));
}
