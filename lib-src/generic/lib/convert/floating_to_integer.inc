// A cast rounds toward zero, and the other modes round to a whole number first. Without saturation, an argument beyond
// the result's range is as undefined as in a cast. clspv has the plain conversions itself.

IMPORT gentype rint(gentype), ceil(gentype), floor(gentype);
IMPORT int isnan(ELEMENT);

#if IS_GPU
CONVERSION() { return CONVERT(RESULT, x); }
#endif
CONVERSION(_rte) { return CONVERT(RESULT, rint(x)); }
CONVERSION(_rtz) { return CONVERT(RESULT, x); }
CONVERSION(_rtp) { return CONVERT(RESULT, ceil(x)); }
CONVERSION(_rtn) { return CONVERT(RESULT, floor(x)); }

CONVERSION(_sat) {
#if WIDTH > 1
  return BY_PARTS(_sat);
#elif BITS(ELEMENT) == 16
  // A half cannot hold the limits of most integers.
  return NAME(_sat)((float)x);
#elif IS_GPU && BITS(RESULT) == 32
  return JOIN(saturated_to_, RESULT)(x);
#elif BITS(RESULT) <= FRACTION_BITS(ELEMENT)
  // The argument's type holds both limits.
  IMPORT gentype clamp(gentype, gentype, gentype);
  return isnan(x) ? 0 : (RESULT)clamp(x, (gentype)LEAST(RESULT), (gentype)MOST(RESULT));
#else
  // Both bounds are exact, being zero or powers of two.
  const gentype least = LEAST(RESULT), beyond_most = 2 * (gentype)(MOST(RESULT) / 2 + 1);
  return isnan(x) ? 0 : x <= least ? LEAST(RESULT) : x >= beyond_most ? MOST(RESULT) : (RESULT)x;
#endif
}
CONVERSION(_sat_rte) { return NAME(_sat)(rint(x)); }
CONVERSION(_sat_rtz) { return NAME(_sat)(x); }
CONVERSION(_sat_rtp) { return NAME(_sat)(ceil(x)); }
CONVERSION(_sat_rtn) { return NAME(_sat)(floor(x)); }
