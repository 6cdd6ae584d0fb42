// The edge values of each type. The most telling come first, so that any number of them is a good choice.
#ifndef EDGES_H
#define EDGES_H

#include "operand.h"

// Twice this many come first: zeros, ones, infinities, limits and the like, with both signs.
enum { CORE_FLOATS = 18, CORE_INTEGERS = 8 };

unsigned edge_count(const Operand *operand);

uint64_t edge(Type type, unsigned index);

#endif
