#include "signals.h"

#define SIGNAL(member, key) FIELD_AS(&OPTIONAL_DOUBLE_TYPE, case_signals, member, key)

static const char STEPS[] = "steps";
static const char NODES[] = "nodes";
static const char WORST_ERROR[] = "worst_error";

static const record_field SIGNAL_FIELDS[] = {
    SIGNAL(bytes, "bytes"),
    SIGNAL(nodes, NODES),
    SIGNAL(steps, STEPS),
    SIGNAL(unresolved, "unresolved"),
    SIGNAL(tolerance, "tolerance"),
    SIGNAL(error, "error"),
    SIGNAL(step_law, "step_law"),
    SIGNAL(gap, "gap"),
    SIGNAL(timed_faults, "timed_faults"),
    SIGNAL(worst_error, WORST_ERROR),
    SIGNAL(faults, "faults"),
    SIGNAL(fault_kinds, "fault_kinds"),
    SIGNAL(answer_hash, "answers"),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, case_signals, faulty_rays, "faulty_rays", DETAIL),
    {0},
};

const value_type SIGNALS_TYPE = {RECORD(case_signals, SIGNAL_FIELDS)};

case_signals no_signals(void) {
    case_signals none = {0};
    read_value_into(&SIGNALS_TYPE, nullptr, &none, &(json_reader){0});
    return none;
}

void free_signals(case_signals *signals) {
    release_value(&SIGNALS_TYPE, signals);
}

const char *signal_name(tracked_signal which) {
    return (const char *[TRACKED_SIGNALS]){STEPS, NODES, WORST_ERROR}[which];
}

double signal_value(const case_signals *signals, tracked_signal which) {
    return (double[TRACKED_SIGNALS]){signals->steps, signals->nodes, signals->worst_error}[which];
}
