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

// The side on which the ray is next clear of the surface, going from t forward (1) or backward (-1).
static start_side side_beyond(const rg_shape *shape, rg_ray ray, float t, int direction) {
    // A quarter of the least epsilon, as a length in t. Doubled this often, it leaves any solid.
    enum { DOUBLINGS = 24 };
    double step = 0x1p-22 * (fabsf(t) + describe_shape(shape).size / v3_length(v3_from(ray.direction)));
    verdict v = {.start = START_ON_SURFACE};
    for (int i = 0; i < DOUBLINGS && v.start == START_ON_SURFACE; i++) {
        ray.tmin = (float)(t + direction * ldexp(step, i));
        judge(&(rules){0}, shape, 1, &ray, &(answer){.hit.status = RG_MISS}, &v);
    }
    return v.start;
}

// Where the ray stays within epsilon of the surface, and ends on the side on which it began, some ray within
// epsilon only touches. An entry and an exit there may be taken both, or neither, or as one.
static walk without_touches(const walk *w, const rg_shape *shape, const rg_ray *ray) {
    walk rest = {.ending = w->ending};
    for (int i = 0; i < w->hits; i++) {
        if (side_beyond(shape, *ray, w->t[i], -1) != side_beyond(shape, *ray, w->t[i], 1)) {
            add_to_walk(&rest, w->t[i], w->facings[i]);
        }
    }
    return rest;
}

void judge_walks(const exam *e, const block *b, judged_block *judged) {
    // The library's own way of going on promises both ends of every chord, however thin.
    bool may_touch = !e->query.subject->next_hit;
    for (size_t i = 0; i < b->count; i++) {
        verdict *v = &judged->verdicts[i];
        const walk *w = &b->walks[i];
        if (v->fault != FAULT_NONE || v->undecided || v->invalid_ray) {
            continue;
        }
        // On a mesh, a first hit at a silhouette may face either way, and so does not tell where the ray
        // starts.
        start_side from = b->shape.kind == RG_MESH ? START_ON_SURFACE : v->start;
        fault kind = walk_fault(w, from);
        if (kind != FAULT_NONE && may_touch && w->hits <= RECORDED_HITS) {
            walk crossings = without_touches(w, &b->shape, &b->rays[i]);
            kind = walk_fault(&crossings, from);
        }
        if (kind != FAULT_NONE) {
            *v = (verdict){INFINITY, kind, .forced_hit = v->forced_hit, .forced_miss = v->forced_miss,
                           .start = v->start};
        }
    }
}
