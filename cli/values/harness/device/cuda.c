// NVIDIA's driver API. It compiles PTX itself, so no toolkit is needed.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "driver.h"

typedef uint64_t Address;

#define FUNCTIONS(X)                                                                                               \
  X(cuInit, unsigned)                                                                                              \
  X(cuGetErrorName, int, const char **)                                                                            \
  X(cuDriverGetVersion, int *)                                                                                     \
  X(cuDeviceGet, int *, int)                                                                                       \
  X(cuDeviceGetName, char *, int, int)                                                                             \
  X(cuDevicePrimaryCtxRetain, void **, int)                                                                        \
  X(cuCtxSetCurrent, void *)                                                                                       \
  X(cuCtxSynchronize, void)                                                                                        \
  X(cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                                           \
  X(cuModuleUnload, void *)                                                                                        \
  X(cuModuleGetFunction, void **, void *, const char *)                                                            \
  X(cuModuleGetGlobal_v2, Address *, size_t *, void *, const char *)                                               \
  X(cuMemAlloc_v2, Address *, size_t)                                                                              \
  X(cuMemsetD8_v2, Address, unsigned char, size_t)                                                                 \
  X(cuMemcpyHtoD_v2, Address, const void *, size_t)                                                                \
  X(cuMemcpyDtoH_v2, void *, Address, size_t)                                                                      \
  X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, \
    void **)

#define AS_POINTER(name, ...) static int (*name)(__VA_ARGS__);
FUNCTIONS(AS_POINTER)

enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_BYTES = 6, COMPUTE_MODE = 20 };

enum {
  OUT_OF_MEMORY = 2,
  DEVICE_UNAVAILABLE = 46,
  NO_DEVICE = 100,
  UNCORRECTABLE_MEMORY_ERROR = 214,
  NO_COMPILER = 221,
  OUT_OF_RESOURCES = 701,
};

static int (*cuDeviceGetAttribute)(int *, int, int);

static void *module;
static Address memory, report, scratch;

static const char *name_of(int status) {
  const char *name;
  return cuGetErrorName(status, &name) == 0 ? name : "an unknown error";
}

static void insist(int status, const char *what) {
  if (status) give_up(what, name_of(status));
}

static const char *failure(int status) {
  if (status == OUT_OF_MEMORY || status == OUT_OF_RESOURCES) insist(status, "the GPU is full");
  if (status == DEVICE_UNAVAILABLE || status == UNCORRECTABLE_MEMORY_ERROR || status == NO_COMPILER)
    insist(status, "cannot use the GPU");
  return status ? name_of(status) : NULL;
}

