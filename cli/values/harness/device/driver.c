#define _GNU_SOURCE
#include "driver.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const Driver *const drivers[] = {&cuda_driver, &opencl_driver, &mesa_driver, &host_driver, NULL};

const Driver *driver_named(const char *name) {
  for (const Driver *const *each = drivers; *each; each++) {
    if (strcmp((*each)->name, name) != 0) continue;
    if ((*each)->prepare) (*each)->prepare();
    return *each;
  }
  give_up("unknown driver", name);
}

unsigned patience_of(const Driver *driver) {
  const char *seconds = getenv("CLCFORGE_DEVICE_SECONDS");
  return seconds && atoi(seconds) > 0 ? (unsigned)atoi(seconds) : driver->patience;
}

void die_of_faults(void) {
  const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGALRM};
  for (unsigned each = 0; each < sizeof fatal / sizeof fatal[0]; each++) signal(fatal[each], SIG_DFL);
}

// The exit status when there are devices, and none is the one wanted. devices.ts knows it too.
enum { NO_SUCH_DEVICE = 3 };

unsigned choose_device(const Driver *driver, const char *wanted, char description[TEXT_BYTES]) {
  const char *lack = driver->start();
  if (lack) give_up(driver->name, lack);
  char *end;
  unsigned long number = strtoul(wanted, &end, 10);
  bool is_number = *wanted && !*end;
  for (unsigned device = 0; driver->describe(device, description); device++)
    if (is_number ? device == number : strcasestr(description, wanted) != NULL) return device;
  fprintf(stderr, "%s: no device is '%s'; choose one by its number or a part of its name:\n", driver->name, wanted);
  for (unsigned device = 0; driver->describe(device, description); device++)
    fprintf(stderr, "  %u  %s\n", device, description);
  exit(NO_SUCH_DEVICE);
}

const char *problem(const char *format, ...) {
  static char text[TEXT_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  for (char *each = text; *each; each++)
    if ((unsigned char)*each < ' ') *each = ' ';
  return text;
}
