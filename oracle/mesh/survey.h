// The facets near a stretch of one ray, and whether every ray beside it would cross them.
#ifndef ORACLE_SURVEY_H
#define ORACLE_SURVEY_H

#include "solid.h"

typedef struct sighting {
    const facet *facet;
    num unit; // Its u L.
    passage passage;
    double first_t, last_t; // Roughly where the ray is level with its corners.
    bool in_patch;
} sighting;

typedef struct survey {
    const mesh_index *index;
    const line *ray;
    sighting *sightings; // The thread's own, until its next survey.
    size_t count;
    double unit; // No less than any facet's.
    bool ignores_backs;
    const mesh_solid *solid; // NULL where the facets are only sheets.
} survey;

// A survey has every facet within this many of its units of the stretch.
#define SURVEYED_UNITS 32.0

#define take_survey TYPED(take_survey)
#define forced_crossing TYPED(forced_crossing)
#define is_clear_at TYPED(is_clear_at)
#define may_be_near TYPED(may_be_near)
#define may_touch TYPED(may_touch)

survey take_survey(const mesh_index *index, const line *ray, double from, double to, double unit);

// False only if the point at t is more than this many units from the facet.
bool may_be_near(const survey *s, const sighting *seen, double t, double units);

bool is_clear_at(const survey *s, double t, double units);

// False only if the point is further from the facet than the survey reaches, and than any crack is wide.
bool may_touch(const survey *s, const sighting *seen, const vec *point);

typedef enum forced { NOT_FORCED, THROUGH_A_FACET, THROUGH_A_SEAM } forced;

// Rule 2, with an epsilon of this many units: whether the stretch holds a witness. Beyond SURVEYED_UNITS some
// witnesses go unseen.
forced forced_crossing(const survey *s, double from, double to, double units);

#endif
