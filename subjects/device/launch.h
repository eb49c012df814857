// Running a kernel that has the arguments of <raygauge/device.h>. Only one thread may do so at a time.
#ifndef SUBJECTS_LAUNCH_H
#define SUBJECTS_LAUNCH_H

#include "driver.h"

// For the launches that follow. The key is 0, or a number that only this image has.
void send_image(const void *image, size_t size, uint64_t key);
bool has_image(uint64_t key);

// Fetches the answers that `out` has room for. A batch that the device cannot hold goes in pieces.
void launch(cl_kernel kernel, const rg_rays *rays, const rg_hits *out);

// By the device's clock, since it was last taken. The first call starts it.
typedef struct device_work {
    double kernel_ns, whole_ns;
    double bytes; // Of the rays and the answers.
} device_work;

device_work take_device_work(bool go_on);

// Starts so many work-items, or a few more, and gives the event if that is wanted.
void start_kernel(cl_kernel kernel, size_t items, cl_event *event);

// From the start of one to the end of the other, which must have ended.
double nanoseconds_over(cl_event first, cl_event last);

#endif
