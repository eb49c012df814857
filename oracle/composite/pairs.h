// What the values of the parts near a hit say about each two of them, whatever their kinds.
#ifndef ORACLE_PAIRS_H
#define ORACLE_PAIRS_H

#include "csg_check.h"

// Bit j of excluded[i][a][b] says that no point near the hit is on side a of part i and side b of part j,
// where 1 is inside.
typedef struct exclusions {
    unsigned excluded[MOST_OVERRIDES][2][2];
    bool has_any;
} exclusions;

#define exclusions_at TYPED(exclusions_at)

exclusions exclusions_at(csg_check *h, const overrides *near, double t);

static inline bool is_excluded(const exclusions *known, const overrides *sides) {
    bool excluded = false;
    for (int i = 0; i < sides->count; i++) {
        for (int j = 0; j < sides->count; j++) {
            excluded |= known->excluded[i][sides->inside[i]][sides->inside[j]] >> j & 1;
        }
    }
    return excluded;
}

#endif
