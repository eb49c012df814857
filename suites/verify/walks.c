// The verdict on a ray that was followed from hit to hit.
#include "judging.h"

// A ray ends outside, so from a known start the number of its hits is known to be odd or even.
static fault walk_fault(const walk *w, start_side from) {
    if (w->ending == RG_HIT) {
        return FAULT_STUCK;
    }
    int first_wanted = from == START_INSIDE ? 1 : -1;
    if (w->repeats || (from != START_ON_SURFACE && w->hits > 0 && w->facings[0] == -first_wanted)) {
        return FAULT_NOT_ALTERNATING;
    }
    bool ends_inside_by_count = from != START_ON_SURFACE && (from == START_INSIDE) != (w->hits % 2 == 1);
    bool ends_inside = w->last_facing != 0 ? w->last_facing < 0 : ends_inside_by_count;
    return w->ending == RG_INVALID || (ends_inside && w->ending == RG_MISS) ? FAULT_ENDS_INSIDE : FAULT_NONE;
}

static start_side side_at(oracle *o, const rg_shape *shape, rg_ray ray, float t) {
    // On a mesh, an interval with no length spares the rest of the verdict.
    ray.tmax = shape->kind == RG_MESH ? t : ray.tmax;
    ray.tmin = t;
    verdict v;
    judge(o, &(rules){.needs_true_start = true}, shape, 1, &ray, &(answer){.hit.status = RG_MISS}, &v);
    return v.start;
}

// The side on which the ray is next clear of the surface, going from t toward the limit, which may be
// infinite.
static start_side side_beyond(oracle *o, const rg_shape *shape, rg_ray ray, float t, float limit) {
    // A quarter of the least epsilon, as a length in t. Doubled this often, it leaves any solid.
    enum { DOUBLINGS = 24 };
    double step = 0x1p-22 * (fabsf(t) + describe_shape(shape).size / v3_length(v3_from(ray.direction)));
    start_side side = START_ON_SURFACE;
    for (int i = 0; i < DOUBLINGS && side == START_ON_SURFACE && ldexp(step, i) < fabsf(limit - t); i++) {
        side = side_at(o, shape, ray, (float)(t + copysign(ldexp(step, i), limit - t)));
    }
    return side;
}

// Where the ray stays within epsilon of the surface, and ends on the side on which it began, some ray within
// epsilon only touches. An entry and an exit there may be taken both, or neither, or as one.
static walk without_touches(oracle *o, const walk *w, const rg_shape *shape, const rg_ray *ray) {
    walk rest = {.ending = w->ending};
    for (int i = 0; i < w->hits; i++) {
        if (side_beyond(o, shape, *ray, w->t[i], -INFINITY) !=
            side_beyond(o, shape, *ray, w->t[i], INFINITY)) {
            add_to_walk(&rest, w->t[i], w->facings[i]);
        }
    }
    return rest;
}

static fault fault_allowing_touches(oracle *o, const walk *w, const rg_shape *shape, const rg_ray *ray,
                                    start_side from) {
    fault kind = walk_fault(w, from);
    if (kind == FAULT_NONE || w->hits > RECORDED_HITS) {
        return kind;
    }
    walk crossings = without_touches(o, w, shape, ray);
    return walk_fault(&crossings, from);
}

// Hits can alternate and still be in the wrong places. Half way between two, the ray must be where they say.
static fault fault_between_hits(oracle *o, const walk *w, const rg_shape *shape, const rg_ray *ray) {
    for (int i = 1; i < w->hits && i < RECORDED_HITS; i++) {
        start_side wrong = w->facings[i] < 0 ? START_INSIDE : START_OUTSIDE;
        if (side_at(o, shape, *ray, w->t[i - 1] / 2 + w->t[i] / 2) == wrong) {
            return FAULT_ENTERING;
        }
    }
    return FAULT_NONE;
}

// The clear sides just after a hit and just before the next. Where they differ, the ray has crossed the
// surface.
typedef struct gap_sides {
    start_side first, last;
} gap_sides;

