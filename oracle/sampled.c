#include "sampled.h"

#include <stdio.h>

// Along the part of the ray that is in the box. That is several to the default fixed step.
enum { SAMPLES = 1024, QUALITY_PERIOD = 32 };

typedef struct spot {
    float at[3];
    double value, epsilon;
} spot;

typedef struct survey {
    const rg_custom *custom;
    const rg_ray *ray;
    double speed, scale, tolerance, step;
} survey;

static double distance(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static spot spot_at(const survey *s, double x, double y, double z) {
    spot p = {{(float)x, (float)y, (float)z}, 0, 0};
    p.value = s->custom->value(p.at, s->custom->context);
    rg_vec3 o = s->ray->origin;
    p.epsilon = ERROR_LIMIT * UNIT_ROUNDOFF *
                (distance(p.at, (float[]){o.x, o.y, o.z}) + distance(p.at, (float[]){0, 0, 0}) + s->scale);
    return p;
}

static spot spot_on_ray(const survey *s, double t) {
    const rg_ray *r = s->ray;
    return spot_at(s, r->origin.x + t * r->direction.x, r->origin.y + t * r->direction.y,
                   r->origin.z + t * r->direction.z);
}

// A distance or a bound promises that no point nearer than its size has the other sign. An exact distance
// also changes no faster than the point moves.
static bool disproves_quality(const survey *s, const spot *p, char *proof, size_t size) {
    double h = fmax(s->tolerance, 8 * p->epsilon);
    double rise[3];
    for (int i = 0; i < 3; i++) {
        rise[i] =
            spot_at(s, p->at[0] + h * (i == 0), p->at[1] + h * (i == 1), p->at[2] + h * (i == 2)).value -
            p->value;
    }
    double reach = -0.95 * p->value / (hypot(hypot(rise[0], rise[1]), rise[2]) + 1e-300);
    spot q = spot_at(s, p->at[0] + reach * rise[0], p->at[1] + reach * rise[1], p->at[2] + reach * rise[2]);
    double apart = distance(p->at, q.at);
    double slack = p->epsilon + q.epsilon;
    bool overestimates = p->value * q.value < 0 && fabs(q.value) > slack && apart + slack < fabs(p->value);
    if (!overestimates &&
        !(s->custom->quality == RG_EXACT_DISTANCE && fabs(p->value - q.value) > apart + slack)) {
        return false;
    }
    snprintf(proof, size, "it is %.6g at (%.9g, %.9g, %.9g) and %.6g at (%.9g, %.9g, %.9g), only %.6g away",
             p->value, p->at[0], p->at[1], p->at[2], q.value, q.at[0], q.at[1], q.at[2], apart);
    return true;
}

static void cut_to_box(const survey *s, const rg_march_options *march, double *from, double *to) {
    const rg_ray *r = s->ray;
    const double box[3][4] = {{s->custom->lower.x, s->custom->upper.x, r->origin.x, r->direction.x},
                              {s->custom->lower.y, s->custom->upper.y, r->origin.y, r->direction.y},
                              {s->custom->lower.z, s->custom->upper.z, r->origin.z, r->direction.z}};
    *from = r->tmin;
    *to = r->tmax;
    for (int i = 0; i < 3; i++) {
        double first = (box[i][0] - s->tolerance - box[i][2]) / box[i][3];
        double second = (box[i][1] + s->tolerance - box[i][2]) / box[i][3];
        *from = fmax(*from, fmin(first, second));
        *to = fmin(*to, fmax(first, second));
    }
    // With no box, only as far as fixed steps would get.
    *to = fmin(*to, *from + march->max_steps * s->step / s->speed);
}

static bool is_on_surface(const survey *s, double t) {
    spot hit = spot_on_ray(s, t);
    double reach = s->tolerance + hit.epsilon;
    bool found = fabs(hit.value) <= (s->custom->quality == RG_NOT_A_DISTANCE ? hit.epsilon : reach);
    for (int i = -8; i <= 8 && !found; i++) {
        found = spot_on_ray(s, t + i * reach / 8 / s->speed).value * hit.value <= 0;
    }
    return found;
}

// `due` is the t by which the march must have stopped.
static fault fault_in(const survey *s, const rg_hit *hit, double due, uint32_t budget) {
    if (hit->status == RG_HIT && !is_on_surface(s, hit->t)) {
        return FAULT_OFF_SURFACE;
    }
    if (hit->t > due) {
        return hit->status == RG_MISS ? FAULT_MISSED : FAULT_SKIPPED;
    }
    return hit->status == RG_UNRESOLVED && hit->steps < budget ? FAULT_GAVE_UP : FAULT_NONE;
}

verdict judge_by_sampling(const rg_march_options *march, const rg_shape *shape, const rg_ray *ray,
                          const answer *given, char *proof, size_t size) {
    double scale = march->scale > 0               ? march->scale
                   : shape->prepared.diagonal > 0 ? shape->prepared.diagonal
                                                  : 1;
    rg_vec3 d = ray->direction;
    survey s = {&shape->as.composition->root.as.custom,
                ray,
                distance((float[]){d.x, d.y, d.z}, (float[]){0, 0, 0}),
                scale,
                march->tolerance * scale,
                march->step * scale};
    const rg_hit *hit = &given->hit;
    if (!is_meaningful(ray) || hit->status == RG_INVALID) {
        return is_meaningful(ray) ? (verdict){INFINITY, .fault = FAULT_NAN} : (verdict){0};
    }
    double from = 0;
    double to = 0;
    cut_to_box(&s, march, &from, &to);
    bool by_sign = s.custom->quality == RG_NOT_A_DISTANCE;
    double spacing = (to - from) / SAMPLES;
    spot first = from <= to ? spot_on_ray(&s, from) : (spot){.value = INFINITY};
    double side = first.value < 0 ? -1 : 1;
    double due = INFINITY; // By when the march must have stopped.
    double stretch = 0;
    verdict v = {.forced_miss = true,
                 .start = fabs(first.value) <= s.tolerance + first.epsilon ? START_ON_SURFACE
                          : side < 0                                       ? START_INSIDE
                                                                           : START_OUTSIDE};
    for (int i = 0; i <= SAMPLES && from <= to && isinf(due); i++) {
        spot p = spot_on_ray(&s, from + i * spacing);
        if (!by_sign && i % QUALITY_PERIOD == 0 && disproves_quality(&s, &p, proof, size)) {
            return (verdict){INFINITY, FAULT_QUALITY, .forced_hit = true, .forced_miss = true};
        }
        v.forced_miss &= side * p.value > s.tolerance + p.epsilon;
        stretch = side * p.value < -p.epsilon && fabs(first.value) > first.epsilon
                      ? stretch + spacing * s.speed
                      : 0;
        if (by_sign ? stretch > s.step + spacing * s.speed : stretch > 0) {
            due = from + i * spacing;
        }
    }
    v.forced_hit = isfinite(due);
    v.fault = fault_in(&s, hit, due, march->max_steps);
    v.error = v.fault == FAULT_NONE ? 0 : INFINITY;
    return v;
}
