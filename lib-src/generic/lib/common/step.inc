// The steps from 0 to 1: a sudden one, and Hermite's cubic between two edges.

IMPORT gentype clamp(gentype, gentype, gentype);

BUILTIN gentype step(gentype edge, gentype x) { return x < edge ? (gentype)0 : (gentype)1; }

BUILTIN gentype smoothstep(gentype start, gentype end, gentype x) {
  gentype t = clamp((x - start) / (end - start), (gentype)0, (gentype)1);
  return t * t * (3 - 2 * t);
}

#if WIDTH > 1
BUILTIN gentype step(ELEMENT edge, gentype x) { return step((gentype)edge, x); }
BUILTIN gentype smoothstep(ELEMENT start, ELEMENT end, gentype x) {
  return smoothstep((gentype)start, (gentype)end, x);
}
#endif
