#include "options.h"
#include "subjects/device/device.h"

#include <stdio.h>

static int run(options *o, problem *why) {
    (void)o;
    device_facts list[MOST_DEVICES];
    size_t count = list_devices(list, why);
    size_t picked = 0;
    if (count == 0 || !pick_device(list, count, &picked, why)) {
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < count; i++) {
        const device_facts *d = &list[i];
        printf("%zu  %s%s\n   %s, %.1f GiB; %s, driver %s\n   division and square root %s; subnormals %s\n",
               i, d->name, i == picked ? "  (in use)" : "",
               d->is_gpu   ? "GPU"
               : d->is_cpu ? "CPU"
                           : "accelerator",
               (double)d->memory / 0x1p30, d->platform, d->driver,
               d->rounds_correctly ? "can be correctly rounded" : "are approximate",
               d->has_subnormals ? "are kept" : "are flushed to zero");
    }
    return EXIT_PASSED;
}

const command DEVICES_COMMAND = {
    "devices", "", "List the OpenCL devices.\n--device takes a number from this list, or part of a name.",
    0,         0,  "device",
    run};
