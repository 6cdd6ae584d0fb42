#define _GNU_SOURCE
#include "files.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "../fatal.h"

FILE *open_file(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) give_up(path, strerror(errno));
  return file;
}

char *rest_of(FILE *file, size_t *bytes) {
  char *content, piece[1 << 16];
  FILE *copy = open_memstream(&content, bytes);
  for (size_t count; (count = fread(piece, 1, sizeof piece, file));) fwrite(piece, 1, count, copy);
  if (ferror(file) || fclose(copy)) give_up("cannot read the kit", strerror(errno));
  fclose(file);
  return content;
}

char *enter_kit(char driver[16], unsigned *units) {
  char *folder = realpath("/proc/self/exe", NULL);
  if (!folder || chdir(dirname(folder))) give_up("cannot find the kit", strerror(errno));
  free(folder);
  FILE *kit = open_file("kit");
  if (fscanf(kit, "%15s %u ", driver, units) != 2) give_up("the kit is damaged", "make it again");
  size_t bytes;
  return rest_of(kit, &bytes);
}

double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
