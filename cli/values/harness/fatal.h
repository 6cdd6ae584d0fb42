#ifndef FATAL_H
#define FATAL_H

#include <stdio.h>
#include <stdlib.h>

// For the troubles of the machine or of the harness, which are no verdict on a builtin.
enum { GAVE_UP = 2 };

static inline _Noreturn void give_up(const char *what, const char *detail) {
  fprintf(stderr, "%s: %s\n", what, detail);
  exit(GAVE_UP);
}

#endif
