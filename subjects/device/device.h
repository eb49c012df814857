// Kernels on an OpenCL device. A process uses one device, which $RAYGAUGE_DEVICE picks by its number or by
// part of its name; by default the first GPU, or else the first device.
#ifndef SUBJECTS_DEVICE_H
#define SUBJECTS_DEVICE_H

#include "subjects/plugins/plugin.h"

#define DEVICE_VARIABLE "RAYGAUGE_DEVICE"

enum { MOST_DEVICES = 64 };

typedef struct device_facts {
    char name[256], platform[256], driver[256];
    bool is_gpu, is_cpu;
    bool rounds_correctly; // Division and square root can be asked to.
    bool has_subnormals;
    uint64_t memory, largest_buffer;
} device_facts;

// Returns how many there are. If none, `why` says what to install.
size_t list_devices(device_facts list[MOST_DEVICES], problem *why);

bool pick_device(const device_facts *list, size_t count, size_t *picked, problem *why);

// The built-in kernels. Without options, they ask for correct rounding where the device has it.
bool define_opencl(subject *s, const compilation *how, problem *why);

// The back end for a user's .cl file. It is built as it is loaded, and the compiler's log goes to standard
// error.
bool take_device_source(plugin *p, const char *path, const compilation *how, problem *why);
bool load_on_device(plugin *p, problem *why);
void define_on_device(subject *s);

// The best of a few calls, by the device's own clock.
typedef struct device_timing {
    double kernel_ns, with_transfers_ns; // A ray.
    double bandwidth; // Bytes a second, of the fastest of some kernels that only move data.
    double bandwidth_share;
} device_timing;

device_timing time_on_device(entry_point *timed, const call *c);

#endif
