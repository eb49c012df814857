// The scene and the kernels that the options name.
#include "options.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "formats/scene.h"

bool check_outputs(const options *o, problem *why) {
    const char *const named[] = {o->plan.input, o->plan.answers, o->baseline, o->rival, o->compared_scene};
    const struct {
        const char *const *paths;
        size_t count;
    } inputs[] = {{named, COUNT_OF(named)},
                  {(const char *const *)o->files, (size_t)o->file_count},
                  {o->kernels, (size_t)o->kernel_count},
                  {o->sources, (size_t)o->source_count}};
    for (size_t list = 0; list < COUNT_OF(inputs); list++) {
        for (size_t i = 0; i < inputs[list].count; i++) {
            note_input(inputs[list].paths[i]);
        }
    }
    const char *const outputs[] = {o->json, o->junit, o->record, o->listing, o->out};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (!check_not_an_input(outputs[i], why)) {
            return false;
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (are_one_output(outputs[earlier], outputs[i])) {
                return FAIL(why, "two outputs would both be written to %s", outputs[i]);
            }
        }
    }
    return true;
}

bool open_scene(options *o, problem *why) {
    o->scene_name = scene_name(o->files[0]);
    // A scene may name meshes, which are inputs too.
    return load_scene(o->files[0], &o->scene, why) && check_outputs(o, why);
}

compilation compilation_of(const options *o) {
    return (compilation){o->cflags, o->sources};
}

bool prepare_kernels(const options *o, const char *const *names, int count, problem *why) {
    bool takes_sources = false;
    for (int i = 0; i < count; i++) {
        takes_sources |= is_c_or_cpp(names[i]);
    }
    return (o->source_count == 0 || takes_sources || FAIL(why, "--source goes with a kernel in C or C++")) &&
           (!o->build || run_command(o->build, NULL, why));
}

subject *open_kernel(const char *name, const compilation *how, const char *declared, problem *why) {
    subject *s = open_subject(name, how, why);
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
    compilation how = compilation_of(o);
    return prepare_kernels(o, o->kernels, o->kernel_count, why)
               ? open_kernel(o->kernel_count ? o->kernels[0] : "builtin", &how, o->conventions, why)
               : NULL;
}
