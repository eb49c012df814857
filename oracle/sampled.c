#include "value_probe.h"

#include <string.h>

// Along the part of the ray that is in the box. That is several to the default fixed step.
enum { SAMPLES = 1024 };

typedef struct sampled_ray {
    value_probe probe;
    double direction[3], speed;
    double from, to; // In t, within the box.
    double step;     // The march's fixed one.
} sampled_ray;

static value_sample sample_at(const sampled_ray *r, double t) {
    return sample_value(&r->probe, r->probe.origin, r->direction, t);
}

static sampled_ray open_ray(const rg_march_options *march, const rg_custom *custom, const rg_ray *ray,
                            disproofs *found) {
    const double lower[] = {custom->lower.x, custom->lower.y, custom->lower.z};
    const double upper[] = {custom->upper.x, custom->upper.y, custom->upper.z};
    double diagonal = distance_apart(lower, upper);
    double scale = isfinite(diagonal) && diagonal > 0 ? diagonal : 1;
    scale = march->scale > 0 ? march->scale : scale;
    sampled_ray r = {
        {custom, {ray->origin.x, ray->origin.y, ray->origin.z}, scale, march->tolerance * scale, 0, found},
        {ray->direction.x, ray->direction.y, ray->direction.z},
        0,
        ray->tmin,
        ray->tmax,
        march->step * scale};
    r.speed = distance_apart(r.direction, (double[3]){0});
    uint32_t words[sizeof *ray / sizeof(uint32_t)];
    memcpy(words, ray, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        r.probe.random ^= words[i];
        next_random(&r.probe);
    }
    for (int i = 0; i < 3; i++) {
        double first = (lower[i] - r.probe.tolerance - r.probe.origin[i]) / r.direction[i];
        double second = (upper[i] + r.probe.tolerance - r.probe.origin[i]) / r.direction[i];
        r.from = fmax(r.from, fmin(first, second));
        r.to = fmin(r.to, fmax(first, second));
    }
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

// Fills in where the ray starts and what is forced. Returns the t by which the march must have stopped, or
// NaN if the value is found to overestimate.
static double sample_along(sampled_ray *r, verdict *v) {
    enum { QUALITY_PERIOD = 32 };
    value_probe *probe = &r->probe;
    bool by_sign = probe->custom->quality == RG_NOT_A_DISTANCE;
    // On most rays, a distance is trusted for a quarter of what it claims. The others would show that to be
    // false.
    bool strides = !by_sign && next_random(probe) > 1.0 / 8;
    double spacing = (r->to - r->from) / SAMPLES;
    value_sample first = r->from <= r->to ? sample_at(r, r->from) : (value_sample){.value = INFINITY};
    double side = first.value < 0 ? -1 : 1;
    v->forced_miss = true;
    v->start = side < 0 ? START_INSIDE : START_OUTSIDE;
    v->start = fabs(first.value) <= probe->tolerance + first.epsilon ? START_ON_SURFACE : v->start;
    double beyond = 0; // How far the ray has run on the other side.
    for (int i = 0, next_check = 0; i <= SAMPLES && r->from <= r->to;) {
        value_sample here = sample_at(r, r->from + i * spacing);
        if (!by_sign && i >= next_check && overestimates(probe, &here)) {
            return NAN;
        }
        next_check = i >= next_check ? i + QUALITY_PERIOD : next_check;
        v->forced_miss &= side * here.value > probe->tolerance + here.epsilon;
        bool is_beyond = side * here.value < -here.epsilon && fabs(first.value) > first.epsilon;
        beyond = is_beyond ? beyond + spacing * r->speed : 0;
        if (by_sign ? beyond > r->step + spacing * r->speed : beyond > 0) {
            return r->from + i * spacing;
        }
        i += strides ? (int)fmax(fmin(fabs(here.value) / 4 / (spacing * r->speed), QUALITY_PERIOD), 1) : 1;
    }
    return INFINITY;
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
    verdict v = {0};
    double due = sample_along(&r, &v);
    v.forced_hit = isfinite(due);
    if (isnan(due) || (r.probe.custom->quality == RG_EXACT_DISTANCE && is_not_the_distance(&r.probe))) {
        v.fault = FAULT_QUALITY;
    } else {
        v.fault =
            leaves_its_box(&r.probe) ? FAULT_OUTSIDE_BOX : fault_in(&r, &given->hit, due, march->max_steps);
    }
    v.error = v.fault == FAULT_NONE ? 0 : INFINITY;
    return v;
}
