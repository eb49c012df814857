// A user's .cl file: functions as in <raygauge/plugin.h>, each wrapped in a kernel.
#include "launch.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/scene.h"
#include "subjects/plugins/calls.h"
#include "subjects/plugins/symbols.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARGUMENTS_ROW(kind, name, ...) [kind] = #__VA_ARGS__,
static const char *const SHAPE_ARGUMENTS[RG_KIND_COUNT] = {PLUGIN_SHAPES(ARGUMENTS_ROW)};

// Every function runs as a batch here.
static const char *suffix_of(form f) {
    return PLUGIN_SUFFIXES[f == BATCH_HIT ? SINGLE_HIT : SINGLE_T];
}

static void run(const call *c, form f, const rg_hits *out) {
    send_image(c->shape->as.numbers, sizeof c->shape->as.numbers, 0);
    launch(c->subject->plugin->kernels[c->shape->kind][f], &c->columns, out);
}

static void batch_t(const call *c) {
    run(c, BATCH_T, &(rg_hits){.t = c->out.t});
    const float *tmax = c->columns.tmax;
    for (size_t i = 0; i < c->columns.count; i++) {
        c->out.t[i] = miss_as_infinity(c->out.t[i], tmax ? finite_end(tmax[i]) : FLT_MAX);
    }
}

static void batch_hit(const call *c) {
    const rg_hits *out = &c->out;
    run(c, BATCH_HIT,
        &(rg_hits){.t = out->t, .nx = out->nx, .ny = out->ny, .nz = out->nz, .entering = out->entering});
    for (size_t i = 0; i < c->columns.count; i++) {
        store_full_hit(c, i, out->t[i], (float[]){out->nx[i], out->ny[i], out->nz[i]}, out->entering[i]);
    }
}

entry_point *device_entry_point(rg_kind kind, form f) {
    return !SHAPE_ARGUMENTS[kind] ? NULL : f == BATCH_T ? batch_t : f == BATCH_HIT ? batch_hit : NULL;
}

// Some compilers write their count of errors to standard error.
static bool compiles_quietly(const char *source, const char *options) {
    int errors = dup(STDERR_FILENO);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    cl_program program = cl.CreateProgramWithSource(cl.context, 1, &source, NULL, NULL);
    cl_int error = cl.CompileProgram(program, 1, &cl.device, options, 0, NULL, NULL, NULL, NULL);
    cl.ReleaseProgram(program);
    dup2(errors, STDERR_FILENO);
    close(errors);
    close(nowhere);
    return error == CL_SUCCESS;
}

enum { MOST_FUNCTIONS = 2 * RG_KIND_COUNT };

typedef struct function {
    rg_kind kind;
    form form;
    char name[64];
} function;

static size_t list_functions(function list[MOST_FUNCTIONS]) {
    size_t count = 0;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            if (device_entry_point(kind, f)) {
                list[count] = (function){kind, f, ""};
                append_text(list[count++].name, sizeof list->name, "raygauge_%s_%s", shape_name(kind),
                            suffix_of(f));
            }
        }
    }
    return count;
}

// OpenCL cannot list a source's functions. But a name is taken exactly if it cannot be declared as a type,
// and halving the list finds the few that are.
static void find_functions(plugin *p, const char *source, const function *list, size_t count) {
    char probe[4096] = "";
    for (size_t i = 0; i < count; i++) {
        append_text(probe, sizeof probe, "typedef int %s;\n", list[i].name);
    }
    char *whole = formatted("%s%s", source, probe);
    bool any = !compiles_quietly(whole, p->on_device.options);
    free(whole);
    if (any && count == 1) {
        p->inventory.has_form[list->kind][list->form] = true;
    } else if (any) {
        find_functions(p, source, list, count / 2);
        find_functions(p, source, list + count / 2, count - count / 2);
    }
}

static bool is_listed(const char *name, const function *list, size_t count) {
    bool listed = false;
    for (size_t i = 0; i < count; i++) {
        listed |= strcmp(list[i].name, name) == 0;
    }
    return listed;
}

// The file's own words are the candidates, and the compiler says which of them it declares.
static bool check_names(const plugin *p, const char *source, const function *list, size_t count,
                        problem *why) {
    FILE *file = open_input(p->on_device.path, why);
    bool fine = file != NULL;
    for (char word[SYMBOL_SIZE];
         fine && fscanf(file, "%*[^A-Za-z0-9_]") != EOF && fscanf(file, "%63[A-Za-z0-9_]", word) == 1;) {
        bool is_known = check_symbol_name(word, why);
        if (!is_known || (strncmp(word, "raygauge_", 9) == 0 && !is_listed(word, list, count))) {
            char *probe = formatted("%stypedef int %s;\n", source, word);
            fine = compiles_quietly(probe, p->on_device.options);
            free(probe);
        }
        if (!fine && is_known) {
            describe_problem(
                why,
                "a device cannot use its %s: only the _hit and _full_hit functions of simple shapes run there, and conventions go in --conventions",
                word);
        }
    }
    close_input(file);
    return fine;
}

static cl_program build_wrapped(const plugin *p, const char *source, const function *list, size_t count,
                                problem *why) {
    char kernels[4096] = "";
    for (const function *f = list; f < list + count; f++) {
        if (p->inventory.has_form[f->kind][f->form]) {
            append_text(kernels, sizeof kernels, "raygauge_wrap_%s(%s, %s)\n", suffix_of(f->form), f->name,
                        SHAPE_ARGUMENTS[f->kind]);
        }
    }
    char *whole =
        formatted("%s#line 1 \"raygauge's wrappers\"\n%s%s", source, device_text("wrappers.cl"), kernels);
    cl_program program = build_program(whole, p->on_device.options, why);
    free(whole);
    return program;
}

bool load_device_plugin(plugin *p, problem *why) {
    function list[MOST_FUNCTIONS];
    size_t count = list_functions(list);
    bool is_known = *p->inventory.device;
    if (p->on_device.is_loaded || !open_device(why)) {
        return p->on_device.is_loaded;
    }
    // Included, the file finds its own headers and has its own name in the log.
    char *source =
        formatted("#include \"%s\" // %llx\n", p->on_device.path, (unsigned long long)p->fingerprint);
    bool has_good_names = true;
    if (!is_known && compiles_quietly(source, p->on_device.options)) {
        find_functions(p, source, list, count);
        has_good_names = check_names(p, source, list, count, why);
    }
    cl_program program = has_good_names ? build_wrapped(p, source, list, count, why) : NULL;
    free(source);
    snprintf(p->inventory.device, sizeof p->inventory.device, "%s", cl.facts.name);
    for (const function *f = list; f < list + count && program; f++) {
        if (p->inventory.has_form[f->kind][f->form]) {
            char *name = formatted("%s_kernel", f->name);
            p->kernels[f->kind][f->form] = kernel_of(program, name);
            free(name);
            // A driver that compiles on first use must not seem to hang then.
            send_image(&(rg_definition){0}, sizeof(rg_definition), 0);
            launch(p->kernels[f->kind][f->form], &(rg_rays){0}, &(rg_hits){0});
        }
    }
    return p->on_device.is_loaded = program != NULL;
}
