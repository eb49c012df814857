#ifndef SUBJECTS_IN_INTERVAL_H
#define SUBJECTS_IN_INTERVAL_H

// For a peer that takes no interval: its hit counts unless it lies behind or past t_max. NaN is passed on.
// Our interval is open, so a hit at 0 becomes one just after it.
static inline float if_ahead(bool hit, float t, float t_max) {
    if (!hit || t < 0 || t >= t_max) {
        return t_max;
    }
    return t == 0 ? 0x1p-126F : t;
}

#endif
