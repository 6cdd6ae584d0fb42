// Calls functions of this program by name, on buffers that touch a page which faults.
//
// Standard input holds calls: a line "FUNCTION COUNT SIDE SIZE SIZE SIZE SIZE", then the bytes of the four buffers.
// SIDE is 'e' if they are to end at the faulting page and 's' if they are to start after it. Standard output gets the
// buffers as the call left them, and standard error the name of each function before it is called.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BUFFERS = 4 };

int main(void) {
  const size_t page = sysconf(_SC_PAGESIZE);
  char name[256], side;
  size_t count, size[BUFFERS];
  while (scanf("%255s %zu %c %zu %zu %zu %zu", name, &count, &side, size, size + 1, size + 2, size + 3) == 7) {
    getchar();
    char *region[BUFFERS], *buffer[BUFFERS];
    size_t room[BUFFERS];
    for (int i = 0; i < BUFFERS; i++) {
      room[i] = (size[i] + page - 1) / page * page;
      region[i] = mmap(NULL, room[i] + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (region[i] == MAP_FAILED || mprotect(region[i] + page, room[i], PROT_READ | PROT_WRITE)) err(1, "no memory");
      buffer[i] = region[i] + page + (side == 'e' ? room[i] - size[i] : 0);
      if (fread(buffer[i], 1, size[i], stdin) != size[i]) errx(1, "input ends early");
    }

    void (*function)(size_t, void *, void *, void *, void *) = dlsym(RTLD_DEFAULT, name);
    if (!function) errx(1, "no function '%s'", name);
    fprintf(stderr, "%s\n", name);
    function(count, buffer[0], buffer[1], buffer[2], buffer[3]);

    for (int i = 0; i < BUFFERS; i++) {
      fwrite(buffer[i], 1, size[i], stdout);
      munmap(region[i], room[i] + 2 * page);
    }
  }
}
