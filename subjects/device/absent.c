// Takes the place of this folder's other files in a build without OpenCL's headers.
#include "device.h"

static bool say_absent(problem *why) {
    return FAIL(why, "raygauge was built without OpenCL: install opencl-c-headers and build again");
}

size_t list_devices(device_facts list[MOST_DEVICES], problem *why) {
    *list = (device_facts){0};
    return say_absent(why);
}

bool pick_device(const device_facts *list, size_t count, size_t *picked, problem *why) {
    (void)list;
    *picked = count;
    return say_absent(why);
}

bool define_opencl(subject *s, const compilation *how, problem *why) {
    (void)s, (void)how;
    return say_absent(why);
}

bool take_device_source(plugin *p, const char *path, const compilation *how, problem *why) {
    (void)p, (void)path, (void)how;
    return say_absent(why);
}

bool load_on_device(plugin *p, problem *why) {
    (void)p;
    return say_absent(why);
}

void define_on_device(subject *s) {
    (void)s;
}

device_timing time_on_device(entry_point *timed, const call *c) {
    (void)timed, (void)c;
    return (device_timing){NAN, NAN, NAN, NAN};
}
