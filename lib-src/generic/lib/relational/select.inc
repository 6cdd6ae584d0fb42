// OpenCL's ?: has the same rule as select: a scalar tests for non-zero, and a vector the top bit.

BUILTIN gentype select(gentype x, gentype y, igentype condition) { return condition ? y : x; }
BUILTIN gentype select(gentype x, gentype y, ugentype condition) { return condition ? y : x; }
