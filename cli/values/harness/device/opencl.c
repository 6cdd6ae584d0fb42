// Any OpenCL driver that takes SPIR-V, through the system's loader.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opencl.h"

typedef void *Object;

#define FUNCTIONS(X)                                                                                             \
  X(int, clGetPlatformIDs, unsigned, Object *, unsigned *)                                                       \
  X(int, clGetPlatformInfo, Object, unsigned, size_t, void *, size_t *)                                          \
  X(int, clGetDeviceIDs, Object, uint64_t, unsigned, Object *, unsigned *)                                       \
  X(int, clGetDeviceInfo, Object, unsigned, size_t, void *, size_t *)                                            \
  X(Object, clCreateContext, void *, unsigned, Object *, void *, void *, int *)                                  \
  X(Object, clCreateCommandQueue, Object, Object, uint64_t, int *)                                               \
  X(Object, clCreateBuffer, Object, uint64_t, size_t, void *, int *)                                             \
  X(Object, clCreateProgramWithBinary, Object, unsigned, Object *, size_t *, void *, int *, int *)               \
  X(int, clBuildProgram, Object, unsigned, Object *, const char *, void *, void *)                               \
  X(int, clGetProgramBuildInfo, Object, Object, unsigned, size_t, void *, size_t *)                              \
  X(int, clReleaseProgram, Object)                                                                               \
  X(Object, clCreateKernel, Object, const char *, int *)                                                         \
  X(int, clGetKernelWorkGroupInfo, Object, Object, unsigned, size_t, void *, size_t *)                           \
  X(int, clFinish, Object)                                                                                       \
  X(int, clReleaseKernel, Object)                                                                                \
  X(int, clSetKernelArg, Object, unsigned, size_t, const void *)                                                 \
  X(int, clEnqueueWriteBuffer, Object, Object, unsigned, size_t, size_t, const void *, unsigned, void *, void *) \
  X(int, clEnqueueReadBuffer, Object, Object, unsigned, size_t, size_t, void *, unsigned, void *, void *)        \
  X(int, clEnqueueNDRangeKernel, Object, Object, unsigned, size_t *, size_t *, size_t *, unsigned, void *, void *)

#define AS_POINTER(type, name, ...) static type (*name)(__VA_ARGS__);
FUNCTIONS(AS_POINTER)

// A loader may lack these.
typedef Object CreateWithIl(Object, const void *, size_t, int *);
static CreateWithIl *clCreateProgramWithIL;
static void *(*clGetExtensionFunctionAddressForPlatform)(Object, const char *);

enum {
  DEVICE_NOT_AVAILABLE = -2,
  COMPILER_NOT_AVAILABLE = -3,
  ALLOCATION_FAILURE = -4,
  OUT_OF_RESOURCES = -5,
  OUT_OF_HOST_MEMORY = -6,
  INVALID_PROGRAM_EXECUTABLE = -45,
  KEEPS_SUBNORMALS = 1,
  READ_WRITE = 1,
  READ_ONLY = 4,
  EXECUTABLE = 4,
  PLATFORM_NAME = 0x902,
  ADDRESS_BITS = 0x100d,
  SINGLE_FP_CONFIG = 0x101b,
  DEVICE_NAME = 0x102b,
  DRIVER_VERSION = 0x102d,
  DEVICE_VERSION = 0x102f,
  EXTENSIONS = 0x1030,
  DEVICE_PLATFORM = 0x1031,
  HALF_FP_CONFIG = 0x1033,
  IL_VERSION = 0x105b,
  BUILD_LOG = 0x1183,
  KERNEL_GROUP_SIZE = 0x11b0,
};

enum { MOST_DEVICES = 64 };

static Object devices[MOST_DEVICES], device, context, queue, memory, constants, program;
static unsigned device_count;
static void *loader;

typedef struct {
  char text[8192];
} Text;

static Text info(int (*ask)(Object, unsigned, size_t, void *, size_t *), Object object, unsigned what) {
  Text answer = {""};
  ask(object, what, sizeof answer.text - 1, answer.text, NULL);
  return answer;
}

