#include "compare.h"

#include "formats/timings.h"
#include "sampling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Repetitions within one run do not show how far two runs drift apart, so recorded times must differ by this
// more.
static const double DRIFT_ALLOWANCE = 0.05;

static bool crashes(const json_t *c) {
    return json_is_true(json_object_get(c, "crashes"));
}

static double *logs_of(const json_t *c, size_t *count) {
    const json_t *samples = json_object_get(c, "samples");
    double *logs = zeroed(*count = json_array_size(samples), sizeof *logs);
    for (size_t i = 0; i < *count; i++) {
        logs[i] = log(json_number_value(json_array_get(samples, i)));
    }
    return logs;
}

static void judge_samples(contest *c, size_t count, double threshold) {
    size_t counts[2];
    double *logs[] = {logs_of(c->of[0], &counts[0]), logs_of(c->of[1], &counts[1])};
    c->log_ratio = difference_interval(logs[0], counts[0], logs[1], counts[1], FAMILY_RISK / (double)count);
    c->verdict = verdict_for(c->log_ratio, threshold, DRIFT_ALLOWANCE);
    free(logs[0]);
    free(logs[1]);
}

static bool time_contests(const side *const sides[2], contest *contests, size_t count,
                          const compare_plan *plan, problem *why) {
    if (sides[0]->program && sides[1]->program) {
        return sample_pairs(sides, contests, count, plan, why);
    }
    int live = sides[1]->program != NULL;
    if (sides[live]->program && !sample_alone(sides[live], live, contests, count, why)) {
        return false;
    }
    for (contest *c = contests; c < contests + count; c++) {
        if (c->verdict == INCONCLUSIVE) {
            judge_samples(c, count, plan->threshold);
        }
    }
    return true;
}

// A kernel that is already over the bound may shuffle its faults, and may not add to them or to their kinds.
static bool has_new_faults(const contest *c) {
    unsigned kinds[] = {(unsigned)fmin(figure_member(c->of[0], "fault_kinds"), 0x1p31),
                        (unsigned)fmin(figure_member(c->of[1], "fault_kinds"), 0x1p31)};
    return crashes(c->of[1]) || figure_or_nan(c->of[1], "faults") > 1.1 * figure_or_nan(c->of[0], "faults") ||
           (json_object_get(c->of[0], "faults") && (kinds[1] & ~kinds[0]));
}

typedef struct tally {
    size_t verdicts[SPEED_VERDICT_COUNT];
    size_t new_faults, more_work, missing, signals_compared;
} tally;

// Returns whether the signals alone fail the case.
static bool remark_on_signals(const contest *c, const compare_plan *plan, tally *sum, char *remark,
                              size_t size) {
    bool faulty = has_new_faults(c);
    bool more_work = false;
    if (faulty) {
        append_text(remark, size,
                    crashes(c->of[1]) ? "; the head crashes or hangs" : "; NEW FAULTS: %.0f, from %.0f",
                    figure_member(c->of[1], "faults"), figure_member(c->of[0], "faults"));
    } else if (fabs(figure_or_nan(c->of[0], "answers") - figure_or_nan(c->of[1], "answers")) > 0) {
        append_text(remark, size, "; answers changed");
    }
    for (const char *const *signal = SIGNALS; *signal; signal++) {
        double before = figure_or_nan(c->of[0], *signal);
        double after = figure_or_nan(c->of[1], *signal);
        if (fabs(after - before) > 0.005 * before) {
            append_text(remark, size, "; %s %.4g -> %.4g", *signal, before, after);
            more_work |= plan->seconds == 0 && strcmp(*signal, "worst_error") != 0 &&
                         after > before * (1 + plan->threshold);
        }
    }
    sum->new_faults += faulty;
    sum->more_work += more_work;
    sum->signals_compared += json_object_get(c->of[0], "faults") && json_object_get(c->of[1], "faults");
    return faulty || more_work;
}

