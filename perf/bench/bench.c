#include "cases.h"

#include "base/memory.h"
#include "base/text.h"
#include "history.h"
#include "timer.h"

#include <stdio.h>
#include <stdlib.h>

static void run_case(timer *t, void *context) {
    bench_case *c = context;
    call arguments;
    if (!begin_case(c, &arguments)) {
        timer_skip(t);
        return;
    }
    while (timer_running(t)) {
        c->timed(&arguments);
    }
    fesetenv(FE_DFL_ENV);
    timer_count_items(t, items_of(c));
    if (c->subject && *c->subject->device) {
        c->on_device = c->on_device.bandwidth > 0 ? c->on_device : time_on_device(c->timed, &arguments);
        timer_note(t, "device_ns", c->on_device.kernel_ns);
        timer_note(t, "device_with_transfers_ns", c->on_device.with_transfers_ns);
        timer_note(t, "device_bytes_per_second", c->on_device.bandwidth);
        timer_note(t, "bandwidth_share", c->on_device.bandwidth_share);
    }
    const char *name = NULL;
    json_t *figure = NULL;
    json_t *signals = signals_of(c, &arguments);
    json_object_foreach(signals, name, figure) {
        if (json_is_number(figure)) {
            timer_note(t, name, json_number_value(figure));
        }
    }
}

// The first of that name, or NULL.
static const bench_case *case_named(const session *s, const char *name) {
    for (size_t i = 0; i < s->case_count; i++) {
        if (strcmp(s->cases[i].name, name) == 0) {
            return &s->cases[i];
        }
    }
    return NULL;
}

static void case_done(const char *name, double ns_per_ray, void *context) {
    session *s = context;
    const bench_case *c = case_named(s, name);
    char remark[224] = "";
    if (c && c->on_device.bandwidth > 0) {
        const device_timing *d = &c->on_device;
        append_text(remark, sizeof remark,
                    "; on the device %.4g, or %.4g with transfers; %.0f%% of %.4g GB/s", d->kernel_ns,
                    d->with_transfers_ns, 100 * d->bandwidth_share, d->bandwidth / 1e9);
    }
    if (c && figure_member(c->signals, "timed_faults") > 0) {
        append_text(remark, sizeof remark, "; WRONG on %.0f of these rays",
                    figure_member(c->signals, "timed_faults"));
    }
    s->plan->on_case(name, ns_per_ray, remark, (double)++s->cases_done / (double)s->case_count);
}

// Google Benchmark's counters are numbers, so the list of faulty rays is put in each case's first row
// afterwards.
static void add_fault_lists(const session *s, json_t *rows) {
    const bench_case *last = NULL;
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach(rows, i, row) {
        const bench_case *c = case_named(s, text_member(row, "name"));
        if (c && c != last) {
            json_object_set(row, "faulty_rays", json_object_get(c->signals, "faulty_rays"));
        }
        last = c;
    }
}

static json_t *run_cases(session *s, problem *why) {
    for (size_t i = 0; i < s->case_count; i++) {
        timer_add_case(s->cases[i].name, run_case, &s->cases[i]);
    }
    char *text =
        must_have(timer_run_all(&(timer_settings){s->plan->seconds, s->plan->repetitions, case_done, s}));
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    free(text);
    if (!document) {
        describe_problem(why, "the timings are not valid JSON: %s", error.text);
    }
    add_fault_lists(s, json_object_get(document, "benchmarks"));
    json_object_update_new(json_object_get(document, "context"),
                           describe_setting(s->plan->threads, s->plan->kernel_flags));
    for (const subject *const *kernel = s->plan->subjects; *kernel; kernel++) {
        if (*(*kernel)->device) {
            json_object_set_new(json_object_get(document, "context"), "device", json_text((*kernel)->device));
        }
    }
    return document;
}

json_t *bench(const bench_plan *plan, bool *had_incident, problem *why) {
    session s;
    json_t *document = !open_session(&s, plan, why) ? NULL
                       : plan->only_list            ? json_object()
                                                    : run_cases(&s, why);
    for (size_t i = 0; i < s.case_count && plan->only_list; i++) {
        plan->on_case(s.cases[i].name, NAN, "", 0);
    }
    *had_incident = s.had_incident;
    close_session(&s);
    return document;
}
