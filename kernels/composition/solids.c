#include "tape.h"

#include <math.h>
#include <stdlib.h>

wide3 rg_unit_of(wide3 v) {
    double length = rg_norm(v);
    return length > 0 ? (wide3){v.x / length, v.y / length, v.z / length} : (wide3){0, 0, 1};
}

bool rg_points_backward(wide3 v) {
    if (v.x != 0) {
        return v.x < 0;
    }
    return v.y != 0 ? v.y < 0 : v.z < 0;
}

static wide3 forward_unit(wide3 direction) {
    return moved((wide3){0}, rg_unit_of(direction), rg_points_backward(direction) ? -1 : 1);
}

solid rg_between_planes(solid_form form, wide3 from, wide3 to, wide3 direction) {
    bool backward = rg_points_backward(direction);
    return (solid){form, .from = rg_fine_point(backward ? to : from),
                   .to = rg_fine_point(backward ? from : to), .axis = narrowed(forward_unit(direction))};
}

solid rg_ball_solid(wide3 centre, double radius) {
    solid s = {.round = rg_make_sphere(narrowed(centre), (float)radius),
               .round_rest = rg_fine_point(centre).rest};
    s.form = s.round.problem ? NOTHING : BALL;
    return s;
}

solid rg_tube_solid(solid_form form, wide3 from, wide3 to, wide3 direction, double radius) {
    solid s = rg_between_planes(form, from, to, direction);
    s.round = rg_make_infinite_cylinder(s.from.rounded, s.axis, (float)radius);
    s.round_rest = s.from.rest;
    s.form = s.round.problem ? NOTHING : form;
    return s;
}

solid rg_torus_solid(wide3 centre, wide3 direction, double major, double minor) {
    if (major < RG_MIN_LENGTH) {
        return rg_ball_solid(centre, minor);
    }
    solid s = {.round_rest = rg_fine_point(centre).rest};
    bool refused = rg_prepare_torus(&s.round.prepared, narrowed(centre), forward_unit(direction),
                                    (float)major, (float)minor);
    s.form = refused ? NOTHING : TORUS;
    return s;
}

static solid box(wide3 lower, wide3 upper, double growth) {
    lower = moved(lower, (wide3){1, 1, 1}, -growth);
    upper = moved(upper, (wide3){1, 1, 1}, growth);
    bool empty = lower.x > upper.x || lower.y > upper.y || lower.z > upper.z;
    return (solid){empty ? NOTHING : BOX, .from = rg_fine_point(lower), .to = rg_fine_point(upper)};
}

static wide3 corner_of(wide3 lower, wide3 upper, int bits) {
    return (wide3){bits & 1 ? upper.x : lower.x, bits & 2 ? upper.y : lower.y, bits & 4 ? upper.z : lower.z};
}

