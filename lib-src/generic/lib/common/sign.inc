// 1 or -1 by the sign of x. A zero keeps its sign, and a NaN gives 0.

IMPORT gentype copysign(gentype, gentype);

BUILTIN gentype sign(gentype x) { return x != x ? (gentype)0 : copysign(x == 0 ? (gentype)0 : (gentype)1, x); }
