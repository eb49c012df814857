#include "sides.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/results/document.h"
#include "subjects/back_ends.h"
#include "subjects/plugins/plugin.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where the kernel's part of one of our names begins, or null.
static const char *kernel_in(const char *name) {
    const char *parts[7] = {name};
    size_t count = 1;
    for (; count < COUNT_OF(parts) && strchr(parts[count - 1], '/'); count++) {
        parts[count] = strchr(parts[count - 1], '/') + 1;
    }
    return count == 6 && (strncmp(parts[4], "single", 6) == 0 || strncmp(parts[4], "batch", 5) == 0)
               ? parts[3]
               : nullptr;
}

// The loop that only reads the rays is no kernel's.
static bool is_read_loop(const char *name) {
    static const char READ_LOOP[] = "read-loop/";
    const char *kernel = kernel_in(name);
    return kernel && strncmp(kernel, READ_LOOP, strlen(READ_LOOP)) == 0;
}

// All of another project's cases count as one kernel.
static size_t count_kernels(const side_case_list *cases) {
    name_set kernels = {0};
    for (size_t i = 0; i < cases->count; i++) {
        const char *name = cases->items[i].timing.name;
        if (!is_read_loop(name)) {
            const char *rest = or_empty(kernel_in(name));
            char *kernel = formatted("%.*s", (int)strcspn(rest, "/"), rest);
            add_name(&kernels, kernel);
            free(kernel);
        }
    }
    size_t count = kernels.names.count;
    free_name_set(&kernels);
    return count;
}

// The caller frees it.
static char *name_for_pairing(const char *name, bool hides_kernel) {
    const char *kernel = kernel_in(name);
    if (!kernel || !hides_kernel) {
        return formatted("%s", name);
    }
    return formatted("%.*s*%s", (int)(kernel - name), name, strchr(kernel, '/'));
}

// Of two cases with one name, the later counts.
static void take_cases(side *s, side_case_list cases) {
    bool has_one_kernel = count_kernels(&cases) == 1;
    for (size_t i = 0; i < cases.count; i++) {
        side_case *c = &cases.items[i];
        if (is_read_loop(c->timing.name)) {
            free_timing(&c->timing);
            continue;
        }
        char *name = name_for_pairing(c->timing.name, has_one_kernel);
        side_case *namesake = find_case(s, name);
        if (namesake) {
            free_timing(&namesake->timing);
            *namesake = *c;
        } else {
            add_name(&s->names, name);
            APPEND(s->cases, *c);
        }
        free(name);
    }
    free(cases.items);
}

side_case *find_case(const side *s, const char *name) {
    size_t place = find_name(&s->names, name);
    return place < s->cases.count ? &s->cases.items[place] : nullptr;
}

static bool read_timings(const char *path, bench_file *file, problem *why) {
    json_t *document = read_json(path, 0, nullptr, why);
    if (!document) {
        return false;
    }
    bool read = false;
    if (is_bench_document(document)) {
        read = read_bench_document(document, path, false, file, why);
    } else if (check_format_version(format_version_of(document), path, why)) {
        describe_problem(why, "%s: not a result of bench --json, nor Google Benchmark's", path);
    }
    json_decref(document);
    return read;
}

static bool read_side(side *s, const char *path, const char *filter, problem *why) {
    bench_file file = {0};
    regex_t wanted;
    bool read = read_timings(path, &file, why) &&
                (regcomp(&wanted, filter ? filter : ".", REG_EXTENDED | REG_NOSUB) == 0 ||
                 FAIL(why, "--filter %s: not a regular expression", filter));
    if (read) {
        side_case_list cases = {0};
        for (size_t i = 0; i < file.timings.count; i++) {
            timing *t = &file.timings.items[i];
            if (regexec(&wanted, t->name, 0, nullptr, 0) == 0) {
                APPEND(cases, (side_case){*t});
                *t = (timing){0};
            }
        }
        regfree(&wanted);
        take_cases(s, cases);
        s->context = file.context;
        file.context = (run_context){0};
    }
    free_bench_file(&file);
    return read;
}

static bool build_raygauge(side *s, problem *why) {
    free(s->program);
    s->program = formatted("%s/build/raygauge", s->copy.root);
    return run_program((const char *[]){"cmake", "-B", "build", "--log-level=WARNING", nullptr}, s->copy.root,
                       why) &&
           run_program((const char *[]){"cmake", "--build", "build", "--parallel", "4", "--target",
                                        "raygauge_cli", nullptr},
                       s->copy.root, why);
}

