// select, under the name by which a module that was translated from SPIR-V calls it.

BUILTIN gentype __spirv_ocl_select(gentype x, gentype y, igentype condition) { return condition ? y : x; }
BUILTIN gentype __spirv_ocl_select(gentype x, gentype y, ugentype condition) { return condition ? y : x; }
