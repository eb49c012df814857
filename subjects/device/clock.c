// A call's time by the device's own clock, against what its memory can do.
#include "launch.h"

enum { TRIALS = 5, MOST_TRIALS = 500 };

static double fastest_run(cl_kernel kernel, cl_mem memory, cl_uint items) {
    require_success(cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &memory), "passing arguments");
    require_success(cl.SetKernelArg(kernel, 1, sizeof items, &items), "passing arguments");
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        cl_event event = nullptr;
        start_kernel(kernel, items, &event);
        require_success(cl.Finish(cl.queue), "running a kernel");
        best = fmin(best, nanoseconds_over(event, event));
        cl.ReleaseEvent(event);
    }
    return best;
}

// On half a gigabyte if there is room, which no cache holds.
static double measure_bandwidth(void) {
    size_t bytes = 1 << 29;
    while (bytes > cl.facts.largest_buffer || bytes > cl.facts.memory / 4) {
        bytes /= 2;
    }
    problem why;
    cl_program program = build_program(device_text("bandwidth.cl"), "", &why);
    if (!program) {
        give_up_on_device(why.text);
    }
    cl_int error = CL_SUCCESS;
    cl_mem memory = cl.CreateBuffer(cl.context, CL_MEM_READ_WRITE, bytes, nullptr, &error);
    require_success(error, "allocating memory");
    require_success(
        cl.EnqueueFillBuffer(cl.queue, memory, &(float){1}, sizeof(float), 0, bytes, 0, nullptr, nullptr),
        "filling memory");
    double ns = fmin(fastest_run(kernel_of(program, "copy"), memory, (cl_uint)(bytes / 32)),
                     fastest_run(kernel_of(program, "add_columns"), memory, (cl_uint)(bytes / 32)));
    cl.ReleaseMemObject(memory);
    return 1e9 * (double)bytes / ns;
}

device_timing time_on_device(entry_point *timed, const call *c) {
    static double bandwidth;
    bandwidth = bandwidth > 0 ? bandwidth : measure_bandwidth();
    device_timing best = {INFINITY, INFINITY, bandwidth, 0};
    double spent_ns = 0;
    for (int trial = 0; trial < TRIALS || (spent_ns < 5e7 && trial < MOST_TRIALS); trial++) {
        take_device_work(true);
        timed(c);
        device_work done = take_device_work(false);
        spent_ns += done.whole_ns;
        best.kernel_ns = fmin(best.kernel_ns, done.kernel_ns / (double)c->columns.count);
        best.with_transfers_ns = fmin(best.with_transfers_ns, done.whole_ns / (double)c->columns.count);
        best.bandwidth_share = fmax(best.bandwidth_share, 1e9 * done.bytes / done.kernel_ns / bandwidth);
    }
    return best;
}