void rg_box_solids(solid *into, const placement *at, rg_vec3 min, rg_vec3 max, float rounding,
                   double growth) {
    wide3 a = rg_place_point(at, widened(min));
    wide3 b = rg_place_point(at, widened(max));
    wide3 lower = {fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
    wide3 upper = {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
    double inset = at->scale * rounding;
    double radius = inset + growth;
    *into = box(lower, upper, growth);
    if (radius < RG_MIN_LENGTH) {
        return;
    }
    into[SHARP_PIECE] = *into;
    lower = moved(lower, (wide3){1, 1, 1}, inset);
    upper = moved(upper, (wide3){1, 1, 1}, -inset);
    *into = (solid){ROUNDED_BOX, BOX_SOLIDS - 1, .from = rg_fine_point(lower), .to = rg_fine_point(upper),
                    .per_rounding = (float)(1 / radius)};
    for (int corner = 0; corner < 8; corner++) {
        wide3 centre = corner_of(lower, upper, corner);
        into[FIRST_CORNER + corner] = rg_ball_solid(centre, radius);
        for (int axis = 0; axis < 3; axis++) {
            into[FIRST_EDGE + edge_through(corner, axis)] =
                rg_tube_solid(TUBE, centre, centre, widened(unit_along(axis)), radius);
        }
    }
}

void rg_cylinder_solids(solid *into, const placement *at, rg_vec3 a, rg_vec3 b, float radius, float rounding,
                        double growth) {
    wide3 first = rg_place_point(at, widened(a));
    wide3 second = rg_place_point(at, widened(b));
    wide3 axis = rg_place_vector(at, rg_difference(b, a));
    wide3 along = rg_unit_of(axis);
    double inset = at->scale * rounding;
    double rim_radius = inset + growth;
    // The tube goes through the leaf's own point, as it would have with no growth.
    solid side = rg_tube_solid(CAPPED_TUBE, first, second, axis, at->scale * radius + growth);
    *into = rg_between_planes(rg_norm(axis) + 2 * growth > 0 ? side.form : NOTHING,
                              moved(first, along, -growth), moved(second, along, growth), axis);
    into->round = side.round;
    if (rim_radius < RG_MIN_LENGTH) {
        return;
    }
    into[SHARP_PIECE] = *into;
    first = moved(first, along, inset);
    second = moved(second, along, -inset);
    double core_radius = at->scale * radius - inset;
    *into = rg_tube_solid(CAPPED_TUBE, first, second, axis, core_radius);
    into->core_radius = into->form == NOTHING ? 0 : (float)core_radius;
    into->form = ROUNDED_CYLINDER;
    into->piece_count = CYLINDER_SOLIDS - 1;
    into->per_rounding = (float)(1 / rim_radius);
    into[FIRST_RIM] = rg_torus_solid(first, axis, core_radius, rim_radius);
    into[FIRST_RIM + 1] = rg_torus_solid(second, axis, core_radius, rim_radius);
}

#define DECLARE_RECIPE(kind, name) extern const solid_recipe *const rg_##name##_recipe_plain;
RG_SHAPES(DECLARE_RECIPE)

static const solid_recipe *recipe_of(rg_kind kind) {
#define RECIPE_ROW(kind, name) [kind] = &rg_##name##_recipe_plain,
    static const solid_recipe *const *const RECIPES[RG_KIND_COUNT] = {RG_SHAPES(RECIPE_ROW)};
    return RECIPES[kind] ? *RECIPES[kind] : nullptr;
}

// A sheet leaves a part of no kind, whose solid is nothing.
int rg_solid_count(rg_kind kind, double growth) {
    const solid_recipe *recipe = recipe_of(kind);
    if (!recipe) {
        return kind == RG_NO_SHAPE;
    }
    return (recipe->has_tip && growth > 0) || (!recipe->make && growth != 0) ? 0 : recipe->most_solids;
}

// The same place in the leaf's own axes, where a ray is brought by the turn alone.
static placement unturned(const placement *at) {
    placement own = NO_PLACEMENT;
    own.scale = at->scale;
    for (int i = 0; i < 3; i++) {
        own.origin[i] = at->duals[i][0] * at->origin[0] + at->duals[i][1] * at->origin[1] +
                        at->duals[i][2] * at->origin[2];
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
    s->round_rest = narrowed((wide3){wide_dot(rest, widened(round->axial.frame[0])),
                                     wide_dot(rest, widened(round->axial.frame[1])),
                                     wide_dot(rest, widened(round->axial.frame[2]))});
}

void rg_make_solid(solid *into, const rg_shape *leaf, const placement *at, double growth) {
    const solid_recipe *recipe = recipe_of(leaf->kind);
    if (!recipe) {
        *into = (solid){.form = NOTHING};
        return;
    }
    if (!recipe->make) {
        placement frame = unturned(at);
        *into = (solid){WHOLE_SHAPE, .turn = rg_turn_of(at),
                        .from = rg_fine_point(rg_place_point(&frame, widened(leaf->prepared.anchor))),
                        .round = *leaf, .scale = (float)at->scale};
        return;
    }
    bool square = is_along_an_axis(rg_place_direction(at, (wide3){1, 0, 0})) &&
                  is_along_an_axis(rg_place_direction(at, (wide3){0, 1, 0}));
    bool in_world =
        at->stretch == 1 &&
        (square || (recipe->axis && is_along_an_axis(rg_place_direction(at, recipe->axis(leaf)))));
    placement frame = in_world ? *at : unturned(at);
    recipe->make(into, leaf, &frame, growth);
    for (solid *s = into; s <= into + into->piece_count; s++) {
        s->turn = in_world ? (rotation){false} : rg_turn_of(at);
        settle_rests(s, negligible_rest(leaf, at, growth));
    }
}
