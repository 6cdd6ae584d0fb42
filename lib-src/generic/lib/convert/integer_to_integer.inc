// Between integers there is nothing to round, so all modes are alike. clspv has the plain conversions itself.

#if IS_GPU
CONVERSION() { return CONVERT(RESULT, x); }
#endif
CONVERSION(_rte) { return CONVERT(RESULT, x); }
CONVERSION(_rtz) { return CONVERT(RESULT, x); }
CONVERSION(_rtp) { return CONVERT(RESULT, x); }
CONVERSION(_rtn) { return CONVERT(RESULT, x); }

// A limit of the result matters only if the argument can pass it, and then the argument's type can hold it.
CONVERSION(_sat) {
  IMPORT gentype min(gentype, gentype), max(gentype, gentype);
#if IS_SIGNED_INTEGER(ELEMENT) && (!IS_SIGNED_INTEGER(RESULT) || BITS(RESULT) < BITS(ELEMENT))
  x = max(x, (gentype)LEAST(RESULT));
#endif
#if BITS(RESULT) - IS_SIGNED_INTEGER(RESULT) < BITS(ELEMENT) - IS_SIGNED_INTEGER(ELEMENT)
  x = min(x, (gentype)MOST(RESULT));
#endif
  return CONVERT(RESULT, x);
}
CONVERSION(_sat_rte) { return NAME(_sat)(x); }
CONVERSION(_sat_rtz) { return NAME(_sat)(x); }
CONVERSION(_sat_rtp) { return NAME(_sat)(x); }
CONVERSION(_sat_rtn) { return NAME(_sat)(x); }
