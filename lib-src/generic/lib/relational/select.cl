#include <widths.h>

#define SELECT_NAME select
#define BODY <relational/select.inc>
#include <each-width.inc>
#undef SELECT_NAME

// The name by which a module translated from SPIR-V calls it.
#define SELECT_NAME __spirv_ocl_select
#define BODY <relational/select.inc>
#include <each-width.inc>
