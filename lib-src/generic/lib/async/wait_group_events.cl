// Each work-item has done its part of a copy by now, so the copy is complete once all of them have come here.
#include <builtins.h>

// These are the values of clang's OpenCL header.
enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };

IMPORT void barrier(uint);

#define WAIT_GROUP_EVENTS(space)                                                                                       \
  BUILTIN void wait_group_events(int count, space event_t *events) {                                                   \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                               \
  }

WAIT_GROUP_EVENTS(__private)
IF_GENERIC_SPACE(WAIT_GROUP_EVENTS(__generic))
