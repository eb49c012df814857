#include "timed_cases.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static timed_case new_case(const char *name) {
    timed_case c = {.run_time = -INFINITY, .parts = formatted("%s", name)};
    const char **parts[] = {&c.shape, &c.method, &c.family, &c.kernel, &c.call, &c.rays};
    size_t slashes = 0;
    for (const char *letter = name; *letter; letter++) {
        slashes += *letter == '/';
    }
    c.is_ours = slashes + 1 == COUNT_OF(parts);
    char *rest = c.parts;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i] = c.is_ours ? strsep(&rest, "/") : "";
    }
    return c;
}

static void note_timing(history *h, const timing *t, const run_stamp *run) {
    note_in_history(h, t->name, NANOSECONDS, run, t->ns);
    for (tracked_signal which = 0; which < TRACKED_SIGNALS; which++) {
        double value = signal_value(&t->signals, which);
        if (!isnan(value)) {
            note_in_history(h, t->name, signal_name(which), run, value);
        }
    }
}

void add_timed_cases(timed_cases *cases, bench_file *file, history *h) {
    run_stamp run = stamp_run(h, &file->context);
    for (size_t i = 0; i < file->timings.count; i++) {
        timing *t = &file->timings.items[i];
        note_timing(h, t, &run);
        size_t place = add_name(&cases->names, t->name);
        if (place == cases->count) {
            APPEND(*cases, new_case(t->name));
        }
        timed_case *c = &cases->items[place];
        if (run.time >= c->run_time) {
            free_timing(&c->timing);
            free(c->platform);
            c->timing = *t;
            c->run_time = run.time;
            c->platform = formatted("%s, %s", run.machine, file->context.compiler);
            *t = (timing){0};
        }
    }
}

void free_timed_cases(timed_cases *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        free_timing(&cases->items[i].timing);
        free(cases->items[i].platform);
        free(cases->items[i].parts);
    }
    free(cases->items);
    free_name_set(&cases->names);
}

double time_of_case(const timed_cases *cases, const char *shape, const char *method, const char *family,
                    const char *kernel, const char *call, const char *rays) {
    char *name = formatted("%s/%s/%s/%s/%s/%s", shape, method, family, kernel, call, rays);
    size_t place = find_name(&cases->names, name);
    free(name);
    return place < cases->count ? cases->items[place].timing.ns : NAN;
}
