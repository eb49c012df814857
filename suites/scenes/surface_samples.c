#include "surface_samples.h"

#include <raygauge/raygauge.h>

enum { MOST_TRIES = 16 * SURFACE_SAMPLES, HALVINGS = 22 };

typedef struct traced_ray {
    rg_ray ray;
    rg_hit hit;
} traced_ray;

static traced_ray look(const shape_info *s, v3 origin, v3 target) {
    rg_ray ray = {v3_rounded(origin), v3_rounded(v3_unit(v3_sub(target, origin))), 0, (float)(4 * s->size)};
    return (traced_ray){ray, rg_first_hit(&s->shape, &ray)};
}

static surface_sample sample_at_hit(const shape_info *s, const traced_ray *seen) {
    v3 point =
        v3_along(v3_sub(v3_from(seen->ray.origin), s->centre), v3_from(seen->ray.direction), seen->hit.t);
    v3 normal = v3_from(seen->hit.normal);
    v3 beneath = v3_add(s->centre, v3_along(point, normal, -s->size / 1024));
    traced_ray across = look(s, beneath, v3_sub(beneath, normal));
    return (surface_sample){
        point, normal,
        v3_along(point, normal, across.hit.status == RG_HIT ? -across.hit.t / 2 : -s->size / 8)};
}

static bool on_one_face(const traced_ray *a, const traced_ray *b) {
    return b->hit.status == RG_HIT && a->hit.primitive == b->hit.primitive && a->hit.face == b->hit.face &&
           v3_dot(v3_from(a->hit.normal), v3_from(b->hit.normal)) > 0.8;
}

static v3 in_box(const shape_info *s, rng *d) {
    return v3_add(s->centre, v3_each_times(in_cube(d), s->half));
}

// Narrows the gap between two targets until the last hit on the first one's face lies at its rim.
static traced_ray at_rim(const shape_info *s, traced_ray seen, v3 origin, v3 near, v3 far) {
    for (int i = 0; i < HALVINGS; i++) {
        v3 between = v3_between(near, far, 0.5);
        traced_ray next = look(s, origin, between);
        bool same = on_one_face(&seen, &next);
        seen = same ? next : seen;
        *(same ? &near : &far) = between;
    }
    return seen;
}

const surface_sample *surface_samples_of(const shape_info *s) {
    static thread_local surface_sample found[SURFACE_SAMPLES];
    static thread_local uint64_t serial;
    if (serial == s->shape.as.composition->serial) {
        return found;
    }
    serial = s->shape.as.composition->serial;
    rng d = make_rng(0, UINT64_MAX - 3, 0);
    int count = 0;
    for (int tries = 0; count < SURFACE_SAMPLES / 2 && tries < MOST_TRIES; tries++) {
        v3 origin = one_in(&d, 2) ? in_box(s, &d) : v3_along(s->centre, on_sphere(&d), s->size);
        v3 target = in_box(s, &d);
        traced_ray seen = look(s, origin, target);
        if (seen.hit.status == RG_HIT) {
            traced_ray rim = at_rim(s, seen, origin, target, in_box(s, &d));
            found[count] = sample_at_hit(s, &seen);
            found[SURFACE_SAMPLES / 2 + count++] = sample_at_hit(s, &rim);
        }
    }
    // A scene with little or no surface makes do with what there is, or with points in its box.
    for (int i = count; i < SURFACE_SAMPLES / 2; i++) {
        v3 point = v3_sub(in_box(s, &d), s->centre);
        found[i] = count > 0 ? found[i % count] : (surface_sample){point, on_sphere(&d), point};
        found[SURFACE_SAMPLES / 2 + i] = count > 0 ? found[SURFACE_SAMPLES / 2 + i % count] : found[i];
    }
    return found;
}
