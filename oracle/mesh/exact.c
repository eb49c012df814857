// The verdict on an exact answer for a mesh.
#include "candidates.h"

#include "oracle/internal.h"
#include "oracle/rules/ray_check.h"

// The most units of epsilon at which the stretch holds a witness, given that it does at `least` and not at
// `most`.
static double witness_figure(const candidates *s, double from, double to, double least, double most) {
    while (most > 1.02 * least) {
        double between = sqrt(least * most);
        *(forced_crossing(s, from, to, between) ? &least : &most) = between;
    }
    return least;
}

static void judge_passing(ray_check *c, const candidates *s, double from, double to, fault kind) {
    // A crossing this near the end is the hit itself, and its figure is that of rule 1.
    bool passed_one = false;
    for (const candidate *seen = s->list; seen < s->list + s->count; seen++) {
        passed_one |= seen->passage.crosses && high(seen->passage.t) > from &&
                      low(seen->passage.t) < to - 8 * low(seen->unit) / high(s->ray->speed);
    }
    forced found = passed_one ? forced_crossing(s, from, to, ERROR_LIMIT) : NOT_FORCED;
    if (found == THROUGH_A_SEAM) {
        record_fault(c, FAULT_LEAK);
    } else if (found == THROUGH_A_FACET) {
        record_error(c, kind, exact(1.001 * witness_figure(s, from, to, ERROR_LIMIT, 1 / unit_roundoff())));
    } else if (passed_one && forced_crossing(s, from, to, 2)) {
        record_error(c, kind, exact(witness_figure(s, from, to, 2, ERROR_LIMIT)));
    }
}

// Where a point is on inner facets, whether shells may abut there.
typedef struct meeting {
    bool has_second_face; // Beside the facets of one plane of one patch, each given once.
    bool is_buried;       // In the bodies that have no facet there.
} meeting;

static bool is_nearly_parallel(const facet *a, const facet *b) {
    vec first = cross(edge_of(a, 0), edge_of(a, 1));
    vec second = cross(edge_of(b, 0), edge_of(b, 1));
    return estimate(absolute(dot(first, second))) >= 0.999 * estimate(mul(norm(first), norm(second)));
}

static bool is_second_face(const candidates *s, const facet *first, const facet *f) {
    const shell_facet *role = role_in(s->index, f);
    bool is_partition =
        s->solid->facets[role->body].has_odd_edge && !s->solid->facets[role->patch].is_exposed;
    return role->has_copies || is_partition || role->patch != role_in(s->index, first)->patch ||
           !is_nearly_parallel(first, f);
}

static meeting meeting_at(const candidates *s, double t) {
    enum { MOST_BODIES = 64 };
    uint32_t bodies[MOST_BODIES];
    size_t count = 0;
    meeting found = {false, false};
    vec point = point_at(s->ray, exact(t));
    const facet *first = nullptr;
    for (const candidate *seen = s->list; seen < s->list + s->count && count < MOST_BODIES; seen++) {
        if (may_touch(s, seen, &point)) {
            first = first ? first : seen->facet;
            found.has_second_face |= is_second_face(s, first, seen->facet);
            bodies[count] = role_in(s->index, seen->facet)->body;
            count += !is_among(bodies[count], bodies, count);
        }
    }
    found.is_buried = count < MOST_BODIES && is_in_mesh(s->index, &point, bodies, count);
    return found;
}

static bool is_wall(meeting found) {
    return found.has_second_face && !found.is_buried;
}

// A kernel that knows only triangles may stop at any of them. A bare t does not say that it knows more.
static bool speaks_of_solid(const ray_check *c, const candidates *s, const answer *given) {
    return s->solid && !c->rules->meshes_as_wound && (given->has & (HAS_NORMAL | HAS_ENTERING));
}

// Whether the answer may take the outside to be where the facet's normal points (sign 1), or behind it (-1).
static bool may_face(const ray_check *c, const candidates *s, const facet *f, const answer *given, int sign) {
    if (!s->solid || (sign > 0 && !speaks_of_solid(c, s, given))) {
        return sign > 0;
    }
    const shell_facet *role = role_in(s->index, f);
    return role->outward != -sign || (role->has_inner_part && meeting_at(s, given->hit.t).has_second_face);
}

// The least figures among the facets near the hit: for being there, for being the named one too, and so on.
typedef struct fit {
    num place, named, located, normal, facing;
} fit;

static void try_claim(const ray_check *c, const candidates *s, const candidate *seen, const answer *given,
                      int sign, num figure, fit *best) {
    int facing = given->has & HAS_ENTERING ? sign * (1 - 2 * given->hit.entering) : 0;
    vec normal = given->has & HAS_NORMAL ? given_normal(c, given) : exact3((rg_vec3){0});
    claim claimed = {given->has & HAS_NORMAL, sign < 0 ? reversed(normal) : normal,
                     s->ignores_backs ? -1 : facing};
    num whole = most(figure, at_best(c, divide(facet_movement(seen->facet, s->ray, &claimed), seen->unit)));
    best->facing = least(best->facing, whole);
    claimed.facing = 0;
    best->normal = least(
        best->normal,
        within(whole, ERROR_LIMIT)
            ? whole
            : most(figure, at_best(c, divide(facet_movement(seen->facet, s->ray, &claimed), seen->unit))));
}

