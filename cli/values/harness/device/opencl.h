// What the drivers `opencl` and `mesa` share: the OpenCL devices of this machine, through the system's loader.
#ifndef OPENCL_H
#define OPENCL_H

#include "driver.h"

// Mesa hides its CPU device unless it is asked for it, and then hides the GPUs that a distribution has enabled. So this
// asks only if Mesa has no device otherwise. `start_mesa` is as `start` of driver.h.
void offer_cpu_device(const char *(*start_mesa)(void));

// Finds the devices that take SPIR-V, or only Mesa's.
const char *start_opencl(bool only_mesa);
bool describe_opencl(unsigned device, char text[TEXT_BYTES]);
void open_opencl(unsigned device);
unsigned keeps_opencl(void);

// Whether the open device lacks the extension cl_khr_fp16 or cl_khr_fp64, as an error message.
const char *lack_of_half(void);
const char *lack_of_double(void);

// Replaces the program with one of OpenCL C.
const char *build_source(const char *text, size_t bytes);
const char *launch_opencl(const char *kernel, Launch *launch);
const char *spin_opencl(const char *kernel, uint32_t threads);

#endif
