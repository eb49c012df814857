#include "launch.h"

#include "base/memory.h"

enum {
    RAY_COLUMNS = 8,
    ANSWER_COLUMNS = 9,
    MOST_BYTES_A_RAY = 32,
    MOST_RAYS_AT_ONCE = 1 << 24,
    GROUP_SIZE = 256
};

typedef struct buffer {
    cl_mem memory;
    size_t size;
} buffer;

static buffer image_buffer, ray_buffer, answer_buffer;
static uint64_t image_key;
static bool is_clocked;
static device_work work;

static void make_room(buffer *b, size_t size) {
    if (size > b->size) {
        if (b->memory) {
            cl.ReleaseMemObject(b->memory);
        }
        cl_int error = CL_SUCCESS;
        *b = (buffer){cl.CreateBuffer(cl.context, CL_MEM_READ_WRITE, size, nullptr, &error), size};
        require_success(error, "allocating memory");
    }
}

bool has_image(uint64_t key) {
    return key != 0 && key == image_key;
}

void send_image(const void *image, size_t size, uint64_t key) {
    image_key = key;
    make_room(&image_buffer, size);
    require_success(
        cl.EnqueueWriteBuffer(cl.queue, image_buffer.memory, CL_TRUE, 0, size, image, 0, nullptr, nullptr),
        "sending a shape");
}

typedef struct column {
    const void *array; // Or null.
    size_t width;
} column;

typedef struct transfer {
    char *host;
    size_t offset, size;
} transfer;

// Columns that follow each other on both sides go as one, since a small batch's time is all in its commands.
static size_t plan_transfers(const column *columns, size_t column_count, size_t first, size_t count,
                             size_t stride, transfer *transfers) {
    size_t planned = 0;
    for (size_t i = 0, offset = 0; i < column_count; offset += columns[i++].width * stride) {
        if (!columns[i].array) {
            continue;
        }
        transfer next = {(char *)columns[i].array + first * columns[i].width, offset,
                         count * columns[i].width};
        transfer *last = planned > 0 ? &transfers[planned - 1] : nullptr;
        work.bytes += (double)next.size;
        if (last && last->host + last->size == next.host && last->offset + last->size == offset) {
            last->size += next.size;
        } else {
            transfers[planned++] = next;
        }
    }
    return planned;
}

void start_kernel(cl_kernel kernel, size_t items, cl_event *event) {
    size_t group = GROUP_SIZE;
    cl.GetKernelWorkGroupInfo(kernel, cl.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, nullptr);
    group = group < GROUP_SIZE ? group : GROUP_SIZE;
    size_t all = items > group ? (items + group - 1) / group * group : group;
    require_success(cl.EnqueueNDRangeKernel(cl.queue, kernel, 1, nullptr, &all, &group, 0, nullptr, event),
                    "starting a kernel");
}

double nanoseconds_over(cl_event first, cl_event last) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    require_success(
        cl.GetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr),
        "reading its clock");
    require_success(cl.GetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr),
                    "reading its clock");
    return (double)(end - start);
}

static void set_arguments(cl_kernel kernel, const cl_uint numbers[3]) {
    const buffer *buffers[] = {&image_buffer, &ray_buffer, &answer_buffer};
    for (cl_uint i = 0; i < 3; i++) {
        require_success(cl.SetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]->memory), "passing arguments");
        require_success(cl.SetKernelArg(kernel, 3 + i, sizeof *numbers, &numbers[i]), "passing arguments");
    }
}

static void launch_piece(cl_kernel kernel, const rg_rays *rays, const rg_hits *out, size_t first,
                         size_t count) {
    const column given[RAY_COLUMNS] = {{rays->ox, 4}, {rays->oy, 4}, {rays->oz, 4},   {rays->dx, 4},
                                       {rays->dy, 4}, {rays->dz, 4}, {rays->tmin, 4}, {rays->tmax, 4}};
    const column wanted[ANSWER_COLUMNS] = {{out->t, 4},      {out->nx, 4},       {out->ny, 4},
                                           {out->nz, 4},     {out->steps, 4},    {out->primitive, 4},
                                           {out->status, 1}, {out->entering, 1}, {out->exact, 1}};
    size_t stride = count > 64 ? (count + 63) / 64 * 64 : 64;
    make_room(&ray_buffer, stride * MOST_BYTES_A_RAY);
    make_room(&answer_buffer, stride * MOST_BYTES_A_RAY);
    set_arguments(kernel, (cl_uint[]){(cl_uint)count, (cl_uint)stride,
                                      (rays->tmin ? 1U : 0U) | (rays->tmax ? 2U : 0U)});

    cl_event events[3] = {0}; // The first write, the kernel and the last read.
    transfer moves[ANSWER_COLUMNS];
    for (size_t i = 0, all = plan_transfers(given, RAY_COLUMNS, first, count, stride, moves); i < all; i++) {
        require_success(cl.EnqueueWriteBuffer(cl.queue, ray_buffer.memory, CL_FALSE, moves[i].offset,
                                              moves[i].size, moves[i].host, 0, nullptr,
                                              is_clocked && i == 0 ? &events[0] : nullptr),
                        "sending rays");
    }
    start_kernel(kernel, count, is_clocked ? &events[1] : nullptr);
    for (size_t i = 0, all = plan_transfers(wanted, ANSWER_COLUMNS, first, count, stride, moves); i < all;
         i++) {
        require_success(cl.EnqueueReadBuffer(cl.queue, answer_buffer.memory, CL_FALSE, moves[i].offset,
                                             moves[i].size, moves[i].host, 0, nullptr,
                                             is_clocked && i == all - 1 ? &events[2] : nullptr),
                        "fetching answers");
    }
    require_success(cl.Finish(cl.queue), "running a kernel");
    if (is_clocked) {
        work.kernel_ns += nanoseconds_over(events[1], events[1]);
        work.whole_ns += nanoseconds_over(events[0], events[2]);
        for (size_t i = 0; i < COUNT_OF(events); i++) {
            cl.ReleaseEvent(events[i]);
        }
    }
}

// The two buffers take at most half of the device's memory.
void launch(cl_kernel kernel, const rg_rays *rays, const rg_hits *out) {
    uint64_t room =
        cl.facts.largest_buffer < cl.facts.memory / 4 ? cl.facts.largest_buffer : cl.facts.memory / 4;
    size_t piece =
        room / MOST_BYTES_A_RAY < MOST_RAYS_AT_ONCE ? room / MOST_BYTES_A_RAY / 64 * 64 : MOST_RAYS_AT_ONCE;
    size_t first = 0;
    // With no rays it still starts the kernel, which is when some drivers compile it.
    do {
        launch_piece(kernel, rays, out, first, rays->count - first < piece ? rays->count - first : piece);
        first += piece;
    } while (first < rays->count);
}

device_work take_device_work(bool go_on) {
    device_work done = work;
    work = (device_work){0};
    is_clocked = go_on;
    return done;
}
