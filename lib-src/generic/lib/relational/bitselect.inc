// Each bit comes from y where that of the mask is set, and otherwise from x.

BUILTIN gentype bitselect(gentype x, gentype y, gentype mask) {
  ugentype bits = AS(ugentype, x) ^ ((AS(ugentype, x) ^ AS(ugentype, y)) & AS(ugentype, mask));
  return AS(gentype, bits);
}
