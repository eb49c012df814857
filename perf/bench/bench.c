#include "bench.h"

#include "base/memory.h"
#include "base/text.h"
#include "context.h"
#include "formats/results/bench.h"
#include "signals.h"
#include "timer.h"

#include <stdio.h>
#include <stdlib.h>

static void note_counter(void *t, const char *key, double value) {
    timer_note(t, key, value);
}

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
    bool is_on_device = c->subject && *c->subject->device;
    if (is_on_device && !(c->on_device.bandwidth > 0)) {
        c->on_device = time_on_device(c->timed, &arguments);
    }
    const device_timing *d = &c->on_device;
    device_counters device = {d->kernel_ns, d->with_transfers_ns, d->bandwidth, d->bandwidth_share};
    list_counters(signals_of(c, &arguments), is_on_device ? &device : nullptr, note_counter, t);
}

// The first of that name, or null.
static const bench_case *case_named(const session *s, const char *name) {
    for (size_t i = 0; i < s->case_count; i++) {
        if (strcmp(s->cases[i].name, name) == 0) {
            return &s->cases[i];
        }
    }
    return nullptr;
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
    if (c && c->signals.timed_faults > 0) {
        append_text(remark, sizeof remark, "; WRONG on %.0f of these rays", c->signals.timed_faults);
    }
    s->plan->on_case(name, ns_per_ray, remark, (double)++s->cases_done / (double)s->case_count);
}

static const case_signals *signals_named(const void *s, const char *name) {
    const bench_case *c = case_named(s, name);
    return c ? &c->signals : nullptr;
}

// Or null.
static const char *device_of(const bench_plan *plan) {
    const char *device = nullptr;
    for (const subject *const *kernel = plan->subjects; *kernel; kernel++) {
        if (*(*kernel)->device) {
            device = (*kernel)->device;
        }
    }
    return device;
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
        return nullptr;
    }
    run_context context = current_context(s->plan->threads, s->plan->kernel_flags);
    context.device = utf8_copy(device_of(s->plan));
    complete_bench_document(document, &context, signals_named, s);
    free_context(&context);
    return document;
}

static json_t *list_cases(const session *s) {
    for (size_t i = 0; i < s->case_count; i++) {
        s->plan->on_case(s->cases[i].name, NAN, "", 0);
    }
    return json_object();
}

json_t *bench(const bench_plan *plan, bool *had_incident, problem *why) {
    session s;
    json_t *document = nullptr;
    if (open_session(&s, plan, why)) {
        document = plan->only_list ? list_cases(&s) : run_cases(&s, why);
    }
    *had_incident = s.had_incident;
    close_session(&s);
    return document;
}
