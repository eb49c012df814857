#include "kernel_options.h"

#include "base/process.h"
#include "subjects/device/device.h"

#include <stdlib.h>

static size_t length_of(const char *const *list) {
    size_t length = 0;
    while (list[length]) {
        length++;
    }
    return length;
}

static bool add_kernel(const value_reader *reader, const char *text, problem *why) {
    const char **names = reader->target;
    if (length_of(names) == MAX_KERNELS) {
        return FAIL(why, "at most %d kernels can be given", MAX_KERNELS);
    }
    names[length_of(names)] = text;
    return true;
}

static bool add_source(const value_reader *reader, const char *text, problem *why) {
    const char **sources = reader->target;
    if (length_of(sources) == MAX_SOURCES) {
        return FAIL(why, "at most %d sources can be given; --build can make a .so of more", MAX_SOURCES);
    }
    sources[length_of(sources)] = text;
    return true;
}

static bool set_device(const value_reader *reader, const char *text, problem *why) {
    (void)reader;
    return (*text && setenv(DEVICE_VARIABLE, text, 1) == 0) || FAIL(why, "expected a number or a name");
}

cli_option device_option(void) {
    return (cli_option){"device",
                        "WHICH",
                        "the OpenCL device, by number or part of its name (default: the first GPU)",
                        {set_device}};
}

static bool set_isa(const value_reader *reader, const char *text, problem *why) {
    (void)reader;
    const char *names[RG_ISA_COUNT];
    for (rg_isa isa = 0; isa < RG_ISA_COUNT; isa++) {
        names[isa] = rg_isa_name(isa);
    }
    rg_isa chosen = 0;
    return read_value(as_choice(&chosen, names, RG_ISA_COUNT), text, why) &&
           (rg_set_isa(chosen) || FAIL(why, "this processor lacks it"));
}

cli_option isa_option(void) {
    return (cli_option){"isa",
                        "SET",
                        "run the built-in kernels on baseline, avx2 or avx512 (default: the widest)",
                        {set_isa}};
}

cli_option conventions_option(kernel_options *o) {
    return (cli_option){
        "conventions", "WORDS",
        "any of inside-miss, inside-zero, cull-back-faces, any-direction, no-tmin, forward-intervals, negative-miss, no-degenerate",
        as_text(&o->conventions)};
}

void add_build_options(command_line *line, kernel_options *o) {
    ADD_OPTIONS(line,
                {"cflags", "FLAGS", "for compiling the kernel with $CC or $CXX (default -O2), or with OpenCL",
                 as_text_or_nothing(&o->cflags)},
                {"source",
                 "FILE",
                 "a further source file of the kernel; may be repeated",
                 {add_source, o->sources, .role = INPUT_PATH}},
                {"build", "COMMAND",
                 "run this first, to make the .so; compare --git runs it in each side's tree",
                 as_text(&o->build)},
                conventions_option(o), device_option(), isa_option());
}

void add_kernel_options(command_line *line, kernel_options *o) {
    add_heading(line, "The kernel:");
    add_option(
        line,
        (cli_option){
            "kernel",
            "NAME",
            "builtin (the default), textbook, opencl, a peer such as embree, or a .c, .cpp, .cl or .so file",
            {add_kernel, o->names, .role = INPUT_PATH}});
    add_build_options(line, o);
}

compilation compilation_of(const kernel_options *o) {
    return (compilation){o->cflags, o->sources};
}

bool prepare_kernels(const kernel_options *o, const char *const *names, problem *why) {
    bool takes_sources = false;
    for (; *names; names++) {
        takes_sources |= is_c_or_cpp(*names);
    }
    if (o->sources[0] && !takes_sources) {
        return FAIL(why, "--source goes with a kernel in C or C++");
    }
    return !o->build || run_command(o->build, nullptr, why);
}

subject *open_kernel(const char *name, const compilation *how, const char *declared, problem *why) {
    subject *s = open_subject(name, how, why);
    problem cause;
    if (s && declared && !declare_for(s, declared, &cause)) {
        describe_problem(why, "--conventions: %s", cause.text);
        close_subject(s);
        return nullptr;
    }
    return s;
}

subject *open_chosen_kernel(const kernel_options *o, problem *why) {
    if (o->names[1]) {
        describe_problem(why, "--kernel is given %zu times; this command takes one", length_of(o->names));
        return nullptr;
    }
    if (!prepare_kernels(o, o->names, why)) {
        return nullptr;
    }
    compilation how = compilation_of(o);
    return open_kernel(o->names[0] ? o->names[0] : "builtin", &how, o->conventions, why);
}