static const char *start(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return problem("NVIDIA's driver is not installed (%s)", dlerror());
#define AS_LOOKUP(name, ...) \
  if (!(name = dlsym(library, #name))) return "NVIDIA's driver is too old: it lacks " #name;
  FUNCTIONS(AS_LOOKUP)
  cuDeviceGetAttribute = dlsym(library, "cuDeviceGetAttribute");
  int status = cuInit(0), first;
  if (status && status != NO_DEVICE) return problem("NVIDIA's driver does not start (%s)", name_of(status));
  return status || cuDeviceGet(&first, 0) ? "NVIDIA's driver finds no GPU" : NULL;
}

static bool describe(unsigned number, char text[TEXT_BYTES]) {
  int device, version;
  char name[256];
  if (cuDeviceGet(&device, (int)number)) return false;
  insist(cuDeviceGetName(name, sizeof name, device), "cannot name the GPU");
  insist(cuDriverGetVersion(&version), "cannot name the driver");
  // Only the library's file tells the driver's own version.
  Dl_info place;
  char *path = dladdr((void *)cuInit, &place) ? realpath(place.dli_fname, NULL) : NULL;
  const char *suffix = path ? strstr(strrchr(path, '/'), ".so.") : NULL;
  strcpy(text, problem("%s, driver %s (CUDA %d.%d)", name, suffix ? suffix + 4 : "unknown", version / 1000,
                       version % 1000 / 10));
  free(path);
  return true;
}

// A GPU in an exclusive mode serves one process at a time, so ours wait for each other on the lock of this program's
// folder. The driver frees the GPU a moment after a process has ended.
static int retain_context(void **context, int device) {
  int mode = 0;
  if (cuDeviceGetAttribute) cuDeviceGetAttribute(&mode, COMPUTE_MODE, device);
  if (mode == 0) return cuDevicePrimaryCtxRetain(context, device);
  char *program = realpath("/proc/self/exe", NULL);
  if (program) flock(open(dirname(program), O_RDONLY), LOCK_EX);
  free(program);
  int status, tries = 50;
  while ((status = cuDevicePrimaryCtxRetain(context, device)) == DEVICE_UNAVAILABLE && --tries) usleep(100000);
  return status;
}

static void open_device(unsigned number) {
  int device;
  void *context;
  insist(cuDeviceGet(&device, (int)number), "cannot find the GPU");
  insist(retain_context(&context, device), "cannot use the GPU");
  insist(cuCtxSetCurrent(context), "cannot use the GPU");
  insist(cuMemAlloc_v2(&memory, LAUNCH_BYTES), "cannot take the GPU's memory");
  insist(cuMemAlloc_v2(&report, sizeof(Swept)), "cannot take the GPU's memory");
}

static unsigned keeps(void) { return 16 + 32; }

static const char *load(const char *code, size_t bytes) {
  (void)bytes;
  if (module) cuModuleUnload(module);
  module = NULL;
  char log[TEXT_BYTES / 2] = "";
  int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES};
  void *values[] = {log, (void *)sizeof log};
  const char *error = failure(cuModuleLoadDataEx(&module, code, 2, options, values));
  return error ? problem("%s: %s", error, log) : NULL;
}

static int run(const char *name, uint32_t threads, void **parameters) {
  void *kernel;
  insist(cuModuleGetFunction(&kernel, module, name), "cannot find a kernel");
  // A kernel that has not started cannot be at fault.
  insist(cuLaunchKernel(kernel, (threads - 1) / GROUP_SIZE + 1, 1, 1, GROUP_SIZE, 1, 1, 0, NULL, parameters, NULL),
         "the GPU refuses to start a kernel");
  return cuCtxSynchronize();
}

static const char *launch(const char *name, Launch *calls) {
  uint32_t first = calls->argument_bytes;
  insist(cuMemcpyHtoD_v2(memory, calls->memory, calls->bytes), "cannot copy to the GPU");
  if (calls->reads_constants) {
    Address constants;
    insist(cuModuleGetGlobal_v2(&constants, NULL, module, "constants"), "cannot find the constant memory");
    insist(cuMemcpyHtoD_v2(constants, calls->memory, first), "cannot copy to the GPU");
  }
  void *parameters[2 + SLOTS] = {&memory, &calls->calls};
  for (unsigned slot = 0; slot < SLOTS; slot++) parameters[2 + slot] = &calls->starts[slot];
  int status = run(name, calls->calls, parameters);
  return failure(status ? status : cuMemcpyDtoH_v2(calls->memory + first, memory + first, calls->bytes - first));
}

static const char *spin(const char *name, uint32_t threads) {
  uint32_t zero = 0;
  return failure(run(name, threads, (void *[]){&memory, &zero}));
}

static const char *sweep(const char *name, uint32_t first, uint32_t calls, Swept *swept) {
  const size_t head = offsetof(Swept, suspects);
  if (!scratch)
    insist(cuMemAlloc_v2(&scratch, SWEEP_CALLS / THREAD_CALLS * SWEEP_SLOT_BYTES), "cannot take the GPU's memory");
  insist(cuMemsetD8_v2(report, 0, head), "cannot clear the GPU's memory");
  uint32_t groups = (calls - 1) / (THREAD_CALLS * GROUP_SIZE) + 1;
  int status = run(name, groups * GROUP_SIZE, (void *[]){&report, &scratch, &first, &calls});
  if (!status) status = cuMemcpyDtoH_v2(swept, report, head);
  if (!status && swept->listed > 0 && swept->listed <= MOST_SUSPECTS)
    status = cuMemcpyDtoH_v2(swept->suspects, report + head, swept->listed * sizeof swept->suspects[0]);
  return failure(status);
}

const Driver cuda_driver = {
    .name = "cuda",
    .patience = 10,
    .takes_turns = true,
    .start = start,
    .describe = describe,
    .open = open_device,
    .keeps = keeps,
    .load = load,
    .launch = launch,
    .spin = spin,
    .sweep = sweep,
};
