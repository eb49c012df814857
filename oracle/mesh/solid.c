// A closed mesh as a solid, for marches and compositions.
#include "solid.h"

#include <stdlib.h>

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3((rg_vec3){0});
    b->mesh = index_of(given->mesh);
    b->has_cracks = false;
}

bool is_in_mesh(const mesh_index *index, const vec *point, const uint32_t *left_out, size_t count) {
    line probe = {{exact(estimate(point->x)), exact(estimate(point->y)), exact(estimate(point->z))},
                  exact3(PROBE),
                  exact(1)};
    stretch along = stretch_of(point, &probe.direction, 0, 0x1p300);
    size_t near_count = 0;
    const uint32_t *near = facets_near(index, &along, 0, &near_count);
    residues around = {0};
    for (size_t i = 0; i < near_count; i++) {
        const shell_facet *role = &index->solid->facets[near[i]];
        if (role->coefficient == 0 || is_among(role->body, left_out, count)) {
            continue;
        }
        number_mark mark = mark_numbers();
        passage p = cross_facet(&index->facets[near[i]], &probe);
        if (p.crosses && sign_of(p.t) > 0) {
            add_residue(&around, role->body, p.facing * role->coefficient);
        }
        rewind_numbers(mark);
    }
    bool inside = sum_windings(index->solid, &around) > 0;
    free(around.list);
    return inside;
}

static const mesh_index *boundary_of(const body *b) {
    return b->has_cracks ? b->mesh->solid->cracked_boundary : b->mesh->solid->boundary;
}

num depth_past_facets(const body *b, const vec *point, const facet **nearest) {
    return sub(nearest_facet(boundary_of(b), point, nearest), exact(b->mesh->solid->slack));
}

// For a point on an inner facet, or in a crack that rounding has left between two, with no surface within
// reach.
static bool is_mostly_inside(const mesh_index *index, const vec *point, double reach) {
    int votes = 0;
    for (int i = 0; i < 3; i++) {
        vec beside = plus(*point, times(exact3(PROBE), exact(reach * (0.23 + 0.31 * i))));
        votes += is_in_mesh(index, &beside, nullptr, 0);
    }
    return votes >= 2;
}

// The nearest facet, and if that has an inner part, the nearest fragment of the boundary.
typedef struct nearest_surface {
    const facet *facet, *fragment;
} nearest_surface;

static num value_near(const body *b, const vec *point, nearest_surface *nearest) {
    const mesh_index *index = b->mesh;
    const mesh_solid *solid = index->solid;
    *nearest = (nearest_surface){0};
    num distance = nearest_facet(index, point, &nearest->facet);
    bool is_on_facet = !exceeds(distance, blur_of(point) + 0x1p-44 * index->usual_edge);
    if (!solid || !nearest->facet) {
        return is_on_facet ? hull(neg(distance), distance) : distance;
    }
    if (solid->boundary && role_in(index, nearest->facet)->has_inner_part) {
        num past = depth_past_facets(b, point, &nearest->fragment);
        if (exceeds(past, high(distance)) && low(distance) <= solid->slack + blur_of(point)) {
            return is_mostly_inside(index, point, low(past)) ? neg(past) : past;
        }
        distance = most(distance, past);
    }
    if (is_on_facet) {
        return hull(neg(distance), distance);
    }
    return is_in_mesh(index, point, nullptr, 0) ? neg(distance) : distance;
}

static num value(const body *b, const vec *point) {
    nearest_surface unused;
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

// A lower bound of the segment's distance from the facets, of no more than `reach`.
static num gap_to_facets(const mesh_index *index, const vec *from, const vec *to, double reach) {
    num gap = exact(reach);
    vec along = minus(*to, *from);
    stretch segment = stretch_of(from, &along, 0, 1);
    size_t count = 0;
    const uint32_t *near =
        reach > 0 ? facets_near(index, &segment, reach + blur_of(from) + blur_of(&along), &count) : nullptr;
    for (size_t i = 0; i < count && is_positive(gap); i++) {
        gap = least(gap, facet_gap(&index->facets[near[i]], from, to, high(gap)));
    }
    return gap;
}

static num distance_at_most(const mesh_index *index, nearest_surface surface, const vec *point) {
    num distance = facet_distance(surface.facet, point);
    return surface.fragment && index->solid
               ? most(distance, sub(facet_distance(surface.fragment, point), exact(index->solid->slack)))
               : distance;
}

static num segment_floor(const body *b, const vec *from, const vec *to, int side) {
    nearest_surface nearest[2];
    num first = signed_by(side, value_near(b, from, &nearest[0]));
    num last = signed_by(side, value_near(b, to, &nearest[1]));
    vec along = minus(*to, *from);
    num by_slope = low_end(halved(sub(add(first, last), norm(along))));
    double reach = fmin(low(least(first, last)), b->mesh->usual_edge);
    if (low(by_slope) >= reach || !nearest[0].facet || !nearest[1].facet) {
        return by_slope;
    }
    num gap = gap_to_facets(b->mesh, from, to, reach);
    const mesh_solid *solid = b->mesh->solid;
    if (reach > 0 && solid && solid->boundary) {
        gap = most(gap,
                   sub(gap_to_facets(boundary_of(b), from, to, reach + solid->slack), exact(solid->slack)));
    }
    if (is_positive(gap)) {
        return most(gap, by_slope);
    }
    // The segment is nowhere deeper than it is far from any one facet, and that is greatest at an end.
    num depth = least(most(absolute(first), distance_at_most(b->mesh, nearest[0], to)),
                      most(absolute(last), distance_at_most(b->mesh, nearest[1], from)));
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

// A ray may pass through a facet that has an inner part.
static num crossing_depth(const body *b, const line *ray) {
    stretch along = stretch_of(&ray->origin, &ray->direction, 0, 1);
    size_t count = 0;
    const uint32_t *near = facets_near(b->mesh, &along, 0, &count);
    num deepest = exact(0);
    for (size_t i = 0; i < count; i++) {
        const facet *f = &b->mesh->facets[near[i]];
        vec normal = cross(edge_of(f, 0), edge_of(f, 1));
        vec start = minus(ray->origin, corner_of(f, 0));
        num rate = dot(normal, ray->direction);
        if (role_in(b->mesh, f)->has_inner_part ||
            !is_negative(mul(dot(normal, start), add(dot(normal, start), rate)))) {
            continue;
        }
        num depth = exact(0x1p200);
        for (int edge = 0; edge < 3; edge++) {
            vec across = cross(ray->direction, edge_of(f, edge));
            num inward =
                signed_by(estimate(rate) < 0 ? -1 : 1, dot(across, minus(ray->origin, corner_of(f, edge))));
            depth = least(depth, is_positive(norm(across)) ? divide(inward, norm(across)) : exact(0));
        }
        deepest = most(deepest, depth);
    }
    return deepest;
}

const geometry TYPED(mesh_geometry) = {.prepare = prepare,
                                       .value = value,
                                       .far_side = far_side,
                                       .support = support,
                                       .segment_floor = segment_floor,
                                       .crossing_depth = crossing_depth,
                                       .claim_movement_at = claim_movement_at};
