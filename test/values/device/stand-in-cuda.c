// Stands in for NVIDIA's driver, to show how faults are met. It runs no PTX: it tells a builtin by an instruction in
// it, and takes `entry0` to be its overload for double and any other kernel for float.
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "../operand.h"
#include "swept.h"

enum { COMPUTE_MODE = 20, EXCLUSIVE_PROCESS = 3 };
enum { DEVICE_UNAVAILABLE = 46, NO_DEVICE = 100, INVALID_DEVICE = 101, INVALID_PTX = 218, ILLEGAL_ADDRESS = 700 };

static char *code;
// As in the real one, an error stays until the process ends.
static int error;

static int has(const char *instruction) { return strstr(code, instruction) != NULL; }

static int is_asked(const char *fault) {
  return getenv("CUDA_VISIBLE_DEVICES") && !strcmp(getenv("CUDA_VISIBLE_DEVICES"), fault);
}

int cuInit(unsigned flags) { return is_asked("") ? NO_DEVICE : 0; }
int cuDriverGetVersion(int *version) { return *version = 12040, 0; }
int cuDeviceGet(int *device, int number) { return *device = number, number < 2 ? 0 : INVALID_DEVICE; }
int cuDeviceGetName(char *name, int size, int device) { return strcpy(name, device ? "Second GPU" : "First GPU"), 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  return *value = attribute == COMPUTE_MODE && is_asked("exclusive") ? EXCLUSIVE_PROCESS : 0, 0;
}
// The lock ends with the process, as an exclusive context does.
int cuDevicePrimaryCtxRetain(void **context, int device) {
  return is_asked("exclusive") && flock(open(getenv("LD_LIBRARY_PATH"), O_RDONLY), LOCK_EX | LOCK_NB)
             ? DEVICE_UNAVAILABLE
             : 0;
}
int cuCtxSetCurrent(void *context) { return 0; }
int cuCtxSynchronize(void) { return error; }
int cuModuleUnload(void *module) { return 0; }
int cuModuleGetGlobal_v2(void **place, size_t *size, void *module, const char *name) { return 1; }
int cuMemAlloc_v2(void **place, size_t size) { return *place = malloc(size), is_asked("full") ? 2 : 0; }
int cuMemsetD8_v2(void *place, unsigned char byte, size_t size) { return memset(place, byte, size), error; }
int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) { return memcpy(to, from, size), error; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) { return memcpy(to, from, size), error; }
int cuModuleGetFunction(const char **kernel, void *module, const char *name) { return *kernel = name, !has(name); }

int cuGetErrorName(int status, const char **name) {
  *name = status == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : status == 2             ? "CUDA_ERROR_OUT_OF_MEMORY"
                                    : "CUDA_ERROR_INVALID_PTX";
  return 0;
}

int cuModuleLoadDataEx(void **module, const char *text, unsigned count, int *options, void **values) {
  code = strdup(text);
  if (is_asked("exclusive")) usleep(200000);
  if (has("cvt.rni")) raise(SIGSEGV);
  if (has("cvt.rzi")) strcpy(values[0], "line 1:\nno such instruction");
  return has("cvt.rzi") ? INVALID_PTX : error;
}

// sqrt is wrong for a few floats, and the sweep has more doubts than a list holds. fabs is wrong for very many.
static const uint32_t few = 0x40490fdb, doubted = 0x31000000, many = 0xc0000000;

static double result_for(double x, int is_double) {
  uint32_t bits = (union {
                    float value;
                    uint32_t bits;
                  }){(float)x}
                      .bits;
  if (has("cvt.rmi") && is_double && x == 2.5) error = ILLEGAL_ADDRESS;
  if (has("cvt.rpi") && is_double && x == 0) pause();
  if (has("sqrt.rn")) return sqrt(x) * (bits - few < 3 ? 1.001 : 1);
  return has("cvt.rmi") ? floor(x) : has("cvt.rpi") ? ceil(x) : bits - many < 1 << 20 && !is_double ? x : fabs(x);
}

static void sweep(Swept *swept, uint32_t first, uint32_t calls) {
  const uint32_t ranges[][2] = {{few, 3}, {doubted, is_asked("doubtful") ? 70000 : 0}, {many, 1 << 20}};
  Stretch *stretch = swept->stretches;
  for (int range = has("sqrt.rn") ? 0 : 2; range < (has("sqrt.rn") ? 2 : 3); range++) {
    for (uint32_t call = ranges[range][0]; call < ranges[range][0] + ranges[range][1]; call++) {
      if (call - first >= calls) continue;
      if (swept->listed < MOST_SUSPECTS) swept->suspects[swept->listed] = call;
      if (!swept->listed++) stretch->worst[FINITE_ERROR] = ~call;
    }
  }
  stretch->judged = stretch->wrong = swept->listed;
  stretch->cleared = calls - swept->listed;
}

int cuLaunchKernel(const char *kernel, unsigned x, unsigned y, unsigned z, unsigned a, unsigned b, unsigned c,
                   unsigned shared, void *stream, void **parameters, void **extra) {
  uint32_t **words = (uint32_t **)parameters;
  char *memory = *(char **)parameters[0];
  if (strstr(kernel, "_all")) sweep((Swept *)memory, *words[2], *words[3]);
  else
    for (uint32_t call = 0; call < *words[1]; call++) {
      void *from = memory + *words[2], *to = memory + *words[2 + FIRST_RESULT];
      if (strcmp(kernel, "entry0") == 0) ((double *)to)[call] = result_for(((double *)from)[call], 1);
      else ((float *)to)[call] = (float)result_for(((float *)from)[call], 0);
    }
  return 0;
}
