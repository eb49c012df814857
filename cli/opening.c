// The scene and the kernels that the options name.
#include "options.h"

#include "formats/scene.h"

bool open_scene(options *o, problem *why) {
    o->scene_name = scene_name(o->files[0]);
    return load_scene(o->files[0], &o->scene, why);
}

subject *open_kernel(const char *name, const char *flags, const char *declared, problem *why) {
    subject *s = open_subject(name, flags, why);
    problem cause;
    if (s && declared && !declare_for(s, declared, &cause)) {
        describe_problem(why, "--conventions: %s", cause.text);
        close_subject(s);
        return NULL;
    }
    return s;
}

subject *open_chosen_kernel(const options *o, problem *why) {
    if (o->kernel_count > 1) {
        describe_problem(why, "--kernel is given %d times; this command takes one", o->kernel_count);
        return NULL;
    }
    return open_kernel(o->kernel_count ? o->kernels[0] : "builtin", o->cflags, o->conventions, why);
}
