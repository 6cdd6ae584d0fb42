// A prefetch is only a hint, and a GPU hides the wait for memory by running other work-items.

BUILTIN void prefetch(const __global gentype *p, size_t count) {}
