#include "candidates.h"

#include <stdlib.h>

candidates find_candidates(const mesh_index *index, const line *ray, double from, double to, double unit) {
    candidates s = {index, ray, .unit = unit, .solid = index->solid};
    stretch along = stretch_of(&ray->origin, &ray->direction, from, to);
    const uint32_t *near = facets_near(index, &along, CANDIDATE_UNITS * unit + widest_crack(index), &s.count);
    typed_caches *kept = &active_oracle->TYPED(caches);
    s.list = kept->candidates = grown_to(kept->candidates, &kept->candidate_room, s.count, sizeof *s.list);
    double per_speed2 = 1 / estimate(square(ray->speed));
    for (size_t i = 0; i < s.count; i++) {
        candidate *seen = &s.list[i];
        const facet *f = &index->facets[near[i]];
        *seen = (candidate){f, exact(0), cross_facet(f, ray), 0x1p300, -0x1p300, false};
        for (int k = 0; k < 3; k++) {
            rg_vec3 c = f->corners[k];
            double t =
                ((c.x - along.origin[0]) * along.direction[0] + (c.y - along.origin[1]) * along.direction[1] +
                 (c.z - along.origin[2]) * along.direction[2]) *
                per_speed2;
            seen->first_t = t < seen->first_t ? t : seen->first_t;
            seen->last_t = t > seen->last_t ? t : seen->last_t;
            seen->unit = most(seen->unit, norm2(minus(corner_of(f, k), ray->origin)));
        }
        seen->unit = scaled(root(seen->unit), unit_roundoff());
    }
    return s;
}

// Twice the reach, which is far more than the rounding of first_t and last_t.
static double t_margin(const candidates *s, double units) {
    return 2 * units * s->unit / low(s->ray->speed);
}

bool may_be_near(const candidates *s, const candidate *seen, double t, double units) {
    return t >= seen->first_t - t_margin(s, units) && t <= seen->last_t + t_margin(s, units);
}

static bool is_clear_of(const candidates *s, const candidate *seen, double t, double units) {
    if (!may_be_near(s, seen, t, units)) {
        return true;
    }
    number_mark mark = mark_numbers();
    vec point = point_at(s->ray, exact(t));
    vec normal = cross(edge_of(seen->facet, 0), edge_of(seen->facet, 1));
    num reach = scaled(seen->unit, units);
    // Most points are clear of the facet's whole plane.
    bool clear = is_positive(sub(square(dot(normal, minus(point, corner_of(seen->facet, 0)))),
                                 mul(square(reach), norm2(normal)))) ||
                 surely_less(reach, facet_distance(seen->facet, &point));
    rewind_numbers(mark);
    return clear;
}

bool is_clear_at(const candidates *s, double t, double units) {
    bool clear = true;
    for (size_t i = 0; i < s->count && clear; i++) {
        clear = is_clear_of(s, &s->list[i], t, units);
    }
    return clear;
}

// As seen along the ray.
static bool is_edge_near(const candidates *s, const candidate *seen, int edge, double units) {
    number_mark mark = mark_numbers();
    num reach2 = square(scaled(mul(seen->unit, s->ray->speed), units));
    vec along = edge_of(seen->facet, edge);
    bool near = !is_positive(sub(square(seen->passage.sides[edge]), mul(reach2, norm2(along))));
    if (near) {
        vec offset = cross(s->ray->direction, minus(s->ray->origin, corner_of(seen->facet, edge)));
        near = is_negative(sub(norm2(offset), reach2)) ||
               !surely_less(reach2, norm2(from_edge(offset, cross(s->ray->direction, along))));
    }
    rewind_numbers(mark);
    return near;
}

static int by_facet(const void *key, const void *member) {
    const facet *other = ((const candidate *)member)->facet;
    return ((const facet *)key > other) - ((const facet *)key < other);
}

// Which side of the edge a corner lies on, as seen along the ray.
static int side_of(const candidates *s, const facet *f, int edge, rg_vec3 corner) {
    number_mark mark = mark_numbers();
    int side =
        sign_of(dot(cross(s->ray->direction, edge_of(f, edge)), minus(exact3(corner), corner_of(f, edge))));
    rewind_numbers(mark);
    return side;
}

// A ray may pass through the inner part of a solid's facet.
static bool is_sheet(const candidates *s, const facet *f) {
    return !s->solid || !role_in(s->index, f)->has_inner_part;
}

// The facet that carries the sheet on beyond an edge, or null if the edge is open or part of the silhouette.
static candidate *continuation(const candidates *s, const candidate *seen, int edge) {
    const facet *f = seen->facet;
    int own_side = side_of(s, f, edge, f->corners[(edge + 2) % 3]);
    for (uint32_t at = f->around[edge]; &s->index->facets[at / 3] != f;
         at = s->index->facets[at / 3].around[at % 3]) {
        const facet *other = &s->index->facets[at / 3];
        if (own_side * side_of(s, f, edge, other->corners[(at + 2) % 3]) < 0 && is_sheet(s, other) &&
            !(s->ignores_backs && side_of(s, other, 0, other->corners[2]) > 0)) {
            return bsearch(other, s->list, s->count, sizeof *s->list, by_facet);
        }
    }
    return nullptr;
}

