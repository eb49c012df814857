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

static wide3 unit_of(wide3 v) {
    double length = rg_norm(v);
    return length > 0 ? (wide3){v.x / length, v.y / length, v.z / length} : (wide3){0, 0, 1};
}

// Of two opposite directions, the one whose first component that is not zero is negative.
static bool points_backward(wide3 v) {
    return v.x != 0 ? v.x < 0 : v.y != 0 ? v.y < 0 : v.z < 0;
}

static float rest_of(double x) {
    // GCC 12's vectoriser drops a conversion to float and back.
    volatile float rounded = (float)x;
    return (float)(x - rounded);
}

static fine_point fine(wide3 p) {
    return (fine_point){narrowed(p), {rest_of(p.x), rest_of(p.y), rest_of(p.z)}};
}

static wide3 forward_unit(wide3 direction) {
    return moved((wide3){0}, unit_of(direction), points_backward(direction) ? -1 : 1);
}

// The planes through two points, across a direction from the first to the second.
static solid between_planes(solid_form form, wide3 from, wide3 to, wide3 direction) {
    bool backward = points_backward(direction);
    return (solid){form, .from = fine(backward ? to : from), .to = fine(backward ? from : to),
                   .axis = narrowed(forward_unit(direction))};
}

static solid ball(wide3 centre, double radius) {
    solid s = {.round = rg_make_sphere(narrowed(centre), (float)radius), .round_rest = fine(centre).rest};
    s.form = s.round.problem ? NOTHING : BALL;
    return s;
}

static solid tube(solid_form form, wide3 from, wide3 to, wide3 direction, double radius) {
    solid s = between_planes(form, from, to, direction);
    s.round = rg_make_infinite_cylinder(s.from.rounded, s.axis, (float)radius);
    s.round_rest = s.from.rest;
    s.form = s.round.problem ? NOTHING : form;
    return s;
}

static solid torus(wide3 centre, wide3 direction, double major, double minor) {
    if (major < RG_MIN_LENGTH) {
        return ball(centre, minor);
    }
    solid s = {.round_rest = fine(centre).rest};
    bool refused = rg_prepare_torus(&s.round.prepared, narrowed(centre), forward_unit(direction),
                                    (float)major, (float)minor);
    s.form = refused ? NOTHING : TORUS;
    return s;
}

static solid box(wide3 lower, wide3 upper, double growth) {
    lower = moved(lower, (wide3){1, 1, 1}, -growth);
    upper = moved(upper, (wide3){1, 1, 1}, growth);
    bool empty = lower.x > upper.x || lower.y > upper.y || lower.z > upper.z;
    return (solid){empty ? NOTHING : BOX, .from = fine(lower), .to = fine(upper)};
}

static wide3 corner_of(wide3 lower, wide3 upper, int bits) {
    return (wide3){bits & 1 ? upper.x : lower.x, bits & 2 ? upper.y : lower.y, bits & 4 ? upper.z : lower.z};
}

// A leaf in its place, before it grows.
typedef struct placed_leaf {
    wide3 first, second, axis; // Its points, and own_axis().
    double radius, rounding;   // A torus has its major and minor radii here.
} placed_leaf;

// Shrunk by a depth, a cone keeps its angle and its apex moves along the axis.
static solid cone(const placed_leaf *leaf, double depth) {
    double length = rg_norm(leaf->axis);
    double side = hypot(length, leaf->radius);
    double past_apex = depth * side / leaf->radius;
    double share = 1 - (past_apex + depth) / length;
    wide3 apex = moved(leaf->first, leaf->axis, past_apex / length);
    solid s = between_planes(CONE, apex, moved(leaf->second, leaf->axis, -depth / length), leaf->axis);
    s.round_rest = fine(apex).rest;
    bool refused =
        rg_prepare_round(&s.round.prepared, narrowed(apex), leaf->axis, (float)(share * leaf->radius));
    s.round.prepared.slant = rg_slant_of(length, leaf->radius);
    s.form = refused ? NOTHING : CONE;
    return s;
}

static solid nappe(const placed_leaf *leaf, rg_slant slant, double depth) {
    fine_point apex = fine(moved(leaf->first, unit_of(leaf->axis), depth > 0 ? depth / slant.sine : 0));
    solid s = {.round_rest = apex.rest};
    s.form = rg_prepare_round(&s.round.prepared, apex.rounded, leaf->axis, 1) ? NOTHING : NAPPE;
    s.round.prepared.slant = slant;
    return s;
}

