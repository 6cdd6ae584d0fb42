// Mesa's OpenCL driver, with the library under test in the place of its own libclc.
//
// The path of that library is fixed when Mesa is built. This program defines open(), which Mesa then calls in place of
// the C library's, and answers that one path with another file. Unlike a mount, that needs no privilege and no
// knowledge of the path, and it shows whether Mesa has asked for the file at all.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "opencl.h"

static int library = -1;
static bool was_library_opened;
static const char *kernels;

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool is_libclc(const char *path) {
  return ends_with(path, "/spirv64-mesa3d-.spv") || ends_with(path, "/spirv64-unknown-unknown/libclc.spv");
}

int open_for_mesa(const char *path, int flags, ...) __asm__("open");
int open_for_mesa(const char *path, int flags, ...) {
  if (library >= 0 && is_libclc(path)) {
    was_library_opened = true;
    return fcntl(library, F_DUPFD_CLOEXEC, 0);
  }
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return openat(AT_FDCWD, path, flags, mode);
}
int open64_for_mesa(const char *path, int flags, ...) __asm__("open64") __attribute__((alias("open")));

static void supply(const char *path) {
  library = openat(AT_FDCWD, path, O_RDONLY);
  if (library < 0) give_up(path, strerror(errno));
}

// Mesa has no device without a library. This one has no functions, so it is quick to load and cannot be at fault.
static void supply_empty_library(void) {
  const uint32_t header[] = {0x07230203, 0x00010000, 0, 1, 0};
  // The capabilities Addresses, Linkage and Kernel, and the memory model of OpenCL with 64-bit addresses.
  const uint32_t instructions[] = {0x20011, 4, 0x20011, 5, 0x20011, 6, 0x3000e, 2, 2};
  library = memfd_create("empty", 0);
  if (write(library, header, sizeof header) < 0 || write(library, instructions, sizeof instructions) < 0)
    give_up("cannot make an empty library", strerror(errno));
}

// Mesa writes pages of warnings about any libclc, in every process. What matters of them comes back as an error.
static int hush(void) {
  int earlier = dup(STDERR_FILENO), nowhere = openat(AT_FDCWD, "/dev/null", O_WRONLY);
  if (!getenv("CLCFORGE_MESA_MESSAGES")) dup2(nowhere, STDERR_FILENO);
  close(nowhere);
  return earlier;
}

static void end_hush(int earlier) {
  dup2(earlier, STDERR_FILENO);
  close(earlier);
}

static const char *start(void) {
  if (library < 0) supply_empty_library();
  // The cache knows a library by its path and its time, so it would serve one library in the place of another.
  setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
  setenv("RUSTICL_FEATURES", "fp64", false);
  // Mesa's older driver, Clover, would load the library too. The loaders of ocl-icd and of Khronos each read one of
  // these.
  if (!getenv("OCL_ICD_VENDORS") && !getenv("OCL_ICD_FILENAMES")) {
    setenv("OCL_ICD_VENDORS", "rusticl.icd", true);
    setenv("OCL_ICD_FILENAMES", "libRusticlOpenCL.so.1", true);
  }
  int earlier = hush();
  const char *lack = start_opencl(true);
  end_hush(earlier);
  return lack;
}

static void prepare(void) { offer_cpu_device(start); }

static void open_device(unsigned number) {
  open_opencl(number);
  if (!was_library_opened)
    give_up("mesa", "this Mesa read no 64-bit libclc from a file; use one that was built without -Dstatic-libclc");
}

static const char *load(const char *code, size_t bytes) {
  (void)bytes;
  kernels = code;
  return NULL;
}

// cli/values/device/mesa/kernels.ts begins each kernel's source with its name in a comment, and ends it with a form
// feed.
static Building build(const char *name, const char **why) {
  const char *source = strstr(kernels, problem("// %s ", name));
  if (!source) give_up("the kernels are damaged", name);
  size_t bytes = strcspn(source, "\f");
  if (memmem(source, bytes, "cl_khr_fp16", 11) && (*why = lack_of_half())) return UNSUPPORTED;
  if (memmem(source, bytes, "cl_khr_fp64", 11) && (*why = lack_of_double())) return UNSUPPORTED;
  int earlier = hush();
  *why = build_source(source, bytes);
  end_hush(earlier);
  return *why ? UNLINKED : BUILT;
}

// The CPU device finishes compiling a kernel when it is launched, and warns again then.
static const char *launch(const char *kernel, Launch *calls) {
  int earlier = hush();
  const char *error = launch_opencl(kernel, calls);
  end_hush(earlier);
  return error;
}

const Driver mesa_driver = {
    .name = "mesa",
    .patience = 60,
    .prepare = prepare,
    .start = start,
    .describe = describe_opencl,
    .open = open_device,
    .keeps = keeps_opencl,
    .load = load,
    .launch = launch,
    .spin = spin_opencl,
    .supply = supply,
    .build = build,
};
