// Giving tilted faces that coincide the same numbers. Those square to an axis have them already.
#include "tape.h"

#include <math.h>
#include <stdlib.h>

static bool has_caps(const solid *s) {
    return s->form == CAPPED_TUBE || s->form == CONE;
}

static bool has_tube(const solid *s) {
    return s->form == TUBE || s->form == CAPPED_TUBE;
}

static bool is_tilted(const solid *s) {
    return (s->form == HALF_SPACE || has_tube(s) || has_caps(s)) && !is_along_an_axis(widened(s->axis));
}

static double reach_of(const solid *s) {
    return has_caps(s) ? rg_norm(rg_difference(s->to.rounded, s->from.rounded)) : INFINITY;
}

// Binary32 axes are only good to u, so a point counts as on a face if it is as near as that can tell.
static bool is_near(double gap, wide3 apart) {
    return fabs(gap) <= 0x1p-23 * rg_norm(apart);
}

static void share_plane(fine_point *point, fine_point other, rg_vec3 axis, double size) {
    wide3 apart =
        moved(rg_difference(point->rounded, other.rounded), rg_difference(point->rest, other.rest), 1);
    if (rg_norm(apart) <= 2 * size && is_near(wide_dot(apart, widened(axis)), apart)) {
        *point = other;
    }
}

static void share_tube(solid *s, const solid *other, double size) {
    wide3 apart = rg_difference(s->round.as.infinite_cylinder.point, other->round.as.infinite_cylinder.point);
    wide3 across = moved(apart, widened(s->axis), -wide_dot(apart, widened(s->axis)));
    if (s->round.as.infinite_cylinder.radius == other->round.as.infinite_cylinder.radius &&
        rg_norm(apart) <= 2 * size && is_near(rg_norm(across), apart)) {
        s->round = other->round;
    }
}

// A face takes the other's point only if that is within reach of its own size, or its error would grow.
static void share_with(solid *s, const solid *other) {
    double size = reach_of(s) + s->round.prepared.unit * sqrtf(s->round.prepared.axial.scaled_radius2);
    const fine_point points[] = {other->from, other->to};
    int plane_count = has_caps(other) ? 2 : other->form == HALF_SPACE;
    for (int i = 0; i < plane_count && s->form != TUBE; i++) {
        share_plane(&s->from, points[i], s->axis, size);
        share_plane(&s->to, points[i], s->axis, size);
    }
    if (has_tube(s) && has_tube(other)) {
        share_tube(s, other, size);
    }
}

static int compare_floats(float a, float b) {
    return (a > b) - (a < b);
}

static int compare_axes(const solid *a, const solid *b) {
    int order = compare_floats(a->axis.x, b->axis.x);
    order = order ? order : compare_floats(a->axis.y, b->axis.y);
    return order ? order : compare_floats(a->axis.z, b->axis.z);
}

static int by_axis_then_size(const void *a, const void *b) {
    const solid *first = *(const solid *const *)a;
    const solid *second = *(const solid *const *)b;
    int order = compare_axes(first, second);
    order = order ? order : compare_floats((float)reach_of(first), (float)reach_of(second));
    return order ? order : (first > second) - (first < second);
}

static bool same_turn(const rotation *a, const rotation *b) {
    bool same = a->needed == b->needed;
    for (int i = 0; i < 3 && a->needed; i++) {
        same &= rg_norm(rg_difference(a->rows[i], b->rows[i])) == 0;
    }
    return same;
}

bool rg_share_faces(rg_tape *tape) {
    // Parallel solids are compared in pairs, but only with this many neighbours in order of size.
    enum { NEIGHBOURS = 512 };
    solid **tilted = calloc(tape->solid_count + 1, sizeof(solid *));
    size_t count = 0;
    for (uint32_t i = 0; tilted && i < tape->solid_count; i++) {
        tilted[count] = &tape->solids[i];
        count += is_tilted(&tape->solids[i]);
    }
    if (!tilted) {
        return false;
    }
    qsort(tilted, count, sizeof(solid *), by_axis_then_size);
    for (size_t i = 0; i < count; i++) {
        for (size_t back = 1;
             back <= i && back <= NEIGHBOURS && compare_axes(tilted[i], tilted[i - back]) == 0; back++) {
            if (same_turn(&tilted[i]->turn, &tilted[i - back]->turn)) {
                share_with(tilted[i], tilted[i - back]);
            }
        }
    }
    free(tilted);
    return true;
}
