// The facets near a stretch of one ray, and whether every ray beside it would cross them.
#ifndef ORACLE_CANDIDATES_H
#define ORACLE_CANDIDATES_H

#include "solid.h"

typedef struct candidate {
    const facet *facet;
    num unit; // Its u L.
    passage passage;
    double first_t, last_t; // Roughly where the ray is level with its corners.
    bool in_patch;
} candidate;

typedef struct candidates {
    const mesh_index *index;
    const line *ray;
    candidate *list; // The active oracle's, until it asks again.
    size_t count;
    double unit; // No less than any facet's.
    bool ignores_backs;
    const mesh_solid *solid; // null where the facets are only sheets.
} candidates;

// The candidates are all the facets within this many units of the stretch.
#define CANDIDATE_UNITS 32.0

#define find_candidates TYPED(find_candidates)
#define forced_crossing TYPED(forced_crossing)
#define is_clear_at TYPED(is_clear_at)
#define may_be_near TYPED(may_be_near)
#define may_touch TYPED(may_touch)

candidates find_candidates(const mesh_index *index, const line *ray, double from, double to, double unit);

// False only if the point at t is more than this many units from the facet.
bool may_be_near(const candidates *s, const candidate *seen, double t, double units);

bool is_clear_at(const candidates *s, double t, double units);

// False only if the point is further from the facet than any candidate need be, and than any crack is wide.
bool may_touch(const candidates *s, const candidate *seen, const vec *point);

typedef enum forced { NOT_FORCED, THROUGH_A_FACET, THROUGH_A_SEAM } forced;

// Rule 2, with an epsilon of this many units: whether the stretch holds a witness. Beyond CANDIDATE_UNITS
// some witnesses go unseen.
forced forced_crossing(const candidates *s, double from, double to, double units);

#endif
