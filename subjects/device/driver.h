// OpenCL's functions, and the process's device. The loader is opened on demand, so raygauge runs without it.
#ifndef SUBJECTS_DRIVER_H
#define SUBJECTS_DRIVER_H

#include "device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define OPENCL_FUNCTIONS(X)                                                                                  \
    X(BuildProgram)                                                                                          \
    X(CompileProgram)                                                                                        \
    X(CreateBuffer)                                                                                          \
    X(CreateCommandQueue)                                                                                    \
    X(CreateContext)                                                                                         \
    X(CreateKernel)                                                                                          \
    X(CreateProgramWithSource)                                                                               \
    X(EnqueueFillBuffer)                                                                                     \
    X(EnqueueNDRangeKernel)                                                                                  \
    X(EnqueueReadBuffer)                                                                                     \
    X(EnqueueWriteBuffer)                                                                                    \
    X(Finish)                                                                                                \
    X(GetDeviceIDs)                                                                                          \
    X(GetDeviceInfo)                                                                                         \
    X(GetEventProfilingInfo)                                                                                 \
    X(GetKernelWorkGroupInfo)                                                                                \
    X(GetPlatformIDs)                                                                                        \
    X(GetPlatformInfo)                                                                                       \
    X(GetProgramBuildInfo)                                                                                   \
    X(ReleaseEvent)                                                                                          \
    X(ReleaseMemObject)                                                                                      \
    X(ReleaseProgram)                                                                                        \
    X(SetKernelArg)

#define FUNCTION_MEMBER(name) typeof(cl##name) *name;
typedef struct driver {
    OPENCL_FUNCTIONS(FUNCTION_MEMBER)
    device_facts facts;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} driver;

extern driver cl;

bool open_device(problem *why);

// A device that fails in mid-run ends the process, with status 2.
[[noreturn]] void give_up_on_device(const char *cause);
void require_success(cl_int error, const char *doing);

// null if it fails, and the log is then on standard error.
cl_program build_program(const char *source, const char *options, problem *why);

cl_kernel kernel_of(cl_program program, const char *name);

// The text of a .cl file of this folder.
const char *device_text(const char *name);

#endif