static Object platform_of(Object own) {
  Object platform = NULL;
  clGetDeviceInfo(own, DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  return platform;
}

static Text platform_name(Object own) { return info(clGetPlatformInfo, platform_of(own), PLATFORM_NAME); }

static bool takes_il(Object own) { return strstr(info(clGetDeviceInfo, own, IL_VERSION).text, "SPIR-V"); }

static bool is_mesa(Object own) { return strcmp(platform_name(own).text, "rusticl") == 0; }

const char *start_opencl(bool only_mesa) {
  loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (!loader) return problem("no OpenCL loader is installed (%s)", dlerror());
#define AS_LOOKUP(type, name, ...) \
  if (!(name = dlsym(loader, #name))) return "the OpenCL loader is too old: it lacks " #name;
  FUNCTIONS(AS_LOOKUP)
  clCreateProgramWithIL = dlsym(loader, "clCreateProgramWithIL");
  clGetExtensionFunctionAddressForPlatform = dlsym(loader, "clGetExtensionFunctionAddressForPlatform");
  Object platforms[MOST_DEVICES] = {0};
  clGetPlatformIDs(MOST_DEVICES, platforms, NULL);
  for (unsigned each = 0; each < MOST_DEVICES && platforms[each]; each++) {
    Object own[MOST_DEVICES] = {0};
    clGetDeviceIDs(platforms[each], UINT32_MAX, MOST_DEVICES, own, NULL);
    for (unsigned index = 0; index < MOST_DEVICES && own[index] && device_count < MOST_DEVICES; index++)
      if (is_mesa(own[index]) || (!only_mesa && takes_il(own[index]))) devices[device_count++] = own[index];
  }
  if (device_count) return NULL;
  return only_mesa ? "Mesa's OpenCL driver, rusticl, has no device" : "no OpenCL device that takes SPIR-V is installed";
}

static const char *start(void) { return start_opencl(false); }

// A driver reads its variables once, so it is asked in another process.
static bool has_mesa_device(const char *(*start_mesa)(void)) {
  pid_t process = fork();
  if (process == 0) {
    alarm(60);
    _exit(start_mesa() != NULL);
  }
  int status;
  return process > 0 && waitpid(process, &status, 0) > 0 && status == 0;
}

void offer_cpu_device(const char *(*start_mesa)(void)) {
  if (getenv("RUSTICL_ENABLE") || (access("/dev/dri", F_OK) == 0 && has_mesa_device(start_mesa))) return;
  // From Mesa 23.1 on the first variable asks for it, and before that the second.
  setenv("RUSTICL_ENABLE", "llvmpipe", false);
  setenv("LP_CL", "1", false);
}

static const char *start_only_mesa(void) { return start_opencl(true); }

static void prepare(void) { offer_cpu_device(start_only_mesa); }

bool describe_opencl(unsigned number, char text[TEXT_BYTES]) {
  if (number >= device_count) return false;
  Object own = devices[number];
  strcpy(text, problem("%s, %s %s", info(clGetDeviceInfo, own, DEVICE_NAME).text, platform_name(own).text,
                       info(clGetDeviceInfo, own, DRIVER_VERSION).text));
  return true;
}

static void insist(int status, const char *what) {
  if (status) give_up(what, problem("OpenCL error %d", status));
}

static const char *failure(int status) {
  if (status == OUT_OF_HOST_MEMORY || status == ALLOCATION_FAILURE)
    insist(status, "the device or its driver is out of memory");
  if (status == DEVICE_NOT_AVAILABLE || status == COMPILER_NOT_AVAILABLE) insist(status, "cannot use the device");
  return status ? problem("OpenCL error %d", status) : NULL;
}

void open_opencl(unsigned number) {
  int status;
  device = devices[number];
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  if (!status) queue = clCreateCommandQueue(context, device, 0, &status);
  if (!status) memory = clCreateBuffer(context, READ_WRITE, LAUNCH_BYTES, NULL, &status);
  if (!status) constants = clCreateBuffer(context, READ_ONLY, CONSTANT_BYTES, NULL, &status);
  insist(status, "cannot use the device");
}

unsigned keeps_opencl(void) {
  uint64_t of_half = 0, of_float = 0;
  clGetDeviceInfo(device, HALF_FP_CONFIG, sizeof of_half, &of_half, NULL);
  clGetDeviceInfo(device, SINGLE_FP_CONFIG, sizeof of_float, &of_float, NULL);
  return (of_half & KEEPS_SUBNORMALS ? 16 : 0) + (of_float & KEEPS_SUBNORMALS ? 32 : 0);
}

static bool has_extension(const char *name) { return strstr(info(clGetDeviceInfo, device, EXTENSIONS).text, name); }

const char *lack_of_half(void) { return has_extension("cl_khr_fp16") ? NULL : "the device has no half precision"; }

const char *lack_of_double(void) { return has_extension("cl_khr_fp64") ? NULL : "the device has no double precision"; }

// A driver need not check this itself, and may then compute anything.
static const char *unmet_need(const uint32_t *words, size_t count) {
  enum { HEADER = 5, MEMORY_MODEL = 14, CAPABILITY = 17, FLOAT16 = 9, FLOAT64 = 10 };
  for (size_t at = HEADER; at + 1 < count && words[at] >> 16; at += words[at] >> 16) {
    unsigned operation = words[at] & 0xffff, operand = words[at + 1], bits = 0;
    if (operation == CAPABILITY && operand == FLOAT16 && lack_of_half()) return lack_of_half();
    if (operation == CAPABILITY && operand == FLOAT64 && lack_of_double()) return lack_of_double();
    if (operation != MEMORY_MODEL) continue;
    clGetDeviceInfo(device, ADDRESS_BITS, sizeof bits, &bits, NULL);
    if (bits != 32 * operand)
      give_up("the library is for another width of address", problem("this device takes a %u-bit one", bits));
    break;
  }
  return NULL;
}

// Mesa 22 takes no SPIR-V program, but its binaries are SPIR-V after three words.
static Object as_mesa_binary(const char *code, size_t bytes, int *status) {
  uint32_t header[] = {1, (uint32_t)bytes, EXECUTABLE};
  size_t total = sizeof header + bytes;
  char *binary = malloc(total);
  if (!binary) give_up("cannot load the builtins", "out of memory");
  memcpy(binary, header, sizeof header);
  memcpy(binary + sizeof header, code, bytes);
  Object made = clCreateProgramWithBinary(context, 1, &device, &total, &binary, NULL, status);
  free(binary);
  return made;
}

static const char *build_program(void) {
  int status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (status == OUT_OF_RESOURCES) insist(status, "the driver is out of resources");
  if (!failure(status)) return NULL;
  static char log[1 << 20];
  *log = 0;
  clGetProgramBuildInfo(program, device, BUILD_LOG, sizeof log - 1, log, NULL);
  return problem("OpenCL error %d: %.200s", status, log);
}

// Before OpenCL 2.1, only the extension cl_khr_il_program takes SPIR-V, and the core function must not be called.
static CreateWithIl *creator_with_il(void) {
  unsigned major = 0, minor = 0;
  sscanf(info(clGetDeviceInfo, device, DEVICE_VERSION).text, "OpenCL %u.%u", &major, &minor);
  CreateWithIl *creator = major > 0 && major * 10 + minor < 21 ? NULL : clCreateProgramWithIL;
  if (!creator && clGetExtensionFunctionAddressForPlatform)
    creator = clGetExtensionFunctionAddressForPlatform(platform_of(device), "clCreateProgramWithILKHR");
  if (!creator) give_up("cannot use the device", "it has no function that takes SPIR-V");
  return creator;
}

static const char *load(const char *code, size_t bytes) {
  const char *need = unmet_need((const uint32_t *)code, bytes / 4);
  if (need) return need;
  if (program) clReleaseProgram(program);
  int status;
  program = takes_il(device) ? creator_with_il()(context, code, bytes, &status) : as_mesa_binary(code, bytes, &status);
  return status ? failure(status) : build_program();
}

const char *build_source(const char *text, size_t bytes) {
  if (program) clReleaseProgram(program);
  // Only this route compiles source, so a loader for SPIR-V alone need not have the function.
  Object (*create)(Object, unsigned, const char **, const size_t *, int *) = dlsym(loader, "clCreateProgramWithSource");
  if (!create) give_up("the OpenCL loader is too old", "it lacks clCreateProgramWithSource");
  int status;
  program = create(context, 1, &text, &bytes, &status);
  return status ? failure(status) : build_program();
}

// A kernel that has not started cannot be at fault, unless it is only now that the driver fails to compile it.
static int enqueue(Object kernel, size_t threads) {
  size_t most = GROUP_SIZE, group = GROUP_SIZE;
  clGetKernelWorkGroupInfo(kernel, device, KERNEL_GROUP_SIZE, sizeof most, &most, NULL);
  while (group > most && group > 1) group /= 2;
  size_t items = (threads + group - 1) / group * group;
  int status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
  if (failure(status) && status != INVALID_PROGRAM_EXECUTABLE) insist(status, "the device refuses to start a kernel");
  return status;
}

const char *launch_opencl(const char *name, Launch *calls) {
  int status;
  Object kernel = clCreateKernel(program, name, &status);
  if (status == OUT_OF_RESOURCES) insist(status, "the driver is out of resources");
  if (status) return failure(status);
  const size_t first = calls->argument_bytes;
  status =
      clSetKernelArg(kernel, 0, sizeof memory, &memory) | clSetKernelArg(kernel, 1, sizeof calls->calls, &calls->calls);
  for (unsigned slot = 0; slot < SLOTS; slot++)
    status |= clSetKernelArg(kernel, 2 + slot, sizeof(uint32_t), &calls->starts[slot]);
  if (calls->reads_constants) {
    status |= clSetKernelArg(kernel, 2 + SLOTS, sizeof constants, &constants);
    status |= clEnqueueWriteBuffer(queue, constants, true, 0, first, calls->memory, 0, NULL, NULL);
  }
  insist(status | clEnqueueWriteBuffer(queue, memory, true, 0, calls->bytes, calls->memory, 0, NULL, NULL),
         "cannot copy to the device");
  status = enqueue(kernel, calls->calls);
  if (!status)
    status =
        clEnqueueReadBuffer(queue, memory, true, first, calls->bytes - first, calls->memory + first, 0, NULL, NULL);
  clReleaseKernel(kernel);
  return failure(status);
}

const char *spin_opencl(const char *name, uint32_t threads) {
  // Making a kernel may take as long as compiling it, so the last one is kept. It keeps its program alive.
  static Object kernel, its_program;
  static char its_name[64];
  const uint32_t zero = 0;
  int status = 0;
  if (!kernel || its_program != program || strcmp(its_name, name) != 0) {
    if (kernel) clReleaseKernel(kernel);
    kernel = clCreateKernel(its_program = program, name, &status);
    snprintf(its_name, sizeof its_name, "%s", name);
    if (status) return failure(status);
    insist(clSetKernelArg(kernel, 0, sizeof memory, &memory) | clSetKernelArg(kernel, 1, sizeof zero, &zero),
           "cannot set a kernel's arguments");
  }
  status = enqueue(kernel, threads);
  return failure(status ? status : clFinish(queue));
}

// A kernel may be compiled only when it is first launched, hence the patience.
const Driver opencl_driver = {
    .name = "opencl",
    .patience = 60,
    .prepare = prepare,
    .start = start,
    .describe = describe_opencl,
    .open = open_opencl,
    .keeps = keeps_opencl,
    .load = load,
    .launch = launch_opencl,
    .spin = spin_opencl,
};
