// Stands in for an OpenCL driver, to show how its troubles are met. Its only kernel gives back its argument.
// The file that STAND_IN_MOOD names says how it behaves, so that it can change while the environment stays the same.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../operand.h"

enum { NO_DEVICE = -1, OUT_OF_MEMORY = -4, WRONG_GROUP_SIZE = -54, SMALL_GROUP = 16 };

static int is_in_mood(const char *wanted) {
  char mood[32] = "";
  FILE *file = fopen(getenv("STAND_IN_MOOD"), "r");
  fgets(mood, sizeof mood, file);
  fclose(file);
  return strcmp(mood, wanted) == 0;
}

static void *made(void *object, int *status) {
  if (status) *status = 0;
  return object;
}

static int list_one(void **list, unsigned *count) {
  if (list) *list = "";
  if (count) *count = 1;
  return 0;
}

int clGetPlatformIDs(unsigned most, void **list, unsigned *count) { return list_one(list, count); }
int clGetPlatformInfo() { return 0; }
int clGetDeviceIDs(void *platform, long kind, unsigned most, void **list, unsigned *count) {
  return getenv("STAND_IN_MOOD") ? list_one(list, count) : NO_DEVICE;
}

int clGetDeviceInfo(void *device, unsigned what, size_t room, void *to, size_t *size) {
  const char *text = what == 0x105b ? "SPIR-V_1.1" : what == 0x102b ? "Stand-in" : NULL;
  if (size) *size = text ? strlen(text) + 1 : room;
  if (to && text) strcpy(to, text);
  if (to && what == 0x100d) *(unsigned *)to = 64;
  return 0;
}

void *clCreateContext(long a, long b, long c, long d, long e, int *status) { return made("", status); }
void *clCreateCommandQueue(long a, long b, long c, int *status) { return made("", status); }
void *clCreateProgramWithIL(long a, long b, long c, int *status) { return made("", status); }
void *clCreateKernel(long a, long b, int *status) { return made("", status); }
void *clCreateBuffer(long a, long b, size_t size, long c, int *status) { return made(malloc(size), status); }
int clCreateProgramWithBinary() { return 0; }
int clBuildProgram() { return 0; }
int clGetProgramBuildInfo() { return 0; }
int clReleaseProgram() { return 0; }
int clReleaseKernel() { return 0; }
int clFinish() { return 0; }

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned what, size_t room, size_t *size) {
  return *size = SMALL_GROUP, 0;
}

int clEnqueueWriteBuffer(void *queue, char *buffer, unsigned waits, size_t at, size_t size, const void *from) {
  return memcpy(buffer + at, from, size), 0;
}

int clEnqueueReadBuffer(void *queue, char *buffer, unsigned waits, size_t at, size_t size, void *to) {
  return memcpy(to, buffer + at, size), 0;
}

static union {
  char *memory;
  unsigned number;
} parameters[16];

int clSetKernelArg(void *kernel, unsigned index, size_t size, const void *value) {
  if (value) memcpy(&parameters[index], value, size);
  return 0;
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned axes, size_t *start, size_t *items, size_t *group) {
  if (is_in_mood("full")) return OUT_OF_MEMORY;
  if (is_in_mood("fussy") || (group && *group > SMALL_GROUP)) return WRONG_GROUP_SIZE;
  char *memory = parameters[0].memory;
  memcpy(memory + parameters[2 + FIRST_RESULT].number, memory + parameters[2].number, 4 * parameters[1].number);
  return 0;
}
