#include "worker.h"

#include "base/memory.h"
#include "builds.h"
#include "cases.h"
#include "history.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

static double time_case(const bench_case *c, call arguments, double share, double repeats) {
    size_t items = items_of(c);
    if (!arguments.view && c->timed != build_once) {
        items = arguments.columns.count = (size_t)fmin(fmax(share * (double)items, 256), (double)items);
    }
    double begun = omp_get_wtime();
    for (size_t i = 0; (double)i < repeats; i++) {
        c->timed(&arguments);
    }
    return 1e9 * (omp_get_wtime() - begun) / ceil(repeats) / (double)items;
}

static void say(FILE *replies, json_t *reply) {
    json_dumpf(reply, replies, JSON_COMPACT | JSON_ENCODE_ANY);
    fputc('\n', replies);
    fflush(replies);
    json_decref(reply);
}

bool serve_cases(const bench_plan *plan, problem *why) {
    // What a kernel prints must not get among the replies.
    FILE *replies = must_have(fdopen(dup(STDOUT_FILENO), "w"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    session s;
    bool opened = open_session(&s, plan, why);
    json_t *names = json_array();
    for (size_t i = 0; i < s.case_count; i++) {
        json_array_append_new(names, json_text(s.cases[i].name));
    }
    json_t *context =
        plan->is_rehearsed ? json_object() : describe_setting(plan->threads, plan->kernel_flags);
    say(replies, json_pack("{so so}", "context", context, "cases", names));
    call arguments;
    const bench_case *begun = NULL;
    for (char line[256]; opened && fgets(line, sizeof line, stdin);) {
        char *rest = line + strcspn(line, " ");
        bench_case *c = &s.cases[strtoul(rest, &rest, 10) % s.case_count];
        double share = strtod(rest, &rest);
        begun = c == begun || begin_case(c, &arguments) ? c : NULL;
        if (begun && *line == 's') {
            fesetenv(FE_DFL_ENV);
            say(replies, json_incref(signals_of(c, &arguments)));
            begun = NULL;
        } else {
            say(replies, begun ? json_real(time_case(c, arguments, share, strtod(rest, NULL))) : json_null());
        }
    }
    close_session(&s);
    fclose(replies);
    return opened;
}

static json_t *hear(worker *w) {
    char *line = NULL;
    size_t room = 0;
    json_t *reply = w->talk.from && getline(&line, &room, w->talk.from) > 0
                        ? json_loads(line, JSON_DECODE_ANY, NULL)
                        : NULL;
    free(line);
    return reply;
}

bool start_worker(worker *w, const char *const *arguments, const char *folder, problem *why) {
    w->greeting = begin_conversation(&w->talk, arguments, folder, false, why) ? hear(w) : NULL;
    return json_array_size(json_object_get(w->greeting, "cases")) > 0 ||
           (w->talk.from && FAIL(why, "%s has no cases to time, for the reason above", arguments[0]));
}

void stop_worker(worker *w) {
    end_conversation(&w->talk);
    json_decref(w->greeting);
    w->greeting = NULL;
}

json_t *ask_signals(worker *w, size_t index) {
    tell(&w->talk, "signals %zu\n", index);
    return hear(w);
}

double ask_time(worker *w, size_t index, double share, double repeats) {
    tell(&w->talk, "time %zu %a %a\n", index, share, repeats);
    json_t *reply = hear(w);
    double ns = json_is_number(reply) ? json_number_value(reply) : NAN;
    json_decref(reply);
    return ns;
}
