// The seam between the program that runs builtins on a device and a kind of driver. Each is loaded at run time.
#ifndef DRIVER_H
#define DRIVER_H

#include <stddef.h>

#include "../job.h"
#include "swept.h"

enum { LAUNCH_LANES = 1 << 16, LAUNCH_BYTES = 16 << 20, CONSTANT_BYTES = 16 << 10, TEXT_BYTES = 512 };

// Calls of one builtin. Their slots lie in one piece of memory, the arguments before the results.
typedef struct {
  unsigned char *memory;
  uint32_t argument_bytes, bytes;
  // Whether the kernel wants the arguments in constant memory too.
  bool reads_constants;
  // The kernel's last parameters: how many calls, and where the memory of each slot starts.
  uint32_t calls, starts[SLOTS];
} Launch;

typedef enum { BUILT, UNSUPPORTED, UNLINKED } Building;

// Functions that return `const char *` return an error message, or NULL on success. The machine's own troubles end the
// program instead.
typedef struct {
  const char *name;
  // After this long, a launch counts as hung.
  unsigned patience;
  // Whether launches of several processes would only slow each other, and so should take turns.
  bool takes_turns;
  // Sets the variables that the driver should start with. It runs once, before any process starts the driver.
  void (*prepare)(void);
  const char *(*start)(void);
  // Names a device and its driver. False past the last one.
  bool (*describe)(unsigned device, char text[TEXT_BYTES]);
  void (*open)(unsigned device);
  // The widths of the types whose subnormals the open device claims to keep, added up.
  unsigned (*keeps)(void);
  // The code ends in a zero, which is not counted.
  const char *(*load)(const char *code, size_t bytes);
  const char *(*launch)(const char *kernel, Launch *launch);
  // Runs a kernel of cli/values/ir/timed-loop.ts, and waits for it. `threads` is a multiple of GROUP_SIZE.
  const char *(*spin)(const char *kernel, uint32_t threads);
  // For a driver whose code has sweeps.
  const char *(*sweep)(const char *kernel, uint32_t first, uint32_t calls, Swept *swept);
  // For a driver that links the library by itself: names the library's file, before `start`.
  void (*supply)(const char *library);
  // For such a driver: builds one kernel of the code, so that a builtin which fails takes no other with it.
  Building (*build)(const char *kernel, const char **why);
} Driver;

extern const Driver cuda_driver, host_driver, mesa_driver, opencl_driver;
extern const Driver *const drivers[];

// Gives the driver, prepared.
const Driver *driver_named(const char *name);

// In seconds. CLCFORGE_DEVICE_SECONDS beats the driver's own.
unsigned patience_of(const Driver *driver);

// Makes the signals of a crash or a hang end the process. Some drivers catch them, and go on as if nothing had
// happened.
void die_of_faults(void);

// Starts the driver. `wanted` is a device's number or a part of its description, and empty for the first device.
unsigned choose_device(const Driver *driver, const char *wanted, char description[TEXT_BYTES]);

// One line, which lasts until the next call.
__attribute__((format(printf, 1, 2))) const char *problem(const char *format, ...);

#endif
