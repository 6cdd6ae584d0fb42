#define _GNU_SOURCE
#include "fence.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "fatal.h"

enum { FENCE_BYTES = 1 << 20, PLOT_BYTES = FENCE_BYTES + FIELD_BYTES + FENCE_BYTES };

static unsigned char *plots;

unsigned char *field_of(unsigned slot) {
  if (!plots) {
    plots = mmap(NULL, SLOTS * PLOT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (unsigned each = 0; each < SLOTS; each++)
      if (plots == MAP_FAILED || mprotect(field_of(each), FIELD_BYTES, PROT_READ | PROT_WRITE))
        give_up("cannot guard memory", strerror(errno));
  }
  return plots + slot * PLOT_BYTES + FENCE_BYTES;
}

int slot_fenced_at(const void *address) {
  uintptr_t distance = (uintptr_t)address - (uintptr_t)plots;
  return plots && distance < SLOTS * PLOT_BYTES ? (int)(distance / PLOT_BYTES) : -1;
}
