// The library's kernels on the device.
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "launch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct built_program {
    uint32_t number;
    char options[sizeof((subject *)0)->device_options];
    cl_kernel kernels[2]; // For t alone, and for the full hit.
} built_program;

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;

static cl_kernel kernel_for(uint32_t number, const char *options, bool in_full) {
    static built_program *programs;
    static size_t count;
    for (size_t i = 0; i < count; i++) {
        if (programs[i].number == number && strcmp(programs[i].options, options) == 0) {
            return programs[i].kernels[in_full];
        }
    }
    problem why;
    char *source = must_have(rg_device_source(number));
    char *quietly = formatted("%s -w", options);
    cl_program program = build_program(source, quietly, &why);
    free(quietly);
    free(source);
    if (!program) {
        give_up_on_device(why.text);
    }
    programs = with_room(programs, count, sizeof *programs);
    programs[count] =
        (built_program){number, "", {kernel_of(program, "rg_t"), kernel_of(program, "rg_full_hit")}};
    append_text(programs[count].options, sizeof programs->options, "%s", options);
    return programs[count++].kernels[in_full];
}

// A composition may be large, so it is sent again only if it or its options have changed. Returns its
// program.
static uint32_t send_shape(const rg_shape *shape, const rg_march_options *march) {
    static uint32_t program;
    uint64_t key = shape->kind == RG_COMPOSITION ? hash_of_bytes(hash_of_bytes(0, march, sizeof *march),
                                                                 &shape->as.composition->serial, sizeof key)
                                                 : 0;
    if (!has_image(key)) {
        rg_device_shape packed = rg_pack_for_device(shape, march);
        if (packed.problem) {
            give_up_on_device(packed.problem);
        }
        send_image(packed.image, packed.size, key);
        free(packed.image);
        program = packed.program;
    }
    return program;
}

static void run(const call *c, const rg_hits *out) {
    pthread_mutex_lock(&device_lock);
    launch(kernel_for(send_shape(c->shape, c->march), c->subject->device_options, out->status != nullptr),
           &c->columns, out);
    pthread_mutex_unlock(&device_lock);
}

static void batch_t(const call *c) {
    run(c, &(rg_hits){.t = c->out.t});
}

static void batch_hit(const call *c) {
    run(c, &c->out);
}

static const char *refusal_of(const subject *s, const rg_shape *scene, const rg_march_options *march) {
    (void)s;
    rg_device_shape packed = rg_pack_for_device(scene, march);
    free(packed.image);
    return packed.problem;
}

bool define_opencl(subject *s, const compilation *how, problem *why) {
    if (!open_device(why)) {
        return false;
    }
    append_text(s->device, sizeof s->device, "%s", cl.facts.name);
    const char *usual = cl.facts.rounds_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    append_text(s->device_options, sizeof s->device_options, "%s", how->flags ? how->flags : usual);
    s->refusal_of = refusal_of;
    const routine both = {{[BATCH_HIT] = batch_hit, [BATCH_T] = batch_t},
                          HAS_RG_HIT,
                          {.any_direction = true},
                          .open_interval = true};
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind] = rg_is_simple(kind) ? both : (routine){0};
        s->marched[kind] = rg_can_march(kind) && kind != RG_MESH ? both : (routine){0};
    }
    return true;
}
