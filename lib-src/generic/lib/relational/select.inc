// select, under the name SELECT_NAME. OpenCL's ?: has the same rule: a scalar tests for non-zero, a vector the top bit.

#define SELECT(type, condition_type)                                                                                   \
  BUILTIN N(type) SELECT_NAME(N(type) a, N(type) b, N(condition_type) c) { return c ? b : a; }
#define SELECTS(type, signed_type, unsigned_type) SELECT(type, signed_type) SELECT(type, unsigned_type)

EACH_TYPE(SELECTS)
