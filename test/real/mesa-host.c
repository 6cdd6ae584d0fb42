// Runs math builtins through the first OpenCL device and compares them with the host's math library.
// Prints "NAME ULPS" for each: the largest error, in units in the last place.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1024 };

#define UNARY(f) static double host_##f(double x, double y) { return f(x); }
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acosh) UNARY(atan) UNARY(tanh)
UNARY(exp) UNARY(expm1) UNARY(log) UNARY(log1p) UNARY(erf) UNARY(cbrt)

static const struct {
  const char *name, *expression;
  double (*host)(double, double);
  float low, high;
} cases[] = {
    {"sin", "sin(x)", host_sin, -1000, 1000},
    {"cos", "cos(x)", host_cos, -1000, 1000},
    {"tan", "tan((float4)(x)).z", host_tan, -10, 10},
    {"asin", "asin(x)", host_asin, -1, 1},
    {"acosh", "acosh(x)", host_acosh, 1, 100},
    {"atan", "atan(x)", host_atan, -50, 50},
    {"tanh", "tanh(x)", host_tanh, -5, 5},
    {"exp", "exp(x)", host_exp, -80, 80},
    {"expm1", "expm1(x)", host_expm1, -2, 2},
    {"log", "log(x)", host_log, 0.001f, 1000},
    {"log1p", "log1p(x)", host_log1p, -0.9f, 10},
    {"erf", "erf(x)", host_erf, -4, 4},
    {"cbrt", "cbrt(x)", host_cbrt, -1000, 1000},
    {"pow", "pow(x, y)", pow, 0.1f, 10},
    {"atan2", "atan2(x, y)", atan2, -10, 10},
    {"hypot", "hypot(x, y)", hypot, -100, 100},
    {"fmod", "fmod(x, y)", fmod, -100, 100},
};

static void require(cl_int status, const char *what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed: %d\n", what, status);
  exit(1);
}

static double ulps(float actual, double exact) {
  float magnitude = fabsf((float)exact);
  return isfinite(actual) ? fabs(actual - exact) / (nextafterf(magnitude, INFINITY) - magnitude) : 1e30;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "creating a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "creating a queue");

  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
    float inputs[COUNT], results[COUNT];
    for (int i = 0; i < COUNT; i++) inputs[i] = cases[c].low + (cases[c].high - cases[c].low) * (i + 0.37f) / COUNT;
    char text[512];
    snprintf(text, sizeof text,
             "kernel void run(global const float *in, global float *out) {"
             " size_t i = get_global_id(0); float x = in[i], y = in[i * 7 %% %d]; out[i] = %s; }",
             COUNT, cases[c].expression);
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), cases[c].name);
    cl_kernel kernel = clCreateKernel(program, "run", &status);
    require(status, "creating a kernel");
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof inputs, inputs, &status);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof results, NULL, &status);
    require(clSetKernelArg(kernel, 0, sizeof in, &in), "passing the input");
    require(clSetKernelArg(kernel, 1, sizeof out, &out), "passing the output");
    size_t size = COUNT;
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL), "running");
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL), "reading");

    double worst = 0;
    for (int i = 0; i < COUNT; i++) worst = fmax(worst, ulps(results[i], cases[c].host(inputs[i], inputs[i * 7 % COUNT])));
    printf("%s %.2f\n", cases[c].name, worst);
  }
  return 0;
}