static void try_facet(const ray_check *c, const candidates *s, const candidate *seen, const answer *given,
                      const vec *point, fit *best) {
    num figure = divide(facet_distance(seen->facet, point), seen->unit);
    best->place = least(best->place, figure);
    if (exceeds(figure, ERROR_LIMIT) || within(best->facing, ERROR_LIMIT) ||
        !names_face(given, seen->facet->face)) {
        return;
    }
    best->named = least(best->named, figure);
    if (given->has & HAS_BARYCENTRICS) {
        figure =
            most(figure, divide(barycentric_distance(seen->facet->corners, point, &given->hit), seen->unit));
    }
    best->located = least(best->located, figure);
    for (int sign = 1; sign >= -1 && !within(best->facing, ERROR_LIMIT); sign -= 2) {
        if (may_face(c, s, seen->facet, given, sign)) {
            try_claim(c, s, seen, given, sign, figure, best);
        }
    }
}

static fault first_broken_rule(const candidates *s, const fit *best) {
    if (exceeds(best->named, ERROR_LIMIT)) {
        return FAULT_PRIMITIVE;
    }
    if (exceeds(best->located, ERROR_LIMIT)) {
        return FAULT_BARYCENTRICS;
    }
    if (exceeds(best->normal, ERROR_LIMIT)) {
        return FAULT_NORMAL;
    }
    return s->ignores_backs ? FAULT_CONVENTION : FAULT_ENTERING;
}

static void judge_hit(ray_check *c, const candidates *s, const answer *given) {
    num none = exact(UNBOUNDED_ERROR);
    fit best = {none, none, none, none, none};
    vec point = point_at(&c->ray, exact(given->hit.t));
    // The facet that is crossed goes first. Figures under 2 are not told apart.
    for (int crossed = 1; crossed >= 0; crossed--) {
        for (const candidate *seen = s->list; seen < s->list + s->count && !within(best.facing, 2); seen++) {
            if (seen->passage.crosses == crossed && may_be_near(s, seen, given->hit.t, CANDIDATE_UNITS)) {
                try_facet(c, s, seen, given, &point, &best);
            }
        }
    }
    if (exceeds(best.place, CANDIDATE_UNITS)) {
        const facet *unused = nullptr;
        best.place = most(exact(CANDIDATE_UNITS),
                          low_end(divide(nearest_facet(s->index, &point, &unused), exact(s->unit))));
    }
    record_error(c, FAULT_OFF_SURFACE, best.place);
    if (!exceeds(best.place, ERROR_LIMIT)) {
        record_if_broken(c, first_broken_rule(s, &best), best.facing);
    }
    if (speaks_of_solid(c, s, given) && s->solid->boundary && !exceeds(best.place, ERROR_LIMIT)) {
        const facet *unused = nullptr;
        num depth = divide(depth_past_facets(c->body, &point, &unused), exact(s->unit));
        if (!within(depth, ERROR_LIMIT) && !is_wall(meeting_at(s, given->hit.t))) {
            record_error(c, FAULT_OFF_SURFACE, depth);
        }
    }
    judge_normal_length(c, given);
}

// Inside is a ray whose first crossing is from the back, unless the solid itself is asked.
static void note_start(ray_check *c, const candidates *s, double from) {
    double first = INFINITY;
    c->side = 1;
    for (const candidate *seen = s->list; seen < s->list + s->count; seen++) {
        if (seen->passage.crosses && low(seen->passage.t) > from && low(seen->passage.t) < first) {
            first = low(seen->passage.t);
            bool is_inward = s->solid && role_in(s->index, seen->facet)->outward < 0;
            c->side = is_inward ? seen->passage.facing : -seen->passage.facing;
        }
    }
    bool is_clear = is_clear_at(s, from, ERROR_LIMIT);
    if (is_clear && s->solid && c->rules->needs_true_start) {
        vec start = point_at(s->ray, exact(from));
        const facet *unused = nullptr;
        is_clear = exceeds(nearest_facet(s->index, &start, &unused), widest_crack(s->index));
        c->side = is_in_mesh(s->index, &start, nullptr, 0) ? -1 : 1;
    }
    c->start.value = exact(is_clear ? c->side * s->unit / unit_roundoff() : 0);
}

// Whether no facet could be hit, however it moved by its epsilon.
static bool is_clear_throughout(const candidates *s, double from, double to) {
    vec first = point_at(s->ray, exact(from));
    vec last = point_at(s->ray, exact(to));
    bool clear = true;
    for (const candidate *seen = s->list; seen < s->list + s->count && clear; seen++) {
        double epsilon = ERROR_LIMIT * high(seen->unit);
        clear = (s->ignores_backs &&
                 exceeds(facet_movement(seen->facet, s->ray, &(claim){.facing = -1}), epsilon)) ||
                exceeds(facet_gap(seen->facet, &first, &last, epsilon), epsilon);
    }
    return clear;
}

