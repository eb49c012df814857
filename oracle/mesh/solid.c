// A closed mesh as a solid: what is inside is where a ray has an odd number of crossings ahead.
#include "facets.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3((rg_vec3){0});
    b->mesh = index_of(given->mesh);
}

// Along no axis, so that it seldom meets an edge.
static const rg_vec3 PROBE = {0.5257311F, 0.3090170F, 0.7925232F};

// For a point that is not on the surface.
static bool is_inside(const mesh_index *index, const vec *point) {
    line probe = {{exact(estimate(point->x)), exact(estimate(point->y)), exact(estimate(point->z))},
                  exact3(PROBE),
                  exact(1)};
    stretch along = stretch_of(point, &probe.direction, 0, 0x1p300);
    size_t count = 0;
    const uint32_t *near = facets_near(index, &along, 0, &count);
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        number_mark mark = mark_numbers();
        passage p = cross_facet(&index->facets[near[i]], &probe);
        inside ^= p.crosses && !index->facets[near[i]].repeated && sign_of(p.t) > 0;
        rewind_numbers(mark);
    }
    return inside;
}

static num value_near(const body *b, const vec *point, const facet **nearest) {
    num distance = nearest_facet(b->mesh, point, nearest);
    if (!exceeds(distance, blur_of(point) + 0x1p-44 * b->mesh->usual_edge)) {
        return hull(neg(distance), distance);
    }
    return *nearest && is_inside(b->mesh, point) ? neg(distance) : distance;
}

static num value(const body *b, const vec *point) {
    const facet *unused = NULL;
    return value_near(b, point, &unused);
}

static num far_side(const body *b, const vec *origin) {
    vec low_side = minus(*origin, exact3(b->mesh->lower));
    vec high_side = minus(exact3(b->mesh->upper), *origin);
    return norm(
        (vec){most(low_side.x, high_side.x), most(low_side.y, high_side.y), most(low_side.z, high_side.z)});
}

// That of its box, which is the same along the axes.
static num support(const body *b, const vec *n) {
    return box_support(exact3(b->mesh->lower), exact3(b->mesh->upper), n);
}

static num segment_floor(const body *b, const vec *from, const vec *to, int side) {
    const facet *nearest[2];
    num first = signed_by(side, value_near(b, from, &nearest[0]));
    num last = signed_by(side, value_near(b, to, &nearest[1]));
    vec along = minus(*to, *from);
    num by_slope = low_end(halved(sub(add(first, last), norm(along))));
    double reach = fmin(low(least(first, last)), b->mesh->usual_edge);
    if (low(by_slope) >= reach || !nearest[0] || !nearest[1]) {
        return by_slope;
    }
    num gap = exact(reach);
    stretch segment = stretch_of(from, &along, 0, 1);
    size_t count = 0;
    const uint32_t *near =
        reach > 0 ? facets_near(b->mesh, &segment, reach + blur_of(from) + blur_of(&along), &count) : NULL;
    for (size_t i = 0; i < count && is_positive(gap); i++) {
        gap = least(gap, facet_gap(&b->mesh->facets[near[i]], from, to, high(gap)));
    }
    if (is_positive(gap)) {
        return most(gap, by_slope);
    }
    // The segment is nowhere deeper than it is far from any one facet, and that is greatest at an end.
    num depth = least(most(absolute(first), facet_distance(nearest[0], to)),
                      most(absolute(last), facet_distance(nearest[1], from)));
    return most(low_end(neg(depth)), by_slope);
}

// As a part of a composition, a mesh's outward side is where its outside is, whichever way a facet is wound.
static num claim_movement_at(const body *b, const line *ray, const claim *claimed, const vec *point,
                             num reach) {
    num movement = scaled(reach, 0x1p30);
    vec outward = claimed->has_normal ? claimed->normal
                                      : times(ray->direction, divide(exact(claimed->facing), ray->speed));
    vec ahead = plus(*point, times(outward, scaled(reach, 4)));
    vec behind = minus(*point, times(outward, scaled(reach, 4)));
    if (is_negative(add(value(b, &ahead), scaled(reach, 2))) &&
        is_positive(sub(value(b, &behind), scaled(reach, 2)))) {
        return movement;
    }
    stretch here = stretch_of(point, &ray->direction, 0, 0);
    size_t count = 0;
    const uint32_t *near = facets_near(b->mesh, &here, high(reach) + blur_of(point), &count);
    claim flipped = {claimed->has_normal, claimed->has_normal ? reversed(claimed->normal) : outward,
                     -claimed->facing};
    for (size_t i = 0; i < count; i++) {
        const facet *f = &b->mesh->facets[near[i]];
        movement = least(movement, most(facet_distance(f, point), least(facet_movement(f, ray, claimed),
                                                                        facet_movement(f, ray, &flipped))));
    }
    return movement;
}

const geometry TYPED(mesh_geometry) = {.prepare = prepare,
                                       .value = value,
                                       .far_side = far_side,
                                       .support = support,
                                       .segment_floor = segment_floor,
                                       .claim_movement_at = claim_movement_at};
