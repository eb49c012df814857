// One ray on one composition, under the exact method.
#ifndef ORACLE_CSG_CHECK_H
#define ORACLE_CSG_CHECK_H

#include "enclose.h"
#include "oracle/rules/ray_check.h"

typedef struct csg_check {
    ray_check *check;
    enclosure enclosure;
    const part *subject; // The whole, or one part alone.
    int pieces_left;
} csg_check;

typedef enum certainty { NO, UNSURE, YES } certainty;

#define begin_csg_check TYPED(begin_csg_check)
#define range_between TYPED(range_between)
#define find_below TYPED(find_below)
#define place_on_ray TYPED(place_on_ray)
#define parts_near TYPED(parts_near)
#define greatest_epsilon TYPED(greatest_epsilon)
#define own_movement TYPED(own_movement)
#define side_despite_faces TYPED(side_despite_faces)
#define runs_along_inner_wall TYPED(runs_along_inner_wall)
#define skips_a_wall TYPED(skips_a_wall)
#define judge_composed_hit TYPED(judge_composed_hit)
#define describe_crossing TYPED(describe_crossing)

csg_check begin_csg_check(ray_check *c, bool marches_parts);

// Moved across its direction by as much of `by` as lies that way.
static inline ray_check moved_aside(const ray_check *c, vec by) {
    ray_check moved = *c;
    num along = middle(divide(dot(by, c->ray.direction), square(c->ray.speed)));
    moved.ray.origin = plus(c->ray.origin, minus(by, times(c->ray.direction, along)));
    return moved;
}

// Also sets the enclosure's lengths for the stretch.
place place_on_ray(csg_check *h, double from, double to);

num range_between(csg_check *h, double from, double to, int push, ends wanted);

typedef struct level_query {
    int side, push;
    double level;
    double resolution; // Above 0: the first such t is wanted, to within this.
} level_query;

// Whether side * value falls below the level anywhere in the stretch, and if so, where.
certainty find_below(csg_check *h, level_query sought, double from, double to, double *where);

// The parts that are within their epsilon of the point at t, or further by at most the margin.
overrides parts_near(csg_check *h, double t, double margin);

// Of those parts, with the tolerance of any that is marched.
double greatest_epsilon(const csg_check *h, const overrides *near, double t);

// How far the parts that meet at t may each move once the ray has been moved for them all.
double own_movement(const csg_check *h, const overrides *meeting, double t);

// Rule 2's second witness: a wall too thin to be surely inside, that the ray surely passes through. It
// may be one part's, or lie between two.
bool skips_a_wall(csg_check *h, double from, double to);

// 1 if the whole is outside all about t although faces of the near parts pass there, -1 if inside; otherwise
// 0.
int side_despite_faces(csg_check *h, const overrides *near, double t);

// Whether the ray is somewhere on the side opposite to `side`, but between faces that coincide.
bool runs_along_inner_wall(const csg_check *h, int side, double from, double to);

// Skins, inner walls and rule 3, for a hit that is within epsilon of some part's surface.
void judge_composed_hit(csg_check *h, const answer *given);

// Fills in the normal and the primitive of a true crossing, of which `entering` is known.
void describe_crossing(csg_check *h, double t, rg_hit *hit);

#endif
