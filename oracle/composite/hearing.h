// One ray on one composition, under the exact method.
#ifndef ORACLE_HEARING_H
#define ORACLE_HEARING_H

#include "enclose.h"
#include "oracle/rules/trial.h"

typedef struct hearing {
    trial *trial;
    inquiry inquiry;
    const part *subject; // The whole, or one part alone.
    int pieces_left;
} hearing;

typedef enum certainty { NO, UNSURE, YES } certainty;

#define open_hearing TYPED(open_hearing)
#define range_between TYPED(range_between)
#define find_below TYPED(find_below)
#define place_on_ray TYPED(place_on_ray)
#define parts_near TYPED(parts_near)
#define own_movement TYPED(own_movement)
#define skips_a_wall TYPED(skips_a_wall)
#define judge_composed_hit TYPED(judge_composed_hit)
#define describe_crossing TYPED(describe_crossing)

hearing open_hearing(trial *c, bool marches_parts);

// Also sets the inquiry's lengths for the stretch.
place place_on_ray(hearing *h, double from, double to);

num range_between(hearing *h, double from, double to, int push, ends wanted);

typedef struct quarry {
    int side, push;
    double level;
    double resolution; // Above 0: the first such t is wanted, to within this.
} quarry;

// Whether side * value falls below the level anywhere in the stretch, and if so, where.
certainty find_below(hearing *h, quarry sought, double from, double to, double *where);

// The parts that are within their epsilon of the point at t, or further by at most the margin.
overrides parts_near(hearing *h, double t, double margin);

// How far the parts that meet at t may each move once the ray has been moved for them all.
double own_movement(const hearing *h, const overrides *meeting, double t);

// Rule 2's second witness: a wall too thin to be surely inside, that the ray surely passes through. It
// may be one part's, or lie between two.
bool skips_a_wall(hearing *h, double from, double to);

// Skins, inner walls and rule 3, for a hit that is within epsilon of some part's surface.
void judge_composed_hit(hearing *h, const answer *given);

// Fills in the normal and the primitive of a true crossing, of which `entering` is known.
void describe_crossing(hearing *h, double t, rg_hit *hit);

#endif
