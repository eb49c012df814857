// A user's .cl file: functions as in <raygauge/plugin.h>, each wrapped in a kernel.
#include "launch.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/scene.h"
#include "subjects/plugins/symbols.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What a loaded source keeps in its plug-in.
typedef struct device_kernels {
    cl_kernel forms[RG_KIND_COUNT][FORM_COUNT];
} device_kernels;

// Every function runs as a batch here.
static const char *suffix_of(form f) {
    return PLUGIN_SUFFIXES[f == BATCH_HIT ? SINGLE_HIT : SINGLE_T];
}

static void run(const call *c, form f, const rg_hits *out) {
    send_image(c->shape->as.numbers, sizeof c->shape->as.numbers, 0);
    const device_kernels *kernels = c->subject->plugin->loaded;
    launch(kernels->forms[c->shape->kind][f], &c->columns, out);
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

static entry_point *const ENTRY_POINTS[FORM_COUNT] = {[BATCH_HIT] = batch_hit, [BATCH_T] = batch_t};

void define_on_device(subject *s) {
    const plugin *p = s->plugin;
    snprintf(s->device, sizeof s->device, "%.255s", p->inventory.device);
    snprintf(s->device_options, sizeof s->device_options, "%s", p->source.options);
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        s->exact[kind].has = HAS_NORMAL | HAS_ENTERING;
        for (form f = 0; f < FORM_COUNT; f++) {
            s->exact[kind].forms[f] = p->inventory.has_form[kind][f] ? ENTRY_POINTS[f] : nullptr;
        }
    }
}

bool take_device_source(plugin *p, const char *path, const compilation *how, problem *why) {
    const char *flags = how->flags ? how->flags : "";
    char *located = locate(how, path);
    char *options = relocated(how, flags);
    append_text(p->source.options, sizeof p->source.options, "%s", options);
    timespec_get(&p->source.taken_at, TIME_UTC);
    p->fingerprint = hash_of_bytes(0, flags, strlen(flags));
    bool taken =
        add_to_fingerprint(p, located, why) && open_plugin_file(p, located, why) &&
        ((realpath(located, p->source.path) && !strpbrk(p->source.path, "\"\\\n\r")) ||
         FAIL(
             why,
             "%s: an OpenCL compiler cannot include a path that has a double quote, a backslash or a line break",
             located));
    free(located);
    free(options);
    return taken;
}

// Some compilers write their count of errors to standard error.
static bool compiles_quietly(const char *source, const char *options) {
    int errors = duplicate_of(STDERR_FILENO);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    cl_program program = cl.CreateProgramWithSource(cl.context, 1, &source, nullptr, nullptr);
    cl_int error = cl.CompileProgram(program, 1, &cl.device, options, 0, nullptr, nullptr, nullptr, nullptr);
    cl.ReleaseProgram(program);
    dup2(errors, STDERR_FILENO);
    close(errors);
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
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            if (rg_is_simple(kind) && ENTRY_POINTS[f]) {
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
    char probe[80 * MOST_FUNCTIONS] = "";
    for (size_t i = 0; i < count; i++) {
        append_text(probe, sizeof probe, "typedef int %s;\n", list[i].name);
    }
    char *whole = formatted("%s%s", source, probe);
    bool any = !compiles_quietly(whole, p->source.options);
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
    FILE *file = open_input(p->source.path, why);
    bool fine = file != nullptr;
    for (char word[SYMBOL_SIZE];
         fine && fscanf(file, "%*[^A-Za-z0-9_]") != EOF && fscanf(file, "%63[A-Za-z0-9_]", word) == 1;) {
        bool is_known = check_symbol_name(word, why);
        if (!is_known || (strncmp(word, "raygauge_", 9) == 0 && !is_listed(word, list, count))) {
            char *probe = formatted("%stypedef int %s;\n", source, word);
            fine = compiles_quietly(probe, p->source.options);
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

static void append_wrapper(char *text, size_t size, const function *f) {
    append_text(text, size, "#define RAYGAUGE_FIELDS");
    int at = 0;
    for (const shape_field *field = shape_fields(f->kind); field->name; at += field++->numbers) {
        append_text(text, size, "%s %sn[%d]", at > 0 ? "," : "", field->numbers == 1 ? "" : "&", at);
    }
    append_text(text, size, "\nraygauge_wrap_%s(%s)\n#undef RAYGAUGE_FIELDS\n", suffix_of(f->form), f->name);
}

static cl_program build_wrapped(const plugin *p, const char *source, const function *list, size_t count,
                                problem *why) {
    char kernels[256 * MOST_FUNCTIONS] = "";
    for (const function *f = list; f < list + count; f++) {
        if (p->inventory.has_form[f->kind][f->form]) {
            append_wrapper(kernels, sizeof kernels, f);
        }
    }
    char *whole = formatted("%s#define RAYGAUGE_NUMBERS %d\n#line 1 \"raygauge's wrappers\"\n%s%s", source,
                            RG_MAX_NUMBERS, device_text("wrappers.cl"), kernels);
    cl_program program = build_program(whole, p->source.options, why);
    free(whole);
    return program;
}

static device_kernels *kernels_in(cl_program program, const inventory *found, const function *list,
                                  size_t count) {
    device_kernels *kernels = zeroed(1, sizeof *kernels);
    for (const function *f = list; f < list + count; f++) {
        if (found->has_form[f->kind][f->form]) {
            char *name = formatted("%s_kernel", f->name);
            kernels->forms[f->kind][f->form] = kernel_of(program, name);
            free(name);
            // A driver that compiles on first use must not seem to hang then.
            send_image(&(rg_definition){0}, sizeof(rg_definition), 0);
            launch(kernels->forms[f->kind][f->form], &(rg_rays){0}, &(rg_hits){0});
        }
    }
    return kernels;
}

bool load_on_device(plugin *p, problem *why) {
    function list[MOST_FUNCTIONS];
    size_t count = list_functions(list);
    bool is_known = *p->inventory.device;
    if (!open_device(why)) {
        return false;
    }
    // Included, the file finds its own headers and has its own name in the log. A driver may cache by this
    // text alone, and would then miss an edit to a header, so the text is new for each command.
    char *source = formatted("#include \"%s\" // %lld.%09ld\n", p->source.path,
                             (long long)p->source.taken_at.tv_sec, p->source.taken_at.tv_nsec);
    bool has_good_names = true;
    if (!is_known && compiles_quietly(source, p->source.options)) {
        find_functions(p, source, list, count);
        has_good_names = check_names(p, source, list, count, why);
    }
    cl_program program = has_good_names ? build_wrapped(p, source, list, count, why) : nullptr;
    free(source);
    snprintf(p->inventory.device, sizeof p->inventory.device, "%s", cl.facts.name);
    p->loaded = program ? kernels_in(program, &p->inventory, list, count) : nullptr;
    return program != nullptr;
}
