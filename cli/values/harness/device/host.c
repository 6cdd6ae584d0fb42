// This machine's processor as a device. It serves only for timing, and its code is a shared library.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

static void *library;

static const char *start(void) { return NULL; }

static bool describe(unsigned number, char text[TEXT_BYTES]) {
  strcpy(text, "host");
  return number == 0;
}

static void open_device(unsigned number) { (void)number; }

static const char *load(const char *code, size_t bytes) {
  static int file = -1;
  if (library) dlclose(library);
  close(file);
  file = memfd_create("builtins", 0);
  if (write(file, code, bytes) != (ssize_t)bytes) give_up("cannot load the builtins", strerror(errno));
  library = dlopen(problem("/proc/self/fd/%d", file), RTLD_NOW);
  return library ? NULL : problem("%s", dlerror());
}

static const char *spin(const char *name, uint32_t threads) {
  static _Alignas(256) unsigned char memory[LAUNCH_BYTES];
  void (*kernel)(void *memory, uint32_t zero, uint32_t thread) = dlsym(library, name);
  if (!kernel) give_up("cannot find a kernel", name);
  for (uint32_t thread = 0; thread < threads; thread++) kernel(memory, 0, thread);
  return NULL;
}

const Driver host_driver = {
    .name = "host",
    .patience = 10,
    .start = start,
    .describe = describe,
    .open = open_device,
    .load = load,
    .spin = spin,
};