static gap_sides sides_after(oracle *o, const walk *w, int hit, const rg_shape *shape, const rg_ray *ray) {
    if (hit + 1 == w->hits) {
        return (gap_sides){side_beyond(o, shape, *ray, w->t[hit], INFINITY), START_OUTSIDE};
    }
    return (gap_sides){side_beyond(o, shape, *ray, w->t[hit], w->t[hit + 1]),
                       side_beyond(o, shape, *ray, w->t[hit + 1], w->t[hit])};
}

static bool are_opposite(start_side a, start_side b) {
    return a != b && a != START_ON_SURFACE && b != START_ON_SURFACE;
}

static bool meets_a_face_twice(oracle *o, const walk *w, const rg_mesh *mesh, const rg_ray *ray) {
    bool twice = false;
    for (int i = 1; i < w->hits && i < RECORDED_HITS; i++) {
        twice |= w->t[i] >= w->t[i - 1] && !is_near_many_faces(o, mesh, ray, w->t[i - 1], w->t[i]);
    }
    return twice;
}

// For a kernel that may know only triangles. It may stop at those that are buried, at each of several that
// lie together, and face them as they are wound. It may not lose a crossing, or meet a lone triangle twice.
static fault fault_among_triangles(oracle *o, const walk *w, const rg_shape *shape, const rg_ray *ray,
                                   start_side from) {
    const rg_mesh *mesh = shape->as.mesh;
    if (w->ending != RG_MISS) {
        return walk_fault(w, START_ON_SURFACE);
    }
    if (meets_a_face_twice(o, w, mesh, ray)) {
        return FAULT_NOT_ALTERNATING;
    }
    if (w->hits == 0 || (faces_outward(mesh) && walk_fault(w, from) == FAULT_NONE)) {
        return FAULT_NONE;
    }
    int judged_hits = w->hits > RECORDED_HITS ? RECORDED_HITS - 1 : w->hits;
    start_side before = side_beyond(o, shape, *ray, w->t[0], ray->tmin);
    for (int i = 0; i < judged_hits; i++) {
        gap_sides after = sides_after(o, w, i, shape, ray);
        if (are_opposite(after.first, after.last)) {
            return i + 1 == w->hits ? FAULT_ENDS_INSIDE : FAULT_NOT_ALTERNATING;
        }
        if (are_opposite(before, after.first) && w->facings[i] == (before == START_INSIDE ? -1 : 1) &&
            faces_outward(mesh) && !is_near_many_faces(o, mesh, ray, w->t[i], w->t[i])) {
            return FAULT_NOT_ALTERNATING;
        }
        before = after.last;
    }
    return FAULT_NONE;
}

// The library's own way of going on promises both ends of every chord, however thin.
static fault judge_walk(oracle *o, const walk *w, const rg_shape *shape, const rg_ray *ray, start_side from,
                        bool is_own_way) {
    if (shape->kind != RG_MESH) {
        return is_own_way ? walk_fault(w, from) : fault_allowing_touches(o, w, shape, ray, from);
    }
    from = side_at(o, shape, *ray, ray->tmin);
    if (!is_own_way) {
        return fault_among_triangles(o, w, shape, ray, from);
    }
    fault kind = walk_fault(w, from);
    return kind != FAULT_NONE ? kind : fault_between_hits(o, w, shape, ray);
}

void judge_walks(oracle *o, const verify_config *e, const block *b, judged_block *judged) {
    for (size_t i = 0; i < b->count; i++) {
        verdict *v = &judged->verdicts[i];
        if (v->fault != FAULT_NONE || v->undecided || v->invalid_ray) {
            continue;
        }
        fault kind = judge_walk(o, &b->walks[i], &b->shape, &b->rays[i], v->start,
                                e->query.subject->next_hit != nullptr);
        if (kind != FAULT_NONE) {
            *v = (verdict){INFINITY, kind, .forced_hit = v->forced_hit, .forced_miss = v->forced_miss,
                           .start = v->start};
        }
    }
}