static json_t *describe_contest(const contest *c, const compare_plan *plan, tally *sum) {
    char remark[512] = "";
    bool fails = c->verdict == SLOWER || !c->of[1];
    if (c->of[0] && c->of[1]) {
        fails |= remark_on_signals(c, plan, sum, remark, sizeof remark);
    } else {
        append_text(remark, sizeof remark, c->of[0] ? "; MISSING from the head" : "; new in the head");
    }
    sum->verdicts[c->verdict]++;
    sum->missing += !c->of[1];
    return json_pack("{ss ss sb so so so sI ss}", "name", c->name, "verdict", SPEED_VERDICTS[c->verdict],
                     "fails", fails, "ratio", json_figure(exp(c->log_ratio.middle)), "low",
                     json_figure(exp(c->log_ratio.low)), "high", json_figure(exp(c->log_ratio.high)),
                     "processes", (json_int_t)c->log_count, "remark", *remark ? remark + 2 : "");
}

// Returns the exit status. A regression that is certain outranks a comparison that is incomplete.
static int summarise(const tally *sum, const compare_plan *plan, char *const machines[2], char *text,
                     size_t size) {
    size_t decided = plan->seconds == 0 ? sum->signals_compared
                                        : sum->verdicts[FASTER] + sum->verdicts[SAME] + sum->verdicts[SLOWER];
    int outcome = sum->missing > 0                                               ? 2
                  : sum->verdicts[SLOWER] + sum->new_faults + sum->more_work > 0 ? 1
                  : decided == 0                                                 ? 2
                                                                                 : 0;
    append_text(text, size, "%s:", (const char *[]){"PASS", "FAIL", "NO VERDICT"}[outcome]);
    for (int i = 0; i < SPEED_VERDICT_COUNT && plan->seconds > 0; i++) {
        append_text(text, size, "%s %zu %s", i ? "," : "", sum->verdicts[i], SPEED_VERDICTS[i]);
    }
    if (plan->seconds == 0) {
        append_text(text, size, " times were not taken; %zu of %zu cases do more work", sum->more_work,
                    sum->signals_compared);
    }
    append_text(text, size, ", at a threshold of %g%%; %zu with new faults", 100 * plan->threshold,
                sum->new_faults);
    if (sum->missing > 0) {
        append_text(text, size, "; %zu missing from the head", sum->missing);
    }
    if (plan->seconds > 0 && strcmp(machines[0], machines[1]) != 0) {
        append_text(text, size, "; the machines differ: %s, and %s", machines[0], machines[1]);
    } else if (decided == 0 && sum->verdicts[INCONCLUSIVE] > 0) {
        append_text(text, size, "; more time, or more repetitions in a file, may decide them");
    }
    return outcome;
}

json_t *compare(const side *base, const side *head, const compare_plan *plan, problem *why) {
    char *machines[] = {machine_of(base->context), machine_of(head->context)};
    json_t *names = json_copy(base->cases);
    json_object_update_missing(names, head->cases);
    contest *contests = zeroed(json_object_size(names), sizeof *contests);
    size_t count = 0;
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(names, name, unused) {
        contest *c = &contests[count++];
        *c = (contest){name,
                       {json_object_get(base->cases, name), json_object_get(head->cases, name)},
                       .log_ratio = {NAN, NAN, NAN}};
        bool comparable = c->of[0] && c->of[1] && !crashes(c->of[0]) && !crashes(c->of[1]) &&
                          strcmp(machines[0], machines[1]) == 0 && plan->seconds > 0;
        c->verdict = comparable ? INCONCLUSIVE : NOT_COMPARABLE;
    }
    bool timed =
        plan->seconds == 0 || time_contests((const side *[]){base, head}, contests, count, plan, why);
    tally sum = {0};
    json_t *cases = json_array();
    for (contest *c = contests; c < contests + count; c++) {
        json_array_append_new(cases, describe_contest(c, plan, &sum));
        free(c->logs);
    }
    char summary[1024] = "";
    int outcome = summarise(&sum, plan, machines, summary, sizeof summary);
    json_t *document = new_document("raygauge-compare");
    json_object_update_new(document, json_pack("{sb si so so so sf sO? sO? so}", "passed", outcome == 0,
                                               "outcome", outcome, "summary", json_text(summary), "base",
                                               json_text(base->label), "head", json_text(head->label),
                                               "threshold", plan->threshold, "base_context", base->context,
                                               "head_context", head->context, "cases", cases));
    free(contests);
    json_decref(names);
    free(machines[0]);
    free(machines[1]);
    json_decref(timed ? NULL : document);
    return timed ? document : NULL;
}