// Everything that goes into the kernel is taken from the commit: `how` now points there.
static bool take_from_commit(side *s, const char *revision, const char *build, compilation *how,
                             problem *why) {
    if (!check_out(&s->copy, revision, s->scratch, why)) {
        return false;
    }
    if (!s->kernel) {
        return build_raygauge(s, why);
    }
    how->folder = s->copy.folder;
    memcpy(how->relocations, s->copy.relocations, sizeof how->relocations);
    char *command = build ? relocated(how, build) : nullptr;
    bool built = !command || run_command(command, how->folder, why);
    free(command);
    char *file = locate(how, s->kernel);
    built = built && (access(file, R_OK) == 0 ||
                      FAIL(why, "--git %s: that commit has no file %s%s", revision, s->kernel,
                           has_extension(file, ".so") && !build ? "; --build COMMAND can make it" : ""));
    free(file);
    return built;
}

// Leaves in s->kernel what a worker is to load. A compiled object has no name, so it is copied to one.
static bool compile_once(side *s, const compilation *how, problem *why) {
    s->compiled = open_subject(s->kernel, how, why);
    if (s->compiled && *s->compiled->device && how->flags) {
        s->flags = relocated(how, how->flags);
    }
    if (!s->compiled || !s->compiled->plugin || !strchr(s->kernel, '.')) {
        return s->compiled != nullptr;
    }
    bool is_source = is_c_or_cpp(s->kernel);
    char *loadable =
        is_source ? formatted("%s/%s.so", s->scratch, s->compiled->name) : locate(how, s->kernel);
    free(s->kernel);
    s->kernel = loadable;
    char *object = formatted("/proc/self/fd/%d", s->compiled->plugin->file);
    bool copied = !is_source || copy_file(object, loadable, why);
    free(object);
    return copied;
}

static bool list_cases(side *s, problem *why) {
    worker w = {0};
    bool listed = start_worker(&w, s->arguments, s->copy.folder, why);
    side_case_list cases = {0};
    for (size_t i = 0; i < w.greeting.cases.count && listed; i++) {
        side_case c = {.timing.name = utf8_copy(w.greeting.cases.items[i]), .index = i};
        listed = ask_signals(&w, i, &c.timing.signals, &c.crashes) ||
                 FAIL(why, "%s ended while it was running %s", s->label, c.timing.name);
        APPEND(cases, c);
    }
    take_cases(s, cases);
    s->context = w.greeting.context;
    w.greeting.context = (run_context){0};
    stop_worker(&w);
    return listed;
}

bool open_side(side *s, const char *name, const char *revision, const side_options *given, problem *why) {
    *s = (side){formatted(revision ? "%s at %s" : "%s", name, revision)};
    if (has_extension(name, ".json")) {
        return (!revision || FAIL(why, "--git needs a kernel's file or a build folder")) &&
               read_side(s, name, given->filter, why);
    }
    s->program = formatted("%s/raygauge", name);
    if (access(s->program, X_OK) != 0) {
        free(s->program);
        s->program = must_have(realpath("/proc/self/exe", nullptr));
        s->kernel = revision && strcmp(name, "builtin") == 0 ? nullptr : formatted("%s", name);
    }
    compilation how = given->how;
    s->scratch = make_scratch_folder(why);
    if (!s->scratch || (revision && !take_from_commit(s, revision, given->build, &how, why)) ||
        (s->kernel && !compile_once(s, &how, why))) {
        return false;
    }
    const char *first[] = {s->program,
                           "bench",
                           "--serve",
                           "--kernel",
                           s->kernel ? s->kernel : "builtin",
                           "--filter",
                           given->filter ? given->filter : "/(exact|march)/aimed/[^/]*/[a-z]*/65536$"};
    memcpy(s->arguments, first, sizeof first);
    size_t count = COUNT_OF(first);
    // A device's code is compiled by each worker.
    if (s->flags) {
        s->arguments[count++] = "--cflags";
        s->arguments[count++] = s->flags;
    }
    for (size_t i = 0; given->passed_on[i] && count + 2 < MOST_WORKER_ARGUMENTS; i++) {
        s->arguments[count++] = given->passed_on[i];
    }
    return list_cases(s, why);
}

bool start_side_worker(const side *s, worker *w, problem *why) {
    const char *arguments[MOST_WORKER_ARGUMENTS];
    memcpy(arguments, s->arguments, sizeof arguments);
    arguments[2] = "--serve-again";
    return start_worker(w, arguments, s->copy.folder, why);
}

void close_side(side *s) {
    close_subject(s->compiled);
    remove_scratch_folder(s->scratch);
    free_context(&s->context);
    for (size_t i = 0; i < s->cases.count; i++) {
        free_timing(&s->cases.items[i].timing);
    }
    free(s->cases.items);
    free_name_set(&s->names);
    free_checkout(&s->copy);
    free(s->flags);
    free(s->label);
    free(s->program);
    free(s->kernel);
}