static void make_box(solid *into, const placed_leaf *leaf, double growth) {
    wide3 a = leaf->first;
    wide3 b = leaf->second;
    wide3 lower = {fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
    wide3 upper = {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
    double rounding = leaf->rounding + growth;
    *into = box(lower, upper, growth);
    if (rounding < RG_MIN_LENGTH) {
        return;
    }
    into[SHARP_PIECE] = *into;
    lower = moved(lower, (wide3){1, 1, 1}, leaf->rounding);
    upper = moved(upper, (wide3){1, 1, 1}, -leaf->rounding);
    *into = (solid){ROUNDED_BOX, FIRST_CORNER + 7, .from = fine(lower), .to = fine(upper),
                    .per_rounding = (float)(1 / rounding)};
    for (int corner = 0; corner < 8; corner++) {
        wide3 centre = corner_of(lower, upper, corner);
        into[FIRST_CORNER + corner] = ball(centre, rounding);
        for (int axis = 0; axis < 3; axis++) {
            into[FIRST_EDGE + edge_through(corner, axis)] =
                tube(TUBE, centre, centre, widened(unit_along(axis)), rounding);
        }
    }
}

static void make_cylinder(solid *into, const placed_leaf *leaf, double growth) {
    wide3 along = unit_of(leaf->axis);
    double rounding = leaf->rounding + growth;
    // The tube goes through the leaf's own point, as it would have with no growth.
    solid side = tube(CAPPED_TUBE, leaf->first, leaf->second, leaf->axis, leaf->radius + growth);
    *into =
        between_planes(rg_norm(leaf->axis) + 2 * growth > 0 ? side.form : NOTHING,
                       moved(leaf->first, along, -growth), moved(leaf->second, along, growth), leaf->axis);
    into->round = side.round;
    if (rounding < RG_MIN_LENGTH) {
        return;
    }
    into[SHARP_PIECE] = *into;
    wide3 first = moved(leaf->first, along, leaf->rounding);
    wide3 second = moved(leaf->second, along, -leaf->rounding);
    double core_radius = leaf->radius - leaf->rounding;
    *into = tube(CAPPED_TUBE, first, second, leaf->axis, core_radius);
    into->core_radius = into->form == NOTHING ? 0 : (float)core_radius;
    into->form = ROUNDED_CYLINDER;
    into->piece_count = FIRST_RIM + 1;
    into->per_rounding = (float)(1 / rounding);
    into[FIRST_RIM] = torus(first, leaf->axis, core_radius, rounding);
    into[FIRST_RIM + 1] = torus(second, leaf->axis, core_radius, rounding);
}

static void make_capsule(solid *into, const placed_leaf *leaf, double growth) {
    double radius = leaf->radius + growth;
    into[1] = tube(CAPPED_TUBE, leaf->first, leaf->second, leaf->axis, radius);
    into[2] = ball(leaf->first, radius);
    into[3] = ball(leaf->second, radius);
    *into =
        between_planes(into[1].form == NOTHING ? NOTHING : CAPSULE, leaf->first, leaf->second, leaf->axis);
    into->piece_count = 3;
    into->per_rounding = (float)(1 / radius);
}

static solid half_space(const placed_leaf *leaf, double growth) {
    wide3 point = moved(leaf->first, unit_of(leaf->axis), growth);
    solid s = between_planes(HALF_SPACE, point, point, leaf->axis);
    s.outside_is_ahead = !points_backward(leaf->axis);
    return s;
}

int rg_solid_count(rg_kind kind, double growth) {
    switch (kind) {
    case RG_NO_SHAPE:
    case RG_SPHERE:
    case RG_PLANE:
    case RG_INFINITE_CYLINDER:
    case RG_TORUS:
        return 1;
    case RG_BOX:
    case RG_ROUNDED_BOX:
        return FIRST_CORNER + 8;
    case RG_CYLINDER:
    case RG_ROUNDED_CYLINDER:
    case RG_CAPSULE:
        return 4;
    case RG_CONE:
    case RG_INFINITE_CONE:
        // A grown cone has a round tip.
        return growth <= 0;
    default:
        return 0;
    }
}

// The leaf's direction that decides whether it can be described in the world's own axes.
static wide3 own_axis(const rg_shape *leaf) {
    switch (leaf->kind) {
    case RG_SPHERE:
        return (wide3){0};
    case RG_TORUS:
        return (wide3){0, 0, 1};
    case RG_PLANE:
    case RG_INFINITE_CYLINDER:
    case RG_INFINITE_CONE:
        return widened(leaf->as.plane.normal);
    default:
        return rg_difference(leaf->as.cylinder.b, leaf->as.cylinder.a);
    }
}

static placed_leaf place_leaf(const rg_shape *leaf, const placement *at) {
    const rg_definition *given = &leaf->as;
    rg_radii radii = {given->cylinder.radius, 0};
    if (leaf->kind == RG_SPHERE) {
        radii.major = given->sphere.radius;
    } else if (leaf->kind == RG_TORUS) {
        radii = (rg_radii){given->torus.major, given->torus.minor};
    } else if (leaf->kind == RG_ROUNDED_BOX) {
        radii.minor = given->rounded_box.radius;
    } else if (leaf->kind == RG_ROUNDED_CYLINDER) {
        radii.minor = given->rounded_cylinder.rounding;
    }
    return (placed_leaf){rg_place_point(at, widened(given->cylinder.a)),
                         rg_place_point(at, widened(given->cylinder.b)),
                         moved((wide3){0}, place_direction(at, own_axis(leaf)), at->scale),
                         at->scale * radii.major, at->scale * radii.minor};
}

static void make_grown(solid *into, const rg_shape *shape, const placed_leaf *leaf, double growth) {
    switch (shape->kind) {
    case RG_SPHERE:
        *into = ball(leaf->first, leaf->radius + growth);
        break;
    case RG_PLANE:
        *into = half_space(leaf, growth);
        break;
    case RG_INFINITE_CYLINDER:
        *into = tube(TUBE, leaf->first, leaf->first, leaf->axis, leaf->radius + growth);
        break;
    case RG_TORUS:
        *into = torus(leaf->first, leaf->axis, leaf->radius, leaf->rounding + growth);
        break;
    case RG_CONE:
        *into = cone(leaf, -growth);
        break;
    case RG_INFINITE_CONE:
        *into = nappe(leaf, shape->prepared.slant, -growth);
        break;
    case RG_CAPSULE:
        make_capsule(into, leaf, growth);
        break;
    case RG_CYLINDER:
    case RG_ROUNDED_CYLINDER:
        make_cylinder(into, leaf, growth);
        break;
    case RG_BOX:
    case RG_ROUNDED_BOX:
        make_box(into, leaf, growth);
        break;
    default:
        *into = (solid){.form = NOTHING};
    }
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

// What rounding a point may drop on each axis. Under any transform, L includes the distance from (0, 0, 0).
// Otherwise it is at least half of the diagonal. Rounded points are the likelier to coincide as they were
// meant to.
static double negligible_rest(const rg_shape *leaf, const placement *at, double growth) {
    bool transformed = rg_turn_of(at).needed || at->scale != 1 || at->origin[0] != 0 || at->origin[1] != 0 ||
                       at->origin[2] != 0;
    return transformed ? INFINITY : 0x1p-23 * (leaf->prepared.diagonal + 2 * fabs(growth));
}

static rg_vec3 unless_negligible(rg_vec3 rest, double negligible) {
    return (rg_vec3){fabsf(rest.x) > negligible ? rest.x : 0, fabsf(rest.y) > negligible ? rest.y : 0,
                     fabsf(rest.z) > negligible ? rest.z : 0};
}

static void settle_rests(solid *s, double negligible) {
    s->from.rest = unless_negligible(s->from.rest, negligible);
    s->to.rest = unless_negligible(s->to.rest, negligible);
    const rg_prepared *round = &s->round.prepared;
    wide3 rest = moved((wide3){0}, widened(unless_negligible(s->round_rest, negligible)), round->per_unit);
    s->round_rest =
        narrowed((wide3){wide_dot(rest, widened(round->frame[0])), wide_dot(rest, widened(round->frame[1])),
                         wide_dot(rest, widened(round->frame[2]))});
}

void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    bool square = is_along_an_axis(place_direction(at, (wide3){1, 0, 0})) &&
                  is_along_an_axis(place_direction(at, (wide3){0, 1, 0}));
    bool is_box = leaf->kind == RG_BOX || leaf->kind == RG_ROUNDED_BOX;
    bool in_world = square || (!is_box && is_along_an_axis(place_direction(at, own_axis(leaf))));
    placement frame = in_world ? *at : unturned(at);
    placed_leaf placed = place_leaf(leaf, &frame);
    make_grown(into, leaf, &placed, growth);
    for (solid *s = into; s <= into + into->piece_count; s++) {
        s->turn = in_world ? (rotation){false} : rg_turn_of(at);
        settle_rests(s, negligible_rest(leaf, at, growth));
    }
}
