#include "cli/kernel_options.h"
#include "commands.h"
#include "subjects/device/device.h"

#include <stdio.h>

static const char *type_of(const device_facts *d) {
    if (d->is_gpu) {
        return "GPU";
    }
    return d->is_cpu ? "CPU" : "accelerator";
}

static int run(command_line *line, problem *why) {
    add_option(line, device_option());
    if (!parse(line, why)) {
        return EXIT_BAD_INPUT;
    }
    device_facts list[MOST_DEVICES];
    size_t count = list_devices(list, why);
    size_t picked = 0;
    if (count == 0 || !pick_device(list, count, &picked, why)) {
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < count; i++) {
        const device_facts *d = &list[i];
        printf("%zu  %s%s\n   %s, %.1f GiB; %s, driver %s\n   division and square root %s; subnormals %s\n",
               i, d->name, i == picked ? "  (in use)" : "", type_of(d), (double)d->memory / 0x1p30,
               d->platform, d->driver, d->rounds_correctly ? "can be correctly rounded" : "are approximate",
               d->has_subnormals ? "are kept" : "are flushed to zero");
    }
    return EXIT_PASSED;
}

const command DEVICES_COMMAND = {
    .name = "devices",
    .arguments = "",
    .purpose = "List the OpenCL devices.\n--device takes a number from this list, or part of a name.",
    .run = run,
};
