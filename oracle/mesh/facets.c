#include "facets.h"

num facet_distance(const facet *f, const vec *point) {
    number_mark mark = mark_numbers();
    vec edges[] = {edge_of(f, 0), edge_of(f, 1), edge_of(f, 2)};
    vec offsets[] = {minus(*point, corner_of(f, 0)), minus(*point, corner_of(f, 1)),
                     minus(*point, corner_of(f, 2))};
    vec normal = cross(edges[0], edges[1]);
    num inward = dot(cross(normal, edges[0]), offsets[0]);
    for (int i = 1; i < 3; i++) {
        inward = least(inward, dot(cross(normal, edges[i]), offsets[i]));
    }
    num area2 = norm2(normal);
    num to_plane2 = is_positive(area2) ? divide(square(dot(normal, offsets[0])), area2) : exact(0);
    if (is_positive(inward) && is_positive(area2)) {
        return kept_past(mark, root(to_plane2));
    }
    num to_rim2 =
        least(norm2(from_edge(offsets[0], edges[0])),
              least(norm2(from_edge(offsets[1], edges[1])), norm2(from_edge(offsets[2], edges[2]))));
    return kept_past(mark, root(within(inward, 0) ? to_rim2 : hull(to_plane2, to_rim2)));
}

// How far apart a plane across w keeps the segment and the facet. Any w gives a lower bound of their
// distance.
static num gap_across(const facet *f, const vec *from, const vec *to, vec w) {
    w = midpoints(w);
    num length = norm(w);
    if (!exceeds(length, 0x1p-400)) {
        return exact(0);
    }
    vec first = corner_of(f, 0);
    num segment = hull(dot(w, minus(*from, first)), dot(w, minus(*to, first)));
    num triangle = hull(exact(0), hull(dot(w, edge_of(f, 0)), neg(dot(w, edge_of(f, 2)))));
    return low_end(divide(absolute(sub(segment, triangle)), length));
}

// The best plane lies along the facet, or along an edge and the segment, or across the way between an end and
// a side.
num facet_gap(const facet *f, const vec *from, const vec *to, double enough) {
    number_mark mark = mark_numbers();
    vec along = minus(*to, *from);
    num gap = gap_across(f, from, to, cross(edge_of(f, 0), edge_of(f, 1)));
    for (int i = 0; i < 12 && !exceeds(gap, enough); i++) {
        vec corner = corner_of(f, i);
        vec w;
        if (i < 3) {
            w = cross(along, edge_of(f, i));
        } else if (i < 6) {
            w = from_edge(minus(corner, *from), along);
        } else {
            w = from_edge(minus(i < 9 ? *from : *to, corner), edge_of(f, i));
        }
        gap = most(gap, gap_across(f, from, to, w));
    }
    return kept_past(mark, gap);
}

typedef struct nearest {
    const mesh_index *index;
    const vec *point;
    double rough[3], blur;
    num distance;
    const facet *facet;
} nearest;

static void look_in(nearest *n, int level, size_t group) {
    double distances2[FAN];
    box_distances2(&n->index->levels[level][group], n->rough, distances2);
    for (;;) {
        size_t next = 0;
        for (size_t i = 1; i < FAN; i++) {
            next = distances2[i] < distances2[next] ? i : next;
        }
        double reach = high(n->distance) + n->blur;
        if (distances2[next] > reach * reach) {
            return;
        }
        distances2[next] = 0x1p1000;
        if (level > 0) {
            look_in(n, level - 1, group * FAN + next);
            continue;
        }
        const facet *f = &n->index->facets[group * FAN + next];
        num distance = facet_distance(f, n->point);
        n->facet = high(distance) < high(n->distance) ? f : n->facet;
        n->distance = least(n->distance, distance);
    }
}

// An empty box is 2^128 away, and a point from beyond 2^126 is only said to be far.
num nearest_facet(const mesh_index *index, const vec *point, const facet **found) {
    nearest n = {index,          point,          {estimate(point->x), estimate(point->y), estimate(point->z)},
                 blur_of(point), exact(0x1p126), nullptr};
    if (high(norm(*point)) < 0x1p126) {
        look_in(&n, index->top, 0);
    }
    *found = n.facet;
    return n.facet ? n.distance : hull(exact(0x1p125), exact(0x1p200));
}

// The origin moves by a hair along x, by far less along y and by far less again along z.
static int side_when_moved(vec across) {
    int sign = sign_of(across.x);
    sign = sign ? sign : sign_of(across.y);
    return sign ? sign : sign_of(across.z);
}

passage cross_facet(const facet *f, const line *ray) {
    passage p = {.t = exact(0)};
    int signs[3];
    vec across[3];
    vec offsets[] = {minus(ray->origin, corner_of(f, 0)), minus(ray->origin, corner_of(f, 1)),
                     minus(ray->origin, corner_of(f, 2))};
    bool left = false;
    bool right = false;
    for (int i = 0; i < 3; i++) {
        across[i] = cross(ray->direction, edge_of(f, i));
        // Either end gives the same volume. From an origin at the far end, only that one gives exactly zero.
        const vec *far_end = &offsets[(i + 1) % 3];
        p.sides[i] =
            blur_of(far_end) == 0 && high(far_end->x) == 0 && high(far_end->y) == 0 && high(far_end->z) == 0
                ? exact(0)
                : dot(across[i], offsets[i]);
        left |= is_positive(p.sides[i]);
        right |= is_negative(p.sides[i]);
    }
    for (int i = 0; i < 3 && !(left && right); i++) {
        signs[i] = sign_of(p.sides[i]);
    }
    if (left == right) {
        return p;
    }
    p.facing = left ? 1 : -1;
    p.crosses = true;
    num weighted = exact(0);
    for (int i = 0; i < 3; i++) {
        p.crosses &= (signs[i] ? signs[i] : side_when_moved(across[i])) == p.facing;
        weighted = sub(weighted, mul(p.sides[i], dot(offsets[(i + 2) % 3], ray->direction)));
    }
    p.t = divide(weighted, mul(add(add(p.sides[0], p.sides[1]), p.sides[2]), norm2(ray->direction)));
    return p;
}

num facet_movement(const facet *f, const line *ray, const claim *claimed) {
    // A normal within 8u of the true one needs less movement than any bound allows.
    vec normal = cross(edge_of(f, 0), edge_of(f, 1));
    num area = norm(normal);
    if (is_positive(area) &&
        (!claimed->has_normal ||
         within(norm2(minus(times(claimed->normal, area), normal)), 0x1p-42 * low(area) * low(area))) &&
        (claimed->facing == 0 || is_positive(signed_by(claimed->facing, dot(normal, ray->direction))))) {
        return exact(0);
    }
    body b;
    make_body(&b, &(rg_shape){RG_TRIANGLE, .as.triangle = {f->corners[0], f->corners[1], f->corners[2]}});
    line own = {ray->origin, into_frame(&b, ray->direction), ray->speed};
    return b.geometry->claim_movement(
        &b, &own,
        &(claim){claimed->has_normal, claimed->has_normal ? into_frame(&b, claimed->normal) : own.direction,
                 claimed->facing});
}
