// Bounds on a composition's value over a segment, with each part moved by its own epsilon if that is asked
// for.
#ifndef ORACLE_ENCLOSE_H
#define ORACLE_ENCLOSE_H

#include "assembly.h"

// Only the end of the result that is asked for is sure. For a single point, both are.
typedef enum ends { LOW_END = -1, BOTH_ENDS = 0, HIGH_END = 1 } ends;

enum { MOST_OVERRIDES = 16 };

// The parts that are near a point, and which side of each the point is to count as.
typedef struct overrides {
    const part *parts[MOST_OVERRIDES];
    bool inside[MOST_OVERRIDES];
    int count;
    bool overflowed;
} overrides;

typedef struct enclosure {
    const assembly *assembly;
    const rg_march_options *march; // null where every part is judged as exact.
    vec origin;                    // The ray's.
    num travel, position;          // |t d| and |o + t d| over the segment.
    double slack;                  // More than any part is moved.
    double flat_growth;            // Given to boxes with no thickness, so that they have an inside.
    bool coarse; // A part that is not a distance may hide whatever is shorter than its step.
    const overrides *forced;
    overrides *nearby;    // Collects the leaves and marched parts within their epsilon of the point,
    double nearby_margin; // and this.
} enclosure;

// A segment and the ray's origin in some part's frame.
typedef struct place {
    vec from, to, origin;
    bool is_point;
    num scale;   // World units in one of this frame's.
    num lengths; // What the transforms and offsets above add to L.
    bool in_marched_part;
    double stretch; // A length here may be this many times as long in the world as the scale says.
} place;

#define enclose TYPED(enclose)
#define point_within TYPED(point_within)
#define place_for TYPED(place_for)
#define leaf_epsilon TYPED(leaf_epsilon)
#define part_tolerance TYPED(part_tolerance)

// With a push of 1, every part is moved so as to raise the value; with -1, to lower it.
num enclose(const enclosure *q, const part *p, const place *at, int push, ends wanted);

// A point as the operands of a map or an elongation see it. `matrix` is the part's body, if it has one.
vec point_within(const part *p, const body *matrix, vec point);

// The place in a part's frame, from the place in the world's.
place place_for(const part *p, const place *in_world);

num leaf_epsilon(const enclosure *q, const body *b, const place *at);
double part_tolerance(const enclosure *q, const part *p);

static inline place world_place(const enclosure *q, vec from, vec to, bool is_point) {
    return (place){from, to, q->origin, is_point, exact(1), exact(0), false, 1};
}

#endif
