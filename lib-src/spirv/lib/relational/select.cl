#include <builtins.h>

// No __spirv_ocl_select here: llvm-spirv takes that name for the instruction, and writes an invalid module.
#define SELECT_NAME select
#define BODY <relational/select.inc>
#include <each-width.inc>
