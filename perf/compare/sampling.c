// The machine's speed drifts, so the sides take turns every millisecond or so, on one core. A process is
// lucky or unlucky in where its memory lies, so each pair of fresh processes counts as only one observation.
#include "sampling.h"

#include "base/memory.h"
#include "base/statistics.h"

#include <math.h>
#include <omp.h>
#include <sched.h>
#include <string.h>

// Verdicts are drawn only at these counts of observations, and the risk is shared among them.
static const size_t LOOKS[] = {6, 9, 13, 19, 28, 42, 63, 95, 140, 210, 320};
enum { PAIRS = 7, PROCESSES_ALONE = 6 };
static const double BURST_NS = 5e5;

static size_t index_in(const pairing *c, int which) {
    return c->of[which]->index;
}

static void size_bursts(pairing *c, worker *w, int which) {
    double items = strtod(strrchr(c->name, '/') + 1, nullptr);
    ask_time(w, index_in(c, which), 0, 1);
    double whole = items * ask_time(w, index_in(c, which), 1 / 16.0, 1);
    c->share = whole > 4 * BURST_NS ? 4 * BURST_NS / whole : 1;
    c->repeats = fmin(ceil(BURST_NS / whole), 1e5);
}

// Each burst follows a pass that brings its rays back into the cache.
static double time_burst(const pairing *c, worker *w, int which) {
    ask_time(w, index_in(c, which), c->share, 1);
    return ask_time(w, index_in(c, which), c->share, c->repeats);
}

static bool observe(pairing *c, worker workers[2]) {
    if (c->repeats == 0) {
        size_bursts(c, &workers[0], 0);
    }
    double logs[PAIRS];
    bool alive = true;
    for (int pair = 0; pair < PAIRS; pair++) {
        double ns[2];
        int first = (int)arc4random_uniform(2);
        ns[first] = time_burst(c, &workers[first], first);
        ns[!first] = time_burst(c, &workers[!first], !first);
        logs[pair] = log(ns[1] / ns[0]);
        alive &= isfinite(logs[pair]);
    }
    c->logs = with_room(c->logs, c->log_count, sizeof *c->logs);
    c->logs[c->log_count++] = alive ? median(logs, PAIRS) : 0;
    return alive;
}

static void look_at(pairing *c, size_t count, const compare_plan *plan) {
    const size_t looks = COUNT_OF(LOOKS) + 1;
    c->log_ratio = trimmed_interval(c->logs, c->log_count, FAMILY_RISK / (double)(count * looks));
    c->verdict = c->log_count >= LOOKS[0] ? verdict_for(c->log_ratio, plan->threshold, 0) : INCONCLUSIVE;
}

// Returns how many are still undecided, or SIZE_MAX on a problem.
static size_t run_round(const side *const sides[2], pairing *pairings, size_t count, const compare_plan *plan,
                        double deadline, problem *why) {
    worker workers[2] = {0};
    int first = (int)arc4random_uniform(2);
    bool sound = start_side_worker(sides[first], &workers[first], why) &&
                 start_side_worker(sides[!first], &workers[!first], why);
    size_t open = 0;
    for (pairing *c = pairings; c < pairings + count && sound; c++) {
        if (c->verdict == INCONCLUSIVE && omp_get_wtime() < deadline) {
            sound = observe(c, workers) || FAIL(why, "a side ended while it was running %s", c->name);
            for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
                if (c->log_count == LOOKS[i]) {
                    look_at(c, count, plan);
                }
            }
        }
        open += c->verdict == INCONCLUSIVE;
    }
    stop_worker(&workers[0]);
    stop_worker(&workers[1]);
    return sound ? open : SIZE_MAX;
}

bool sample_pairs(const side *const sides[2], pairing *pairings, size_t count, const compare_plan *plan,
                  problem *why) {
    cpu_set_t allowed;
    bool pins = plan->threads == 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    double deadline = omp_get_wtime() + plan->seconds;
    size_t open = count;
    while (open > 0 && open != SIZE_MAX && omp_get_wtime() < deadline) {
        // The workers inherit the core that this process is on now.
        cpu_set_t here;
        CPU_ZERO(&here);
        CPU_SET((size_t)sched_getcpu(), &here);
        sched_setaffinity(0, pins ? sizeof here : 0, &here);
        open = run_round(sides, pairings, count, plan, deadline, why);
        sched_setaffinity(0, pins ? sizeof allowed : 0, &allowed);
        plan->progress(1 - (deadline - omp_get_wtime()) / plan->seconds);
    }
    for (pairing *c = pairings; c < pairings + count; c++) {
        if (c->verdict == INCONCLUSIVE) {
            look_at(c, count, plan);
        }
    }
    return open != SIZE_MAX;
}

bool sample_alone(const side *s, int which, pairing *pairings, size_t count, problem *why) {
    bool sound = true;
    for (int process = 0; process < PROCESSES_ALONE && sound; process++) {
        worker w = {0};
        sound = start_side_worker(s, &w, why);
        for (pairing *c = pairings; c < pairings + count && sound; c++) {
            if (c->verdict != INCONCLUSIVE) {
                continue;
            }
            if (process == 0) {
                size_bursts(c, &w, which);
                c->share = 1;
                c->repeats *= 16;
            }
            double ns = time_burst(c, &w, which);
            APPEND(c->of[which]->timing.samples, ns);
            sound = isfinite(ns) || FAIL(why, "%s ended while it was running %s", s->label, c->name);
        }
        stop_worker(&w);
    }
    return sound;
}
