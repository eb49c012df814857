#include "worker.h"

#include "base/files.h"
#include "base/memory.h"
#include "builds.h"
#include "context.h"
#include "signals.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

static const record_field GREETING_FIELDS[] = {
    FIELD_AS(&CONTEXT_TYPE, worker_greeting, context, "context"),
    FIELD(worker_greeting, cases, "cases"),
    {0},
};
static const value_type GREETING_TYPE = {RECORD(worker_greeting, GREETING_FIELDS)};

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

static void greet(FILE *replies, const bench_plan *plan, const session *s) {
    worker_greeting greeting = {0};
    // Only a side's first worker is asked for its context, which takes a call of git.
    if (plan->is_rehearsed) {
        greeting.context.as_read = json_object();
    } else {
        greeting.context = current_context(plan->threads, plan->kernel_flags);
    }
    for (size_t i = 0; i < s->case_count; i++) {
        APPEND(greeting.cases, utf8_copy(s->cases[i].name));
    }
    say(replies, write_value(&GREETING_TYPE, &greeting));
    release_value(&GREETING_TYPE, &greeting);
}

static void answer_requests(FILE *replies, session *s) {
    call arguments;
    const bench_case *begun = nullptr;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        char *rest = line + strcspn(line, " ");
        bench_case *c = &s->cases[strtoul(rest, &rest, 10) % s->case_count];
        begun = c == begun || begin_case(c, &arguments) ? c : nullptr;
        if (!begun) {
            say(replies, json_null());
        } else if (*line == 's') {
            fesetenv(FE_DFL_ENV);
            say(replies, write_value(&SIGNALS_TYPE, signals_of(c, &arguments)));
            begun = nullptr;
        } else {
            double share = strtod(rest, &rest);
            double repeats = strtod(rest, nullptr);
            say(replies, json_real(time_case(c, arguments, share, repeats)));
        }
    }
}

bool serve_cases(const bench_plan *plan, problem *why) {
    // What a kernel prints must not get among the replies.
    FILE *replies = must_have(fdopen(duplicate_of(STDOUT_FILENO), "w"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    session s;
    bool opened = open_session(&s, plan, why);
    greet(replies, plan, &s);
    if (opened) {
        answer_requests(replies, &s);
    }
    close_session(&s);
    fclose(replies);
    return opened;
}

static json_t *hear(worker *w) {
    char *line = nullptr;
    size_t room = 0;
    json_t *reply = w->talk.from && getline(&line, &room, w->talk.from) > 0
                        ? json_loads(line, JSON_DECODE_ANY, nullptr)
                        : nullptr;
    free(line);
    return reply;
}

bool start_worker(worker *w, const char *const *arguments, const char *folder, problem *why) {
    json_t *reply = start_child(&w->talk, arguments, folder, false, why) ? hear(w) : nullptr;
    read_value_into(&GREETING_TYPE, reply, &w->greeting, &(json_reader){0});
    json_decref(reply);
    return w->greeting.cases.count > 0 ||
           (w->talk.from && FAIL(why, "%s has no cases to time, for the reason above", arguments[0]));
}

void stop_worker(worker *w) {
    stop_child(&w->talk);
    release_value(&GREETING_TYPE, &w->greeting);
    w->greeting = (worker_greeting){0};
}

bool ask_signals(worker *w, size_t index, case_signals *signals, bool *crashes) {
    tell(&w->talk, "signals %zu\n", index);
    json_t *reply = hear(w);
    bool answered = reply != nullptr;
    *crashes = !read_value_into(&SIGNALS_TYPE, reply, signals, &(json_reader){0});
    json_decref(reply);
    return answered;
}

double ask_time(worker *w, size_t index, double share, double repeats) {
    tell(&w->talk, "time %zu %a %a\n", index, share, repeats);
    json_t *reply = hear(w);
    double ns = json_is_number(reply) ? json_number_value(reply) : NAN;
    json_decref(reply);
    return ns;
}
