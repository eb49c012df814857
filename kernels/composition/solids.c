// Turning a leaf and its place into solids, so that faces which coincide get the same numbers.
#include "tape.h"

#include <math.h>
#include <stdlib.h>

static wide3 place_direction(const placement *at, wide3 v) {
    double out[3];
    for (int i = 0; i < 3; i++) {
        out[i] = at->columns[0][i] * v.x + at->columns[1][i] * v.y + at->columns[2][i] * v.z;
    }
    return (wide3){out[0], out[1], out[2]};
}

wide3 rg_place_point(const placement *at, wide3 own) {
    return moved((wide3){at->origin[0], at->origin[1], at->origin[2]}, place_direction(at, own), at->scale);
}

rotation rg_turn_of(const placement *at) {
    rotation t = {false};
    for (int i = 0; i < 3; i++) {
        t.rows[i] = narrowed((wide3){at->columns[i][0], at->columns[i][1], at->columns[i][2]});
        t.needed |=
            at->columns[i][i] != 1 || at->columns[i][(i + 1) % 3] != 0 || at->columns[i][(i + 2) % 3] != 0;
    }
    return t;
}

static bool is_along_an_axis(wide3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

static wide3 unit_of(wide3 v) {
    double length = rg_norm(v);
    return length > 0 ? (wide3){v.x / length, v.y / length, v.z / length} : (wide3){0, 0, 1};
}

// Of two opposite directions, the one whose first component that is not zero is negative.
static bool points_backward(wide3 v) {
    return v.x != 0 ? v.x < 0 : v.y != 0 ? v.y < 0 : v.z < 0;
}

static solid ball(wide3 centre, double radius) {
    solid s = {BALL, .round = rg_make_sphere(narrowed(centre), (float)radius)};
    s.form = s.round.problem ? NOTHING : BALL;
    return s;
}

static solid tube(wide3 from, wide3 to, wide3 direction, double radius, bool capped) {
    bool backward = points_backward(direction);
    solid s = {.from = narrowed(backward ? to : from),
               .to = narrowed(backward ? from : to),
               .axis = narrowed(moved((wide3){0}, unit_of(direction), backward ? -1 : 1))};
    s.round = rg_make_infinite_cylinder(s.from, s.axis, (float)radius);
    s.form = s.round.problem ? NOTHING : capped ? CAPPED_TUBE : TUBE;
    return s;
}

static solid box(wide3 lower, wide3 upper) {
    bool empty = lower.x > upper.x || lower.y > upper.y || lower.z > upper.z;
    return (solid){empty ? NOTHING : BOX, .from = narrowed(lower), .to = narrowed(upper)};
}

static wide3 corner_of(wide3 lower, wide3 upper, int bits) {
    return (wide3){bits & 1 ? upper.x : lower.x, bits & 2 ? upper.y : lower.y, bits & 4 ? upper.z : lower.z};
}

// Three slabs, eight corners and twelve edges.
static void make_rounded_box(solid *into, wide3 lower, wide3 upper, double radius) {
    solid *piece = into;
    *piece++ = (solid){ROUNDED_BOX, 23, .from = narrowed(lower), .to = narrowed(upper),
                       .round = ball(lower, radius).round};
    for (int axis = 0; axis < 3; axis++) {
        wide3 along = corner_of((wide3){0}, (wide3){1, 1, 1}, 1 << axis);
        *piece++ = box(moved(lower, along, -radius), moved(upper, along, radius));
        for (int bits = 0; bits < 8; bits++) {
            if (!(bits >> axis & 1)) {
                *piece++ = tube(corner_of(lower, upper, bits), corner_of(lower, upper, bits | 1 << axis),
                                along, radius, true);
            }
        }
    }
    for (int bits = 0; bits < 8; bits++) {
        *piece++ = ball(corner_of(lower, upper, bits), radius);
    }
}

static void make_box(solid *into, wide3 a, wide3 b, double growth) {
    wide3 lower = {fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
    wide3 upper = {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
    if (growth >= RG_MIN_LENGTH) {
        make_rounded_box(into, lower, upper, growth);
    } else {
        *into = box(moved(lower, (wide3){1, 1, 1}, -growth), moved(upper, (wide3){1, 1, 1}, growth));
    }
}

int rg_solid_count(rg_kind kind, bool grown) {
    switch (kind) {
    case RG_NO_SHAPE:
    case RG_SPHERE:
    case RG_PLANE:
    case RG_INFINITE_CYLINDER:
        return 1;
    case RG_BOX:
        return grown ? 24 : 1;
    case RG_CAPSULE:
        return 4;
    case RG_CYLINDER:
        return grown ? 0 : 1;
    default:
        return 0;
    }
}

// The leaf's direction that decides whether it can be described in the world's own axes.
static wide3 own_axis(const rg_shape *leaf) {
    bool has_ends = leaf->kind == RG_CYLINDER || leaf->kind == RG_CAPSULE;
    return leaf->kind == RG_SPHERE ? (wide3){0}
           : has_ends              ? rg_difference(leaf->as.cylinder.b, leaf->as.cylinder.a)
                                   : widened(leaf->as.plane.normal);
}

// The same place in the leaf's own axes, where a ray is brought by the turn alone.
static placement unturned(const placement *at) {
    placement own = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0}, at->scale};
    for (int i = 0; i < 3; i++) {
        own.origin[i] = at->columns[i][0] * at->origin[0] + at->columns[i][1] * at->origin[1] +
                        at->columns[i][2] * at->origin[2];
    }
    return own;
}

void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    if (leaf->kind == RG_NO_SHAPE) {
        *into = (solid){.form = NOTHING};
        return;
    }
    bool square = is_along_an_axis(place_direction(at, (wide3){1, 0, 0})) &&
                  is_along_an_axis(place_direction(at, (wide3){0, 1, 0}));
    bool in_world = square || (leaf->kind != RG_BOX && is_along_an_axis(place_direction(at, own_axis(leaf))));
    placement frame = in_world ? *at : unturned(at);
    const rg_definition *given = &leaf->as;
    wide3 first = rg_place_point(&frame, widened(given->cylinder.a));
    wide3 second = rg_place_point(&frame, widened(given->cylinder.b));
    wide3 axis = place_direction(&frame, own_axis(leaf));
    double radius =
        at->scale * (leaf->kind == RG_SPHERE ? given->sphere.radius : given->cylinder.radius) + growth;
    if (leaf->kind == RG_SPHERE) {
        *into = ball(first, radius);
    } else if (leaf->kind == RG_PLANE) {
        wide3 point = moved(first, unit_of(axis), growth);
        *into = tube(point, point, axis, 1, false);
        into->form = HALF_SPACE;
        into->outside_is_ahead = !points_backward(axis);
    } else if (leaf->kind == RG_BOX) {
        make_box(into, first, second, growth);
    } else if (leaf->kind == RG_CAPSULE) {
        into[1] = tube(first, second, axis, radius, true);
        into[2] = ball(first, radius);
        into[3] = ball(second, radius);
        into[0] = into[1];
        into[0].form = into[1].form == NOTHING ? NOTHING : CAPSULE;
        into[0].piece_count = 3;
    } else {
        *into =
            tube(first, leaf->kind == RG_CYLINDER ? second : first, axis, radius, leaf->kind == RG_CYLINDER);
    }
    into->turn = in_world ? (rotation){false} : rg_turn_of(at);
}

