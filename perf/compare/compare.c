#include "compare.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/timings.h"
#include "perf/bench/cases.h"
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

static void judge_samples(pairing *c, size_t count, double threshold) {
    size_t counts[2];
    double *logs[] = {logs_of(c->of[0], &counts[0]), logs_of(c->of[1], &counts[1])};
    c->log_ratio = difference_interval(logs[0], counts[0], logs[1], counts[1], FAMILY_RISK / (double)count);
    c->verdict = verdict_for(c->log_ratio, threshold, DRIFT_ALLOWANCE);
    free(logs[0]);
    free(logs[1]);
}

static bool time_pairings(const side *const sides[2], pairing *pairings, size_t count,
                          const compare_plan *plan, problem *why) {
    if (sides[0]->program && sides[1]->program) {
        return sample_pairs(sides, pairings, count, plan, why);
    }
    int live = sides[1]->program != NULL;
    if (sides[live]->program && !sample_alone(sides[live], live, pairings, count, why)) {
        return false;
    }
    for (pairing *c = pairings; c < pairings + count; c++) {
        if (c->verdict == INCONCLUSIVE) {
            judge_samples(c, count, plan->threshold);
        }
    }
    return true;
}

static fault_summary faults_of(const json_t *c) {
    return (fault_summary){(uint64_t)fmin(fmax(figure_member(c, "faults"), 0), 0x1p62),
                           figure_member(c, "worst_error"),
                           (unsigned)fmin(fmax(figure_member(c, "fault_kinds"), 0), 0x1p31)};
}

typedef struct accuracy_change {
    const char *regression; // Or NULL.
    bool is_known;          // Both sides were judged on the same rays, or need not be.
    bool is_grossly_wrong;  // The head is, on some of the rays that were timed.
} accuracy_change;

static accuracy_change compare_faults(const pairing *c) {
    if (crashes(c->of[1])) {
        return (accuracy_change){"it crashes or hangs", true, true};
    }
    fault_list lists[2] = {0};
    bool listed = true;
    for (int i = 0; i < 2; i++) {
        listed &= json_object_get(c->of[i], "faulty_rays") &&
                  read_fault_list(text_member(c->of[i], "faulty_rays"), &lists[i]);
    }
    fault_change change = {faults_of(c->of[0]), faults_of(c->of[1]), 0, 0};
    accuracy_change found = {0};
    for (size_t i = 0; i < lists[1].count; i++) {
        faulty_ray ray = lists[1].rays[i];
        change.appeared += !find_faulty_ray(&lists[0], ray.index);
        change.newly_gross += is_newly_gross(&lists[0], ray);
        found.is_grossly_wrong |= ray.severity == GROSS_FAULT && ray.index < FIRST_UNTIMED_RAY;
    }
    // Results of format version 1 only count their faults, and on fewer rays.
    bool are_counted = json_object_get(c->of[0], "faults") && json_object_get(c->of[1], "faults");
    bool count_alike = !json_object_get(c->of[0], "faulty_rays") && !json_object_get(c->of[1], "faulty_rays");
    if (!listed) {
        change.appeared =
            change.now.faults > change.before.faults ? change.now.faults - change.before.faults : 0;
    }
    found.is_known =
        are_counted && (listed || count_alike || change.before.faults == 0 || change.now.faults == 0);
    found.regression = found.is_known ? regression_in(&change, &change) : NULL;
    free(lists[0].rays);
    free(lists[1].rays);
    return found;
}

typedef struct tally {
    size_t verdicts[SPEED_VERDICT_COUNT];
    size_t new_faults, more_work, missing, signals_compared, likely_slower;
} tally;

// Returns whether the signals alone fail the case. One that is wrong is no longer faster.
static bool remark_on_signals(pairing *c, const compare_plan *plan, tally *sum, char *remark, size_t size) {
    accuracy_change change = compare_faults(c);
    if (crashes(c->of[1])) {
        append_text(remark, size, "; the head crashes or hangs");
    } else if (change.regression) {
        append_text(remark, size, "; NEW FAULTS: %.0f, from %.0f: %s", figure_member(c->of[1], "faults"),
                    figure_member(c->of[0], "faults"), change.regression);
    } else if (fabs(figure_or_nan(c->of[0], "answers") - figure_or_nan(c->of[1], "answers")) > 0) {
        append_text(remark, size, "; answers changed");
    }
    if (!change.regression && figure_member(c->of[1], "faults") > 0) {
        append_text(remark, size,
                    change.is_known ? "; %.0f faults, no worse than the base's"
                                    : "; %.0f faults, which cannot be set against the base's",
                    figure_member(c->of[1], "faults"));
    }
    if (c->verdict == FASTER && (change.regression || change.is_grossly_wrong)) {
        c->verdict = WRONG;
    }
    bool more_work = false;
    for (const char *const *signal = SIGNALS; *signal; signal++) {
        double before = figure_or_nan(c->of[0], *signal);
        double after = figure_or_nan(c->of[1], *signal);
        if (fabs(after - before) > 0.005 * before) {
            append_text(remark, size, "; %s %.4g -> %.4g", *signal, before, after);
            more_work |= plan->seconds == 0 && strcmp(*signal, "worst_error") != 0 &&
                         after > before * (1 + plan->threshold);
        }
    }
    sum->new_faults += change.regression != NULL;
    sum->more_work += more_work;
    sum->signals_compared += change.is_known;
    return change.regression || more_work;
}