forcing judge_mesh(ray_check *c, const answer *given) {
    double from = high(c->tmin);
    double to = high(c->tmax);
    double unit = high(c->gauge.base);
    float t = given->hit.t;
    bool is_hit = given->hit.status == RG_HIT && is_in_interval(c, t);
    // Looking a little past a hit is enough to tell, for most rays, that it was forced.
    double end =
        is_hit ? fmin(to, fmax(t, from) + (1024 * unit + c->body->mesh->usual_edge / 8) / low(c->ray.speed))
               : to;
    candidates s = find_candidates(c->body->mesh, &c->ray, from, end, unit);
    for (size_t i = 0; i < s.count && c->view; i++) {
        s.list[i].unit = add(s.list[i].unit, scaled(c->view->lengths, unit_roundoff()));
    }
    s.ignores_backs = c->rules->culls_back_faces;
    s.solid = s.ignores_backs ? nullptr : s.solid;
    note_start(c, &s, from);
    if (is_hit) {
        judge_hit(c, &s, given);
    } else if (given->hit.status != RG_MISS) {
        record_fault(c, FAULT_INTERVAL);
    }
    if (!exceeds(c->error, ERROR_LIMIT)) {
        judge_passing(c, &s, from, is_hit ? fmin(t, end) : end, is_hit ? FAULT_SKIPPED : FAULT_MISSED);
    }
    bool must_hit = forced_crossing(&s, from, end, ERROR_LIMIT) != NOT_FORCED;
    bool must_miss = !must_hit && end == to && is_clear_throughout(&s, from, to);
    return (forcing){exact(must_hit ? UNBOUNDED_ERROR : 0), exact(must_miss ? UNBOUNDED_ERROR : 0)};
}

#ifdef ORACLE_MPFR
static const candidate *first_after(const candidates *s, num from, num to) {
    const candidate *first = nullptr;
    for (const candidate *seen = s->list; seen < s->list + s->count; seen++) {
        num t = seen->passage.t;
        if (seen->passage.facing && is_positive(sub(t, from)) && is_positive(sub(to, t)) &&
            (!first || is_positive(sub(first->passage.t, t)))) {
            first = seen;
        }
    }
    return first;
}

// -1 if the ray enters where it meets the facet, 1 if it leaves, and 0 if there is no surface.
static int true_facing(const candidates *s, const candidate *seen) {
    if (!s->solid) {
        return seen->passage.facing;
    }
    const shell_facet *role = role_in(s->index, seen->facet);
    if (role->outward != 0 && !role->has_inner_part) {
        return role->outward * seen->passage.facing;
    }
    // Far less than any binary32 length, and far more than the rounding of a double. A ray that grazes the
    // facet would not get clear of it, so a little of the step is along the normal.
    num length = exact(0x1p-16 * (high(seen->unit) + s->solid->slack));
    vec normal = cross(edge_of(seen->facet, 0), edge_of(seen->facet, 1));
    vec step =
        plus(times(s->ray->direction, divide(length, s->ray->speed)),
             times(normal, divide(scaled_signed(length, 0x1p-8 * seen->passage.facing), norm(normal))));
    vec point = point_at(s->ray, seen->passage.t);
    vec before = minus(point, step);
    vec after = plus(point, step);
    bool is_inside = is_in_mesh(s->index, &after, nullptr, 0);
    if (is_in_mesh(s->index, &before, nullptr, 0)) {
        return !is_inside || is_wall(meeting_at(s, estimate(seen->passage.t)));
    }
    return -(is_inside || s->solid->facets[role->body].weight > 0);
}

rg_hit true_hit_on_mesh(const rg_mesh *mesh, const rg_ray *ray, const own_view *view) {
    rg_shape shape = {RG_MESH, .as.mesh = mesh};
    body b;
    make_body(&b, &shape);
    ray_check c;
    const rules exactly = {0};
    begin_check_in_view(&c, &exactly, &shape, &b, ray, view);
    candidates s = find_candidates(b.mesh, &c.ray, high(c.tmin), high(c.tmax), 0);
    const candidate *first = first_after(&s, c.tmin, c.tmax);
    int facing = 0;
    while (first && (facing = true_facing(&s, first)) == 0) {
        first = first_after(&s, first->passage.t, c.tmax);
    }
    if (!first) {
        return (rg_hit){.status = RG_MISS, .t = INFINITY};
    }
    vec normal = cross(edge_of(first->facet, 0), edge_of(first->facet, 1));
    normal = direction_of(facing == first->passage.facing ? normal : reversed(normal), norm(normal));
    rg_hit hit = {RG_HIT,
                  rounded_into_interval(estimate(first->passage.t), ray),
                  {(float)estimate(normal.x), (float)estimate(normal.y), (float)estimate(normal.z)},
                  first->facet->face,
                  .entering = facing < 0,
                  .exact = true,
                  .face = first->facet->face};
    vec point = point_at(&c.ray, first->passage.t);
    locate_on_triangle(first->facet->corners, &point, &hit);
    return hit;
}
#endif
