#include "sides.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/timings.h"
#include "subjects/back_ends.h"
#include "subjects/plugins/plugin.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where the kernel's part of one of our names begins, or NULL.
static const char *kernel_in(const char *name) {
    const char *parts[7] = {name};
    size_t count = 1;
    for (; count < COUNT_OF(parts) && strchr(parts[count - 1], '/'); count++) {
        parts[count] = strchr(parts[count - 1], '/') + 1;
    }
    return count == 6 && (strncmp(parts[4], "single", 6) == 0 || strncmp(parts[4], "batch", 5) == 0)
               ? parts[3]
               : NULL;
}

// Takes over the cases. The loop that only reads the rays is no kernel's.
static json_t *without_kernel_names(json_t *cases) {
    json_t *renamed = json_object();
    json_t *kernels = json_object();
    const char *name = NULL;
    json_t *c = NULL;
    for (int naming = 0; naming < 2; naming++) {
        json_object_foreach(cases, name, c) {
            const char *kernel = kernel_in(name);
            size_t length = kernel ? strcspn(kernel, "/") : 0;
            if (kernel && strncmp(kernel, "read-loop/", length + 1) == 0) {
                continue;
            }
            json_object_setn_new(kernels, kernel ? kernel : "", length, json_true());
            char *key = kernel && json_object_size(kernels) == 1
                            ? formatted("%.*s*%s", (int)(kernel - name), name, kernel + length)
                            : formatted("%s", name);
            if (naming) {
                json_object_set(renamed, key, c);
            }
            free(key);
        }
    }
    json_decref(kernels);
    json_decref(cases);
    return renamed;
}

static bool read_side(side *s, const char *path, const char *filter, problem *why) {
    result_kind kind = NOT_A_RESULT;
    json_t *document = read_result(path, &kind, why);
    regex_t wanted;
    bool read = document &&
                (kind == BENCH_RESULT ||
                 FAIL(why, "%s: not a result of bench --json, nor Google Benchmark's", path)) &&
                (regcomp(&wanted, filter ? filter : ".", REG_EXTENDED | REG_NOSUB) == 0 ||
                 FAIL(why, "--filter %s: not a regular expression", filter));
    if (read) {
        json_t *cases = timings_in(document);
        const char *name = NULL;
        json_t *c = NULL;
        void *next = NULL;
        json_object_foreach_safe(cases, next, name, c) {
            if (regexec(&wanted, name, 0, NULL, 0) != 0) {
                json_object_del(cases, name);
            }
        }
        regfree(&wanted);
        s->cases = without_kernel_names(cases);
        s->context = json_incref(json_object_get(document, "context"));
    }
    json_decref(document);
    return read;
}

static bool build_raygauge(side *s, problem *why) {
    free(s->program);
    s->program = formatted("%s/build/raygauge", s->copy.root);
    return run_program((const char *[]){"cmake", "-B", "build", "--log-level=WARNING", NULL}, s->copy.root,
                       why) &&
           run_program((const char *[]){"cmake", "--build", "build", "--parallel", "4", "--target",
                                        "raygauge_cli", NULL},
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
    char *command = build ? relocated(how, build) : NULL;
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
        return s->compiled != NULL;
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
    json_t *cases = json_object();
    size_t i = 0;
    json_t *name = NULL;
    json_array_foreach(json_object_get(w.greeting, "cases"), i, name) {
        json_t *signals = listed ? ask_signals(&w, i) : NULL;
        json_t *c = json_is_object(signals) ? json_copy(signals) : json_pack("{sb}", "crashes", true);
        listed = listed && (signals ||
                            FAIL(why, "%s ended while it was running %s", s->label, json_string_value(name)));
        json_object_set_new(c, "index", json_integer((json_int_t)i));
        json_object_set_new(cases, json_string_value(name), c);
        json_decref(signals);
    }
    s->cases = without_kernel_names(cases);
    s->context = json_incref(json_object_get(w.greeting, "context"));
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
        s->program = must_have(realpath("/proc/self/exe", NULL));
        s->kernel = revision && strcmp(name, "builtin") == 0 ? NULL : formatted("%s", name);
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
    json_decref(s->context);
    json_decref(s->cases);
    free_checkout(&s->copy);
    free(s->flags);
    free(s->label);
    free(s->program);
    free(s->kernel);
}