static json_t *describe_pairing(pairing *c, const compare_plan *plan, double allowance, tally *sum) {
    char remark[512] = "";
    bool fails = c->verdict == SLOWER || !c->of[1];
    if (c->of[0] && c->of[1]) {
        fails |= remark_on_signals(c, plan, sum, remark, sizeof remark);
    } else {
        append_text(remark, sizeof remark, c->of[0] ? "; MISSING from the head" : "; new in the head");
    }
    if (c->verdict == INCONCLUSIVE && c->log_ratio.middle > log1p(2 * plan->threshold) + log1p(allowance)) {
        append_text(remark, sizeof remark, "; LIKELY SLOWER");
        sum->likely_slower++;
        fails = true;
    }
    sum->verdicts[c->verdict]++;
    sum->missing += !c->of[1];
    return json_pack("{ss ss sb so so so sI ss}", "name", c->name, "verdict", SPEED_VERDICTS[c->verdict],
                     "fails", fails, "ratio", json_figure(exp(c->log_ratio.middle)), "low",
                     json_figure(exp(c->log_ratio.low)), "high", json_figure(exp(c->log_ratio.high)),
                     "processes", (json_int_t)c->log_count, "remark", *remark ? remark + 2 : "");
}

static int exit_status(const tally *sum, size_t decided) {
    if (sum->missing > 0) {
        return 2;
    }
    if (sum->verdicts[SLOWER] + sum->new_faults + sum->more_work > 0) {
        return 1;
    }
    return decided == 0 || sum->likely_slower > 0 ? 2 : 0;
}

// Returns the exit status.
static int summarise(const tally *sum, const compare_plan *plan, char *const machines[2], char *text,
                     size_t size) {
    size_t decided = plan->seconds == 0 ? sum->signals_compared
                                        : sum->verdicts[FASTER] + sum->verdicts[SAME] +
                                              sum->verdicts[SLOWER] + sum->verdicts[WRONG];
    int outcome = exit_status(sum, decided);
    append_text(text, size, "%s:", (const char *[]){"PASS", "FAIL", "NO VERDICT"}[outcome]);
    for (int i = 0; i < WRONG + (sum->verdicts[WRONG] > 0) && plan->seconds > 0; i++) {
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
    if (sum->likely_slower > 0) {
        append_text(text, size, "; %zu undecided but likely slower", sum->likely_slower);
    }
    if (plan->seconds > 0 && strcmp(machines[0], machines[1]) != 0) {
        append_text(text, size, "; the machines differ: %s, and %s", machines[0], machines[1]);
    } else if (sum->likely_slower > 0 || (decided == 0 && sum->verdicts[INCONCLUSIVE] > 0)) {
        append_text(text, size, "; more time, or more repetitions in a file, may decide them");
    }
    return outcome;
}

json_t *compare(const side *base, const side *head, const compare_plan *plan, problem *why) {
    char *machines[] = {machine_of(base->context), machine_of(head->context)};
    json_t *names = json_copy(base->cases);
    json_object_update_missing(names, head->cases);
    pairing *pairings = zeroed(json_object_size(names), sizeof *pairings);
    size_t count = 0;
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(names, name, unused) {
        pairing *c = &pairings[count++];
        *c = (pairing){name,
                       {json_object_get(base->cases, name), json_object_get(head->cases, name)},
                       .log_ratio = {NAN, NAN, NAN}};
        bool comparable = c->of[0] && c->of[1] && !crashes(c->of[0]) && !crashes(c->of[1]) &&
                          strcmp(machines[0], machines[1]) == 0 && plan->seconds > 0;
        c->verdict = comparable ? INCONCLUSIVE : NOT_COMPARABLE;
    }
    bool timed =
        plan->seconds == 0 || time_pairings((const side *[]){base, head}, pairings, count, plan, why);
    tally sum = {0};
    json_t *cases = json_array();
    for (pairing *c = pairings; c < pairings + count; c++) {
        json_array_append_new(
            cases, describe_pairing(c, plan, base->program && head->program ? 0 : DRIFT_ALLOWANCE, &sum));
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
    free(pairings);
    json_decref(names);
    free(machines[0]);
    free(machines[1]);
    json_decref(timed ? NULL : document);
    return timed ? document : NULL;
}
