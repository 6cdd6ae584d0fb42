// Functions that the builtins' code calls once it has been moved to this machine. cli/values/host/ writes those calls.
#include "fence.h"
#include "number.h"

// ---- Addresses of 32 bits. One becomes a pointer again beside the nearest of the last few that became numbers.

enum { KNOWN_ADDRESSES = 8 };
static uintptr_t known[KNOWN_ADDRESSES];

uint32_t narrow_address(const void *pointer) {
  static unsigned next;
  return (uint32_t)(known[next++ % KNOWN_ADDRESSES] = (uintptr_t)pointer);
}

void *widen_address(uint32_t address) {
  uintptr_t nearest = address;
  int64_t least = INT64_MAX;
  for (const uintptr_t *each = known; each < known + KNOWN_ADDRESSES; each++) {
    int64_t distance = (int32_t)(address - (uint32_t)*each);
    if (*each && llabs(distance) < least) least = llabs(distance), nearest = *each + (uintptr_t)distance;
  }
  return (void *)nearest;
}

// ---- The async copies

// Does the share of one work-item, which is named by its linear id.
typedef void Copy(unsigned char *destination, const unsigned char *source, unsigned count, unsigned stride,
                  unsigned item);

// As cli/values/host/entries.ts writes it.
typedef struct {
  Copy *copy;
  // An element of three lanes has fewer bytes of value than of room.
  unsigned room, bytes;
  unsigned items;
  unsigned has_strided_source, has_strided_destination;
} CopyShape;

// A copy is tested as a function of an element, a count and a stride, which gives back that element. Each element of
// the source is a disguise of it, and the result is the first that arrives otherwise. A write between or before the
// destination's elements is reported by writing beside the result.
void try_copy(const CopyShape *shape, const unsigned char *element, unsigned count, unsigned stride,
              unsigned char *result) {
  memcpy(result, element, shape->bytes);
  if (stride == 0) return;
  const unsigned room = shape->room;
  const unsigned from_step = room * (shape->has_strided_source ? stride : 1);
  const unsigned to_step = room * (shape->has_strided_destination ? stride : 1);
  const unsigned from_bytes = count ? (count - 1) * from_step + room : 0,
                 to_bytes = count ? (count - 1) * to_step + room : 0;
  unsigned char *source = field_of(MAX_ARGUMENTS - 1) + FIELD_BYTES - from_bytes;
  unsigned char *destination = field_of(SLOTS - 1) + FIELD_BYTES - to_bytes;
  memset(source, 0, from_bytes);
  memset(destination - room, UNTOUCHED, room + to_bytes);
  for (unsigned each = 0; each < count; each++)
    for (unsigned byte = 0; byte < shape->bytes; byte++)
      source[each * from_step + byte] = element[byte] ^ (unsigned char)each;
  for (unsigned item = 0; item < shape->items; item++) shape->copy(destination, source, count, stride, item);

  for (unsigned each = count; each--;) {
    unsigned char *arrived = destination + each * to_step;
    if (memcmp(arrived, source + each * from_step, shape->bytes) != 0)
      for (unsigned byte = 0; byte < shape->bytes; byte++) result[byte] = arrived[byte] ^ (unsigned char)each;
    memset(arrived, UNTOUCHED, room);
  }
  const unsigned char *start = destination - room;
  if (*start != UNTOUCHED || memcmp(start, start + 1, room + to_bytes - 1) != 0) result[-1] = (unsigned char)~UNTOUCHED;
}
