// Memory between two stretches that cannot be touched, so that even a read beside an operand ends the call.
#ifndef FENCE_H
#define FENCE_H

#include "operand.h"

// Every slot has a field of its own.
enum { FIELD_BYTES = 1 << 16 };

unsigned char *field_of(unsigned slot);

// The slot beside whose field the address lies, or -1.
int slot_fenced_at(const void *address);

#endif
