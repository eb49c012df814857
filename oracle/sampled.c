#include "sampled.h"

#include <string.h>

// Along the part of the ray that is in the box. That is several to the default fixed step.
enum { SAMPLES = 1024 };

// A distance is tested for overestimates at one sample in this many.
enum { QUALITY_PERIOD = 32 };

typedef struct sampled_ray {
    value_probe probe;
    double direction[3], speed;
    double from, to; // In t, within the box.
    double step;     // The march's fixed one.
} sampled_ray;

static value_sample sample_at(const sampled_ray *r, double t) {
    return sample_value(&r->probe, r->probe.origin, r->direction, t);
}

static double scale_of(const rg_march_options *march, const double lower[3], const double upper[3]) {
    if (march->scale > 0) {
        return march->scale;
    }
    double diagonal = distance_apart(lower, upper);
    return isfinite(diagonal) && diagonal > 0 ? diagonal : 1;
}

// So that a ray's verdict depends on that ray alone.
static void seed_from(value_probe *probe, const rg_ray *ray) {
    uint32_t words[sizeof *ray / sizeof(uint32_t)];
    memcpy(words, ray, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        probe->random ^= words[i];
        next_random(probe);
    }
}

static void clip_to_box(sampled_ray *r, const double lower[3], const double upper[3]) {
    for (int i = 0; i < 3; i++) {
        double first = (lower[i] - r->probe.tolerance - r->probe.origin[i]) / r->direction[i];
        double second = (upper[i] + r->probe.tolerance - r->probe.origin[i]) / r->direction[i];
        r->from = fmax(r->from, fmin(first, second));
        r->to = fmin(r->to, fmax(first, second));
    }
}

static sampled_ray open_ray(const rg_march_options *march, const rg_custom *custom, const rg_ray *ray,
                            disproofs *found) {
    const double lower[] = {custom->lower.x, custom->lower.y, custom->lower.z};
    const double upper[] = {custom->upper.x, custom->upper.y, custom->upper.z};
    double scale = scale_of(march, lower, upper);
    sampled_ray r = {.probe = {custom,
                               {ray->origin.x, ray->origin.y, ray->origin.z},
                               scale,
                               march->tolerance * scale,
                               0,
                               found},
                     .direction = {ray->direction.x, ray->direction.y, ray->direction.z},
                     .from = ray->tmin,
                     .to = ray->tmax,
                     .step = march->step * scale};
    r.speed = distance_apart(r.direction, (double[3]){0});
    seed_from(&r.probe, ray);
    clip_to_box(&r, lower, upper);
    // With no box, only as far as fixed steps would get.
    r.to = fmin(r.to, r.from + march->max_steps * r.step / r.speed);
    return r;
}

static bool is_on_surface(const sampled_ray *r, double t) {
    value_sample hit = sample_at(r, t);
    double reach = r->probe.tolerance + hit.epsilon;
    bool found = fabs(hit.value) <= (r->probe.custom->quality == RG_NOT_A_DISTANCE ? hit.epsilon : reach);
    for (int i = -8; i <= 8 && !found; i++) {
        found = sample_at(r, t + i * reach / 8 / r->speed).value * hit.value <= 0;
    }
    return found;
}

// `due` is the t by which the march must have stopped.
static fault fault_in(const sampled_ray *r, const rg_hit *hit, double due, uint32_t budget) {
    if (hit->status == RG_HIT && !is_on_surface(r, hit->t)) {
        return FAULT_OFF_SURFACE;
    }
    if (hit->t > due) {
        return hit->status == RG_MISS ? FAULT_MISSED : FAULT_SKIPPED;
    }
    return hit->status == RG_UNRESOLVED && hit->steps < budget ? FAULT_GAVE_UP : FAULT_NONE;
}

static start_side start_of(const sampled_ray *r, const value_sample *first) {
    if (fabs(first->value) <= r->probe.tolerance + first->epsilon) {
        return START_ON_SURFACE;
    }
    return first->value < 0 ? START_INSIDE : START_OUTSIDE;
}

// How many samples on the next one is, if the distance is trusted for a quarter of what it claims.
static int stride_from(const value_sample *here, double sample_length) {
    return (int)fmax(fmin(fabs(here->value) / 4 / sample_length, QUALITY_PERIOD), 1);
}

// Says whether a miss is forced. Returns the t by which the march must have stopped, or NaN if the value is
// found to overestimate.
static double sample_along(sampled_ray *r, const value_sample *first, bool strides, bool *forced_miss) {
    value_probe *probe = &r->probe;
    bool by_sign = probe->custom->quality == RG_NOT_A_DISTANCE;
    double spacing = (r->to - r->from) / SAMPLES;
    double sample_length = spacing * r->speed;
    // Fixed steps may pass over what is thinner than one of them.
    double passable = by_sign ? r->step + sample_length : 0;
    double side = first->value < 0 ? -1 : 1;
    bool has_side = fabs(first->value) > first->epsilon;
    double beyond = 0; // How far the ray has run on the other side.
    for (int i = 0, next_check = 0; i <= SAMPLES;) {
        value_sample here = sample_at(r, r->from + i * spacing);
        if (!by_sign && i >= next_check) {
            if (overestimates(probe, &here)) {
                return NAN;
            }
            next_check = i + QUALITY_PERIOD;
        }
        *forced_miss &= side * here.value > probe->tolerance + here.epsilon;
        beyond = has_side && side * here.value < -here.epsilon ? beyond + sample_length : 0;
        if (beyond > passable) {
            return r->from + i * spacing;
        }
        i += strides ? stride_from(&here, sample_length) : 1;
    }
    return INFINITY;
}

static fault fault_in_declarations(value_probe *probe) {
    if (probe->custom->quality == RG_EXACT_DISTANCE && is_not_the_distance(probe)) {
        return FAULT_QUALITY;
    }
    return leaves_its_box(probe) ? FAULT_OUTSIDE_BOX : FAULT_NONE;
}

verdict judge_by_sampling(const rg_march_options *march, const rg_shape *shape, const rg_ray *ray,
                          const answer *given, disproofs *found) {
    if (!is_meaningful(ray)) {
        return (verdict){.invalid_ray = true};
    }
    if (given->hit.status == RG_INVALID) {
        return (verdict){INFINITY, .fault = FAULT_NAN};
    }
    sampled_ray r = open_ray(march, &shape->as.composition->root.as.custom, ray, found);
    // One ray in eight takes every sample, and would show that the others trusted the distance wrongly.
    bool strides = r.probe.custom->quality != RG_NOT_A_DISTANCE && next_random(&r.probe) > 1.0 / 8;
    verdict v = {.forced_miss = true, .start = START_OUTSIDE};
    double due = INFINITY;
    if (r.from <= r.to) {
        value_sample first = sample_at(&r, r.from);
        v.start = start_of(&r, &first);
        due = sample_along(&r, &first, strides, &v.forced_miss);
    }
    v.forced_hit = isfinite(due);
    v.fault = isnan(due) ? FAULT_QUALITY : fault_in_declarations(&r.probe);
    if (v.fault == FAULT_NONE) {
        v.fault = fault_in(&r, &given->hit, due, march->max_steps);
    }
    v.error = v.fault == FAULT_NONE ? 0 : INFINITY;
    return v;
}
