// What a benchmark case does, apart from how long it takes. These are counters in its rows, and a worker's
// reply.
#ifndef FORMATS_RESULTS_SIGNALS_H
#define FORMATS_RESULTS_SIGNALS_H

#include "schema.h"

// In a case's list of faulty rays, the timed ones come first, and then each source of a short verify in a
// range of this length.
#define FIRST_UNTIMED_RAY ((uint64_t)1 << 32)

// Each is NaN, or null, where it does not apply.
typedef struct case_signals {
    double bytes;                    // That a built mesh holds.
    double nodes, steps, unresolved; // Means over the rays.
    double tolerance, error;         // In a sweep of the tolerance: that, and the median error of t.
    double step_law, gap;            // In a sweep of the gap: the steps by the closed form, and that.
    double timed_faults;
    double worst_error, faults, fault_kinds; // Of the timed answers and a short verify. The kinds are bits.
    double answer_hash;
    char *faulty_rays; // As fault_list_text() writes them. Format version 1 has none.
} case_signals;

extern const value_type SIGNALS_TYPE;
case_signals no_signals(void);
void free_signals(case_signals *signals);

// Those that a comparison remarks on, and that a history follows.
typedef enum tracked_signal {
    SIGNAL_STEPS,
    SIGNAL_NODES,
    SIGNAL_WORST_ERROR,
    TRACKED_SIGNALS
} tracked_signal;
const char *signal_name(tracked_signal which);
double signal_value(const case_signals *signals, tracked_signal which);

#endif