// Spreads over every edge that the ray passes near. Returns whether it meets no rim, and both ends are clear
// of it all.
static bool spreads_clear(const candidates *s, candidate *seen, double from, double to, double units,
                          size_t *size) {
    if (seen->in_patch) {
        return true;
    }
    seen->in_patch = true;
    ++*size;
    bool whole = is_clear_of(s, seen, to, units) && is_clear_of(s, seen, from, units);
    for (int edge = 0; edge < 3 && whole; edge++) {
        if (is_edge_near(s, seen, edge, units)) {
            candidate *next = continuation(s, seen, edge);
            whole = next && spreads_clear(s, next, from, to, units, size);
        }
    }
    return whole;
}

static bool counts(const candidate *seen) {
    return seen->passage.crosses && !seen->facet->repeated;
}

static bool may_cross_between(const candidate *seen, double from, double to) {
    return counts(seen) && high(seen->passage.t) > from && low(seen->passage.t) < to;
}

// For ends that are clear of the facet.
static bool crosses_between(const candidate *seen, double from, double to) {
    return may_cross_between(seen, from, to) && surely_less(exact(from), seen->passage.t) &&
           surely_less(seen->passage.t, exact(to));
}

bool may_touch(const candidates *s, const candidate *seen, const vec *point) {
    return !exceeds(facet_distance(seen->facet, point),
                    CANDIDATE_UNITS * high(seen->unit) + widest_crack(s->index));
}

// Where another patch comes near, rounding can put a facet that has no inner part just within the solid.
static bool may_be_covered(const candidates *s, const candidate *crossed) {
    bool covered = false;
    vec point = point_at(s->ray, crossed->passage.t);
    for (const candidate *seen = s->list; seen < s->list + s->count && !covered; seen++) {
        covered = role_in(s->index, seen->facet)->patch != role_in(s->index, crossed->facet)->patch &&
                  may_touch(s, seen, &point);
    }
    return covered;
}

// The second witness: a sheet.
static forced through_a_sheet(const candidates *s, double from, double to, double units) {
    for (candidate *seen = s->list; seen < s->list + s->count; seen++) {
        if (!may_cross_between(seen, from, to) || !is_sheet(s, seen->facet) ||
            (s->ignores_backs && seen->passage.facing > 0)) {
            continue;
        }
        for (size_t i = 0; i < s->count; i++) {
            s->list[i].in_patch = false;
        }
        size_t size = 0;
        if (spreads_clear(s, seen, from, to, units, &size) && crosses_between(seen, from, to) &&
            !(s->solid && s->solid->boundary && may_be_covered(s, seen))) {
            return size > 1 ? THROUGH_A_SEAM : THROUGH_A_FACET;
        }
    }
    return NOT_FORCED;
}

// Tries the gap's ends, points that close in on each, and the point just past each facet.
static bool find_clear_point(const candidates *s, double from, double to, double units, double *t) {
    static const double SHARES[] = {0,          1,      0.5,        0.25,    0.75,       0x1p-4,
                                    1 - 0x1p-4, 0x1p-8, 1 - 0x1p-8, 0x1p-12, 1 - 0x1p-12};
    const size_t shares = sizeof SHARES / sizeof *SHARES;
    for (size_t i = 0; i < shares + s->count; i++) {
        if (i >= shares) {
            *t = s->list[i - shares].last_t + 1.01 * t_margin(s, units);
        } else {
            *t = i == 1 ? to : from + (to - from) * SHARES[i];
        }
        if (*t >= from && *t <= to && is_clear_at(s, *t, units)) {
            return true;
        }
    }
    return false;
}

static bool is_odd_and_closed(const candidates *s, double from, double to, double units) {
    bool odd = false;
    bool closed = true;
    for (const candidate *seen = s->list; seen < s->list + s->count; seen++) {
        odd ^= crosses_between(seen, from, to);
        bool level = seen->last_t + t_margin(s, units) >= from && seen->first_t - t_margin(s, units) <= to;
        for (int edge = 0; edge < 3 && level; edge++) {
            closed &= !(seen->facet->open >> edge & 1) || !is_edge_near(s, seen, edge, units);
        }
    }
    return odd && closed;
}

// For two points that are clear of every facet.
static bool are_on_opposite_sides(const candidates *s, double from, double to, double units) {
    if (!s->solid || !s->solid->has_contacts) {
        return is_odd_and_closed(s, from, to, units);
    }
    number_mark mark = mark_numbers();
    vec first = point_at(s->ray, exact(from));
    vec last = point_at(s->ray, exact(to));
    bool opposite = is_in_mesh(s->index, &first, nullptr, 0) != is_in_mesh(s->index, &last, nullptr, 0);
    rewind_numbers(mark);
    return opposite;
}

// The first witness: two clear points on opposite sides. It holds for a closed mesh where the ray meets a
// fold.
static bool changes_side(const candidates *s, double from, double to, double units) {
    bool has_clear = false;
    double last_clear = from;
    for (double begin = from; begin < to;) {
        double end = to;
        for (const candidate *seen = s->list; seen < s->list + s->count; seen++) {
            end = counts(seen) && estimate(seen->passage.t) > begin ? fmin(end, estimate(seen->passage.t))
                                                                    : end;
        }
        double clear = 0;
        if ((has_clear || end < to) && find_clear_point(s, begin, end, units, &clear)) {
            if (has_clear && are_on_opposite_sides(s, last_clear, clear, units)) {
                return true;
            }
            has_clear = true;
            last_clear = clear;
        }
        begin = end;
    }
    return false;
}

forced forced_crossing(const candidates *s, double from, double to, double units) {
    forced found = through_a_sheet(s, from, to, units);
    return found == NOT_FORCED && !s->ignores_backs && units <= CANDIDATE_UNITS &&
                   changes_side(s, from, to, units)
               ? THROUGH_A_SEAM
               : found;
}
