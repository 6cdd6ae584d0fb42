#include <builtins.h>

// Every amdgcn GPU widens a half in one instruction.
HELPER float widen_half(ushort stored) { return __builtin_astype(stored, half); }

#define WIDEN_HALF(width)                                                                                              \
  HELPER float##width widen_half(ushort##width stored) {                                                               \
    return __builtin_convertvector(__builtin_astype(stored, half##width), float##width);                               \
  }
WIDEN_HALF(2) WIDEN_HALF(3) WIDEN_HALF(4) WIDEN_HALF(8) WIDEN_HALF(16)

#define BODY <shared/vload_half.inc>
#include <each-width.inc>
