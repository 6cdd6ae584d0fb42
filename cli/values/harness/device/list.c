// Prints devices, one a line: the driver, the device's number and its description. Then come the files that the driver
// has loaded, each after the word `file`, since its version need not change when it is built again.
//
//   list DRIVER         all of them
//   list DRIVER WANTED  the one that would be chosen
#define _GNU_SOURCE
#include <link.h>

#include "driver.h"

static int print_file(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  if (*object->dlpi_name == '/') printf("file\t%s\n", object->dlpi_name);
  return 0;
}

int main(int count, char **words) {
  if (count < 2 || count > 3) give_up("usage", "list DRIVER [WANTED]");
  const Driver *driver = driver_named(words[1]);
  char description[TEXT_BYTES];
  unsigned device = choose_device(driver, count == 3 ? words[2] : "", description);
  do printf("%s\t%u\t%s\n", driver->name, device, description);
  while (count == 2 && driver->describe(++device, description));
  return dl_iterate_phdr(print_file, NULL);
}
