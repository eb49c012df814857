#include "compare.h"

#include "base/memory.h"
#include "base/text.h"
#include "sampling.h"
#include "suites/results/regression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Repetitions within one run do not show how far two runs drift apart, so recorded times must differ by this
// more.
static const double DRIFT_ALLOWANCE = 0.05;

static double *logs_of(const number_list *samples) {
    double *logs = zeroed(samples->count, sizeof *logs);
    for (size_t i = 0; i < samples->count; i++) {
        logs[i] = log(samples->items[i]);
    }
    return logs;
}

static void judge_samples(pairing *c, size_t count, double threshold) {
    const number_list *base = &c->of[0]->timing.samples;
    const number_list *head = &c->of[1]->timing.samples;
    double *logs[] = {logs_of(base), logs_of(head)};
    c->log_ratio =
        difference_interval(logs[0], base->count, logs[1], head->count, FAMILY_RISK / (double)count);
    c->verdict = verdict_for(c->log_ratio, threshold, DRIFT_ALLOWANCE);
    free(logs[0]);
    free(logs[1]);
}

static bool time_pairings(const side *const sides[2], pairing *pairings, size_t count,
                          const compare_plan *plan, problem *why) {
    if (sides[0]->program && sides[1]->program) {
        return sample_pairs(sides, pairings, count, plan, why);
    }
    int live = sides[1]->program != nullptr;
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

// Missing signals count as 0.
static fault_summary faults_of(const case_signals *s) {
    return (fault_summary){(uint64_t)fmin(fmax(s->faults, 0), 0x1p62), fmax(s->worst_error, 0),
                           (unsigned)fmin(fmax(s->fault_kinds, 0), 0x1p31)};
}

typedef struct accuracy_change {
    const char *regression; // Or null.
    bool is_known;          // Both sides were judged on the same rays, or need not be.
    bool is_grossly_wrong;  // The head is, on some of the rays that were timed.
} accuracy_change;

static bool read_faulty_rays(const case_signals *s, fault_list *list) {
    return s->faulty_rays && read_fault_list(s->faulty_rays, list);
}

static accuracy_change compare_faults(const pairing *c) {
    if (c->of[1]->crashes) {
        return (accuracy_change){"it crashes or hangs", true, true};
    }
    const case_signals *base = &c->of[0]->timing.signals;
    const case_signals *head = &c->of[1]->timing.signals;
    fault_list lists[2] = {0};
    bool listed = read_faulty_rays(base, &lists[0]);
    listed &= read_faulty_rays(head, &lists[1]);
    fault_change change = {faults_of(base), faults_of(head), 0, 0};
    accuracy_change found = {0};
    for (size_t i = 0; i < lists[1].count; i++) {
        faulty_ray ray = lists[1].rays[i];
        change.appeared += !find_faulty_ray(&lists[0], ray.index);
        change.newly_gross += is_newly_gross(&lists[0], ray);
        found.is_grossly_wrong |= ray.severity == GROSS_FAULT && ray.index < FIRST_UNTIMED_RAY;
    }
    // Results of format version 1 only count their faults, and on fewer rays.
    bool are_counted = !isnan(base->faults) && !isnan(head->faults);
    bool count_alike = !base->faulty_rays && !head->faulty_rays;
    if (!listed) {
        change.appeared =
            change.now.faults > change.before.faults ? change.now.faults - change.before.faults : 0;
    }
    found.is_known =
        are_counted && (listed || count_alike || change.before.faults == 0 || change.now.faults == 0);
    found.regression = found.is_known ? regression_in(&change, &change) : nullptr;
    free(lists[0].rays);
    free(lists[1].rays);
    return found;
}

typedef struct tally {
    size_t verdicts[SPEED_VERDICT_COUNT];
    size_t new_faults, more_work, missing, signals_compared, likely_slower;
} tally;

static void remark_on_faults(const pairing *c, const accuracy_change *change, char *remark, size_t size) {
    const case_signals *base = &c->of[0]->timing.signals;
    const case_signals *head = &c->of[1]->timing.signals;
    if (c->of[1]->crashes) {
        append_text(remark, size, "; the head crashes or hangs");
    } else if (change->regression) {
        append_text(remark, size, "; NEW FAULTS: %.0f, from %.0f: %s", head->faults, base->faults,
                    change->regression);
    } else if (fabs(base->answer_hash - head->answer_hash) > 0) {
        append_text(remark, size, "; answers changed");
    }
    if (!change->regression && head->faults > 0) {
        append_text(remark, size, "; %.0f faults, %s the base's", head->faults,
                    change->is_known ? "no worse than" : "which cannot be set against");
    }
}

// Returns whether the head does more work, which counts only where times are not taken.
static bool remark_on_work(const pairing *c, const compare_plan *plan, char *remark, size_t size) {
    bool more_work = false;
    for (tracked_signal which = 0; which < TRACKED_SIGNALS; which++) {
        double before = signal_value(&c->of[0]->timing.signals, which);
        double after = signal_value(&c->of[1]->timing.signals, which);
        if (fabs(after - before) > 0.005 * before) {
            append_text(remark, size, "; %s %.4g -> %.4g", signal_name(which), before, after);
            more_work |= which != SIGNAL_WORST_ERROR && after > before * (1 + plan->threshold);
        }
    }
    return more_work && plan->seconds == 0;
}

// Returns whether the signals alone fail the case. One that is wrong is no longer faster.
static bool remark_on_signals(pairing *c, const compare_plan *plan, tally *sum, char *remark, size_t size) {
    accuracy_change change = compare_faults(c);
    remark_on_faults(c, &change, remark, size);
    if (c->verdict == FASTER && (change.regression || change.is_grossly_wrong)) {
        c->verdict = WRONG;
    }
    bool more_work = remark_on_work(c, plan, remark, size);
    sum->new_faults += change.regression != nullptr;
    sum->more_work += more_work;
    sum->signals_compared += change.is_known;
    return change.regression || more_work;
}

static compared_case describe_pairing(pairing *c, const compare_plan *plan, double allowance, tally *sum) {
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
    return (compared_case){.name = utf8_copy(c->name),
                           .verdict = utf8_copy(SPEED_VERDICTS[c->verdict]),
                           .fails = fails,
                           .ratio = exp(c->log_ratio.middle),
                           .low = exp(c->log_ratio.low),
                           .high = exp(c->log_ratio.high),
                           .processes = c->log_count,
                           .remark = utf8_copy(*remark ? remark + 2 : "")};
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

typedef LIST_OF(pairing) pairing_list;

static pairing pair_up(const side *base, const side *head, const char *name, bool can_be_timed) {
    pairing c = {name, {find_case(base, name), find_case(head, name)}, .log_ratio = {NAN, NAN, NAN}};
    bool both_run = c.of[0] && c.of[1] && !c.of[0]->crashes && !c.of[1]->crashes;
    c.verdict = both_run && can_be_timed ? INCONCLUSIVE : NOT_COMPARABLE;
    return c;
}

// The base's cases, and then those that are new in the head.
static pairing_list list_pairings(const side *base, const side *head, bool can_be_timed) {
    pairing_list list = {0};
    for (size_t i = 0; i < base->cases.count; i++) {
        APPEND(list, pair_up(base, head, base->names.names.items[i], can_be_timed));
    }
    for (size_t i = 0; i < head->cases.count; i++) {
        const char *name = head->names.names.items[i];
        if (!find_case(base, name)) {
            APPEND(list, pair_up(base, head, name, can_be_timed));
        }
    }
    return list;
}

static comparison describe_comparison(const side *base, const side *head, const compare_plan *plan,
                                      const pairing_list *pairings, char *const machines[2]) {
    comparison result = {.base = utf8_copy(base->label),
                         .head = utf8_copy(head->label),
                         .threshold = plan->threshold,
                         .base_context = json_incref(base->context.as_read),
                         .head_context = json_incref(head->context.as_read)};
    double allowance = base->program && head->program ? 0 : DRIFT_ALLOWANCE;
    tally sum = {0};
    for (size_t i = 0; i < pairings->count; i++) {
        APPEND(result.cases, describe_pairing(&pairings->items[i], plan, allowance, &sum));
    }
    char summary[1024] = "";
    result.exit_status = summarise(&sum, plan, machines, summary, sizeof summary);
    result.passed = result.exit_status == 0;
    result.summary = utf8_copy(summary);
    return result;
}

bool compare(const side *base, const side *head, const compare_plan *plan, comparison *result, problem *why) {
    char *machines[] = {describe_machine(&base->context), describe_machine(&head->context)};
    pairing_list pairings =
        list_pairings(base, head, plan->seconds > 0 && strcmp(machines[0], machines[1]) == 0);
    bool compared = plan->seconds == 0 || pairings.count == 0 ||
                    time_pairings((const side *[]){base, head}, pairings.items, pairings.count, plan, why);
    if (compared) {
        *result = describe_comparison(base, head, plan, &pairings, machines);
    }
    for (size_t i = 0; i < pairings.count; i++) {
        free(pairings.items[i].logs);
    }
    free(pairings.items);
    free(machines[0]);
    free(machines[1]);
    return compared;
}