static bool is_tilted(const solid *s) {
    return (s->form == HALF_SPACE || s->form == TUBE || s->form == CAPPED_TUBE) &&
           !is_along_an_axis(widened(s->axis));
}

// Binary32 axes are only good to u, so a point counts as on a face if it is as near as that can tell.
static bool is_near(double gap, rg_vec3 a, rg_vec3 b) {
    return fabs(gap) <= 0x1p-23 * rg_norm(rg_difference(a, b));
}

static void share_plane(rg_vec3 *point, rg_vec3 other, rg_vec3 axis) {
    wide3 apart = rg_difference(*point, other);
    if (is_near(apart.x * axis.x + apart.y * axis.y + apart.z * axis.z, *point, other)) {
        *point = other;
    }
}

// A face takes the other's point only if that is within reach of its own size, or its error would grow.
static void share_with(solid *s, const solid *other) {
    double size = s->form == CAPPED_TUBE
                      ? rg_norm(rg_difference(s->to, s->from)) + s->round.as.infinite_cylinder.radius
                      : INFINITY;
    const rg_vec3 points[] = {other->from, other->to};
    for (int i = 0; i < (other->form == CAPPED_TUBE ? 2 : other->form == HALF_SPACE) && s->form != TUBE;
         i++) {
        for (rg_vec3 *own = &s->from; own; own = own == &s->from ? &s->to : NULL) {
            if (rg_norm(rg_difference(*own, points[i])) <= 2 * size) {
                share_plane(own, points[i], s->axis);
            }
        }
    }
    rg_vec3 mine = s->round.as.infinite_cylinder.point;
    rg_vec3 theirs = other->round.as.infinite_cylinder.point;
    wide3 apart = rg_difference(mine, theirs);
    wide3 across =
        moved(apart, widened(s->axis), -(apart.x * s->axis.x + apart.y * s->axis.y + apart.z * s->axis.z));
    if (s->form != HALF_SPACE && other->form != HALF_SPACE &&
        s->round.as.infinite_cylinder.radius == other->round.as.infinite_cylinder.radius &&
        rg_norm(apart) <= 2 * size && is_near(rg_norm(across), mine, theirs)) {
        s->round = other->round;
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

static double reach_of(const solid *s) {
    return s->form == CAPPED_TUBE ? rg_norm(rg_difference(s->to, s->from)) : INFINITY;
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
        solid *s = &tape->solids[i];
        for (int piece = 1; piece <= s->piece_count; piece++) {
            s[piece].turn = s->turn;
        }
        tilted[count] = s;
        count += is_tilted(s);
    }
    if (!tilted) {
        return false;
    }
    qsort(tilted, count, sizeof(solid *), by_axis_then_size);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j-- > 0 && i - j <= NEIGHBOURS && compare_axes(tilted[i], tilted[j]) == 0;) {
            if (same_turn(&tilted[i]->turn, &tilted[j]->turn)) {
                share_with(tilted[i], tilted[j]);
            }
        }
    }
    free(tilted);
    return true;
}
