#include "passing_range.h"

#include "suites/verify/verify.h"

#include <stdio.h>
#include <stdlib.h>

enum { PROBE_RAYS = 16384, MOST_RUNGS = 64, LIMITS = 4, RETREATS = 6 };

// The values that one limit may take, from the most ordinary to the widest.
typedef struct ladder {
    double rungs[MOST_RUNGS];
    int count, chosen;
} ladder;

// From `first` toward `last` through 1, 2, 5, 10 and so on, or through powers of ten alone. They are made
// from their text, so that the printed options give the very same numbers.
static ladder make_ladder(double first, double last, bool fine) {
    ladder l = {{first}, 1, 0};
    int direction = last > first ? 1 : -1;
    for (int i = -39 * direction; abs(i) <= 39; i += direction) {
        char text[16];
        snprintf(text, sizeof text, "%ce%d", "125"[(i + 39) % 3], (i + 39) / 3 - 13);
        double rung = strtod(text, nullptr);
        if ((fine || i % 3 == 0) && (rung - first) * direction > 0 && (last - rung) * direction > 0 &&
            (first > 0 || rung >= 1)) {
            l.rungs[l.count++] = rung;
        }
    }
    l.rungs[l.count] = last;
    l.count += first != last;
    return l;
}

static bool passes_within(verify_plan plan, const ladder *ladders, working_range *range) {
    *range = plan.range =
        (working_range){ladders[0].rungs[ladders[0].chosen], ladders[1].rungs[ladders[1].chosen],
                        ladders[3].rungs[ladders[3].chosen], ladders[2].rungs[ladders[2].chosen]};
    problem unused;
    results *r = verify(&plan, &unused);
    bool passed = r && results_pass(r);
    free_results(r);
    return passed;
}

// Tries the widest first, since most limits have nothing to do with the fault.
static void widen(const verify_plan *probe, ladder *ladders, ladder *l) {
    working_range unused;
    int good = 0;
    for (int bad = l->count; bad - good > 1;) {
        l->chosen = bad == l->count && good == 0 ? bad - 1 : (good + bad) / 2;
        *(passes_within(*probe, ladders, &unused) ? &good : &bad) = l->chosen;
    }
    l->chosen = good;
}

bool find_passing_range(const verify_plan *plan, rg_kind kind, working_range *found) {
    const working_range *declared = &plan->range;
    double usual = fmin(fmax(1, declared->min_size), declared->max_size);
    ladder ladders[LIMITS] = {
        make_ladder(usual, declared->min_size, false), make_ladder(usual, declared->max_size, false),
        make_ladder(0, declared->max_offset, false), make_ladder(2, declared->max_distance, true)};
    verify_plan full = *plan;
    full.config.rival = nullptr;
    full.config.lists_faults = false;
    full.shapes = 1U << kind;
    full.stops_at_fault = true;
    full.search_seconds = 0;
    full.corpus = nullptr;
    full.progress = nullptr;
    verify_plan probe = full;
    probe.rays = full.rays < PROBE_RAYS ? full.rays : PROBE_RAYS;
    if (!passes_within(probe, ladders, found)) {
        return false;
    }
    for (int i = 0; i < LIMITS; i++) {
        widen(&probe, ladders, &ladders[i]);
    }
    // More rays find rarer faults: step back from each limit that was met, and if none was, from the
    // distance.
    for (int retreat = 0; retreat < RETREATS; retreat++) {
        if (passes_within(full, ladders, found)) {
            return true;
        }
        bool stepped = false;
        for (int i = 0; i < LIMITS; i++) {
            if (ladders[i].chosen > 0 &&
                (ladders[i].chosen < ladders[i].count - 1 || (i == LIMITS - 1 && !stepped))) {
                ladders[i].chosen--;
                stepped = true;
            }
        }
    }
    return false;
}
