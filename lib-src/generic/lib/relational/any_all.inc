// Whether the top bit is set in any lane, or in all.
#if IS_SIGNED_INTEGER(ELEMENT)

#define ADD_TO_ANY(i) bits |= LANE(x, i)
BUILTIN int any(gentype x) {
  ELEMENT bits = 0;
  EACH_LANE(ADD_TO_ANY);
  return bits < 0;
}

BUILTIN int all(gentype x) { return !any((gentype)~x); }

#endif
