#include "cases.h"

#include "history.h"
#include "timer.h"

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
    const char *name = NULL;
    json_t *figure = NULL;
    json_t *signals = signals_of(c, &arguments);
    json_object_foreach(signals, name, figure) {
        timer_note(t, name, json_number_value(figure));
    }
}

static void case_done(const char *name, double ns_per_ray, void *context) {
    session *s = context;
    s->plan->on_case(name, ns_per_ray, (double)++s->cases_done / (double)s->case_count);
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
    json_object_update_new(json_object_get(document, "context"),
                           describe_setting(s->plan->threads, s->plan->kernel_flags));
    return document;
}

json_t *bench(const bench_plan *plan, bool *had_incident, problem *why) {
    session s;
    json_t *document = !open_session(&s, plan, why) ? NULL
                       : plan->only_list            ? json_object()
                                                    : run_cases(&s, why);
    for (size_t i = 0; i < s.case_count && plan->only_list; i++) {
        plan->on_case(s.cases[i].name, NAN, 0);
    }
    *had_incident = s.had_incident;
    close_session(&s);
    return document;
}
