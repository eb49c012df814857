#include "driver.h"

#include "base/memory.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

driver cl;

static cl_device_id listed[MOST_DEVICES];

static bool load_driver(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&find_function(library, "cl" #name, &cl.name)
    return library OPENCL_FUNCTIONS(FIND);
}

static device_facts facts_of(cl_platform_id platform, cl_device_id device) {
    device_facts facts = {0};
    cl_device_type type = 0;
    cl_device_fp_config arithmetic = 0;
    cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof facts.platform, facts.platform, nullptr);
    cl.GetDeviceInfo(device, CL_DEVICE_NAME, sizeof facts.name, facts.name, nullptr);
    cl.GetDeviceInfo(device, CL_DRIVER_VERSION, sizeof facts.driver, facts.driver, nullptr);
    cl.GetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
    cl.GetDeviceInfo(device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof arithmetic, &arithmetic, nullptr);
    cl.GetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof facts.memory, &facts.memory, nullptr);
    cl.GetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof facts.largest_buffer, &facts.largest_buffer,
                     nullptr);
    facts.is_gpu = type & CL_DEVICE_TYPE_GPU;
    facts.is_cpu = type & CL_DEVICE_TYPE_CPU;
    facts.rounds_correctly = arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    facts.has_subnormals = arithmetic & CL_FP_DENORM;
    return facts;
}

size_t list_devices(device_facts list[MOST_DEVICES], problem *why) {
    cl_platform_id platforms[MOST_DEVICES];
    cl_uint platform_count = 0;
    if (load_driver()) {
        cl.GetPlatformIDs(MOST_DEVICES, platforms, &platform_count);
    }
    cl_uint count = 0;
    for (cl_uint p = 0; p < platform_count && p < MOST_DEVICES && count < MOST_DEVICES; p++) {
        cl_uint found = 0;
        cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, listed + count, &found);
        for (; found > 0 && count < MOST_DEVICES; found--, count++) {
            list[count] = facts_of(platforms[p], listed[count]);
        }
    }
    if (count == 0) {
        describe_problem(
            why,
            "there is no OpenCL device. Install ocl-icd-libopencl1 and a driver: pocl-opencl-icd for the CPU, or nvidia-opencl-icd, mesa-opencl-icd or intel-opencl-icd for a GPU");
    }
    return count;
}

bool pick_device(const device_facts *list, size_t count, size_t *picked, problem *why) {
    const char *wanted = getenv(DEVICE_VARIABLE);
    bool is_named = wanted && *wanted;
    bool is_number = is_named && strspn(wanted, "0123456789") == strlen(wanted);
    for (*picked = 0; *picked < count; ++*picked) {
        const device_facts *d = &list[*picked];
        bool has_name = is_named && (strcasestr(d->name, wanted) || strcasestr(d->platform, wanted));
        if (is_number ? strtoull(wanted, nullptr, 10) == *picked : has_name || (!is_named && d->is_gpu)) {
            return true;
        }
    }
    *picked = 0;
    return !is_named || FAIL(why, "no OpenCL device is \"%s\"; `raygauge devices` lists them", wanted);
}

bool open_device(problem *why) {
    if (cl.queue) {
        return true;
    }
    device_facts list[MOST_DEVICES];
    size_t count = list_devices(list, why);
    size_t picked = 0;
    if (count == 0 || !pick_device(list, count, &picked, why)) {
        return false;
    }
    cl.facts = list[picked];
    cl.device = listed[picked];
    cl_int error = CL_SUCCESS;
    cl.context = cl.CreateContext(nullptr, 1, &cl.device, nullptr, nullptr, &error);
    cl.queue = cl.context ? cl.CreateCommandQueue(cl.context, cl.device, CL_QUEUE_PROFILING_ENABLE, &error)
                          : nullptr;
    return cl.queue || FAIL(why, "cannot open the device %s: OpenCL error %d", cl.facts.name, error);
}

void give_up_on_device(const char *cause) {
    fatal(formatted("%s: %s", cl.facts.name, cause));
}

void require_success(cl_int error, const char *doing) {
    if (error != CL_SUCCESS) {
        give_up_on_device(formatted("OpenCL error %d while %s", error, doing));
    }
}

cl_program build_program(const char *source, const char *options, problem *why) {
    cl_int error = CL_SUCCESS;
    cl_program program = cl.CreateProgramWithSource(cl.context, 1, &source, nullptr, &error);
    require_success(error, "taking a source");
    error = cl.BuildProgram(program, 1, &cl.device, options, nullptr, nullptr);
    if (error == CL_SUCCESS) {
        return program;
    }
    size_t size = 0;
    cl.GetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    char *log = zeroed(size + 1, 1);
    cl.GetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, size, log, nullptr);
    fprintf(stderr, "%s\n", log);
    free(log);
    cl.ReleaseProgram(program);
    describe_problem(why,
                     error == CL_INVALID_BUILD_OPTIONS
                         ? "the OpenCL compiler does not take the options \"%s\""
                         : "the OpenCL compiler failed, with the options \"%s\"; its log is above",
                     options);
    return nullptr;
}

cl_kernel kernel_of(cl_program program, const char *name) {
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = cl.CreateKernel(program, name, &error);
    require_success(error, "making a kernel");
    return kernel;
}

static const struct {
    const char *name, *text;
} FILES[] = {
#include "device_text.inc"
};

const char *device_text(const char *name) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(FILES) && strcmp(FILES[i].name, name) != 0) {
        i++;
    }
    return FILES[i].text;
}
