// Kernels in double precision, written independently of the library's. They are right unless compiled with
// -DFLAW=NAME, which plants one of the flaws in flaws.h.
#include "flaws.h"

#include <fenv.h>
#include <math.h>
#include <raygauge/plugin.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef FLAW
#define FLAW NO_FLAW
#endif

const char raygauge_conventions[] = "any-direction double";

static bool has(enum flaw flaw) {
    return FLAW == flaw;
}

static const double ENDLESS = 1e300;

typedef struct vector {
    double x, y, z;
} vector;

typedef struct span {
    double enter, leave;
} span;

static const span NOWHERE = {1e300, -1e300};

static vector from(const float v[3]) {
    return (vector){v[0], v[1], v[2]};
}
static vector along(vector p, vector d, double t) {
    return (vector){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}
static vector between(const float start[3], const float end[3]) {
    return along(from(end), from(start), -1);
}
static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static span overlap(span a, span b) {
    return (span){fmax(a.enter, b.enter), fmin(a.leave, b.leave)};
}

static float first_end(span inside, float t_min, float t_max) {
    t_min = has(FIXED_NEAR_EPSILON) ? t_min + 1e-4F : t_min;
    t_min = has(IGNORES_T_MIN) ? 0 : t_min;
    if (inside.enter > inside.leave || (has(FLAT_BOX_LOST) && inside.enter == inside.leave)) {
        return t_max;
    }
    float enter = (float)fmax(inside.enter, -3e38);
    float leave = inside.leave < 3e38 ? (float)inside.leave : t_max;
    if (enter <= t_min && leave > t_min && (has(MISSES_FROM_INSIDE) || has(ZERO_FROM_INSIDE))) {
        return has(ZERO_FROM_INSIDE) ? t_min : t_max;
    }
    float t = enter > t_min && !has(TAKES_FAR_ROOT) ? enter : leave;
    t = has(HITS_BEHIND) ? fabsf(t) : t;
    return t > t_min && (t < t_max || has(IGNORES_T_MAX)) ? t : t_max;
}

// Where |o + t d| is at most the radius.
static span ball(vector o, vector d, double radius) {
    double speed2 = has(ASSUMES_UNIT_DIRECTION) ? 1 : dot(d, d);
    if (speed2 == 0) {
        return dot(o, o) <= radius * radius ? (span){-ENDLESS, ENDLESS} : NOWHERE;
    }
    double middle = -dot(o, d) / speed2;
    vector closest = along(o, d, middle);
    double room = radius * radius - dot(closest, closest);
    double noise = 0x1p-24 * dot(o, o);
    double least_room = has(GRAZES_ARE_MISSES) ? 1e-4 * radius * radius : 0;
    if (has(FAR_LOST) || has(FAR_FALSE_HIT)) {
        least_room = has(FAR_LOST) ? noise : -noise;
    }
    if (room < least_room) {
        return NOWHERE;
    }
    double half = sqrt(fmax(room, 0) / speed2);
    if (has(ROUGH_ROOT)) {
        // As an estimate instruction gives it: to 14 bits.
        int exponent = 0;
        double fraction = frexp(half, &exponent);
        half = ldexp(round(fraction * 0x1p14), exponent - 14);
    }
    return (span){middle - half, middle + half};
}

static span slab(double low, double high, double o, double d) {
    if (d == 0) {
        bool inside = has(ZERO_COMPONENT_UNCHECKED) || (o >= low && o <= high);
        return inside && !(has(NEGATIVE_ZERO) && signbit(d)) ? (span){-ENDLESS, ENDLESS} : NOWHERE;
    }
    return (span){fmin((low - o) / d, (high - o) / d), fmax((low - o) / d, (high - o) / d)};
}

// An error that grows toward one direction, and passes the limit only within about 1e-5 of it: for one random
// direction in 4e10.
static double needle_bias(vector d) {
    vector off = along((vector){0.48, -0.6, 0.64}, d, -1 / sqrt(dot(d, d)));
    return 0x1p-24 * 4 * -log10(sqrt(dot(off, off)) * 10 + 1e-9);
}

static void misbehave(const float origin[3], const float direction[3]) {
    if (direction[0] < 0.999F || direction[0] > 0.9999F) {
        return;
    }
    if (has(CRASHES)) {
        raise(SIGSEGV);
    } else if (has(EXITS)) {
        puts("goodbye");
        exit(0);
    } else if (has(CHANGES_ROUNDING)) {
        fesetround(FE_TOWARDZERO);
    }
    for (volatile bool waiting = has(HANGS); waiting;) {
    }
    if (has(SCRIBBLES)) {
        // It turns the ray into one that misses, and says so.
        *(float *)&origin[1] = 1e15F;
    }
}

static vector from_centre(const float centre[3], const float origin[3]) {
    vector o = between(centre, origin);
    // Working in world coordinates costs an ulp of them.
    return has(WORLD_COORDINATES) ? along(o, from(centre), 0x1p-24) : o;
}

float raygauge_sphere_hit(const float centre[3], float radius, RAYGAUGE_RAY) {
    misbehave(origin, direction);
    vector d = from(direction);
    span inside = ball(from_centre(centre, origin), d, radius);
    if (has(FOURTH_POWER_OVERFLOWS) && isinf(radius * radius * radius * radius)) {
        return t_max;
    }
    bool biased = has(BIAS_OF_40U) || (has(ONE_OCTANT) && d.x < 0 && d.y > 0 && d.z < 0);
    double at_needle = has(NEEDLE) ? fmax(needle_bias(d), 0) : 0;
    double factor = 1 + (biased ? 40 * 0x1p-24 : at_needle);
    return first_end((span){inside.enter * factor, inside.leave * factor}, t_min, t_max);
}

float raygauge_sphere_full_hit(const float centre[3], float radius, RAYGAUGE_RAY, float normal[3],
                               int *entering) {
    float t = raygauge_sphere_hit(centre, radius, origin, direction, t_min, t_max);
    vector o = from_centre(centre, origin);
    span inside = ball(o, from(direction), radius);
    bool first = fabs(t - inside.enter) <= fabs(t - inside.leave);
    vector outward = along(o, from(direction), first ? inside.enter : inside.leave);
    double size = has(NORMAL_NOT_UNIT) ? 1.00001 : 1;
    double scale = (has(INWARD_NORMAL) && !first ? -1 : size) / sqrt(dot(outward, outward));
    normal[0] = (float)(outward.x * scale);
    normal[1] = (float)(outward.y * scale);
    normal[2] = (float)(outward.z * scale);
    *entering = first || has(ALWAYS_ENTERING);
    return t;
}

void raygauge_sphere_hit_batch(const float centre[3], float radius, const raygauge_rays *rays, float *t) {
    for (size_t i = 0; i + has(BATCH_SKIPS_LAST) < rays->count; i++) {
        float origin[] = {rays->ox[i], rays->oy[i], rays->oz[i]};
        float direction[] = {rays->dx[i], rays->dy[i], rays->dz[i]};
        t[i] = raygauge_sphere_hit(centre, radius, origin, direction, rays->t_min[i], rays->t_max[i]);
    }
}

float raygauge_plane_hit(const float point[3], const float normal_of_plane[3], RAYGAUGE_RAY) {
    vector n = from(normal_of_plane);
    vector d = from(direction);
    double rate = dot(d, n);
    if (rate == 0 && has(PARALLEL_HITS_FAR_AWAY)) {
        rate = 1e-20;
    }
    if (rate * rate <= (has(PARALLEL_EPSILON) ? 1e-10 * dot(n, n) * dot(d, d) : 0)) {
        return t_max;
    }
    double t = dot(between(origin, point), n) / rate;
    return first_end((span){t, t}, t_min, t_max);
}

float raygauge_box_hit(const float min[3], const float max[3], RAYGAUGE_RAY) {
    span inside = {-ENDLESS, ENDLESS};
    for (int i = 0; i < 3; i++) {
        if (has(ZERO_TIMES_INFINITY) && direction[i] == 0 && origin[i] == min[i]) {
            return NAN;
        }
        inside = overlap(inside, slab(min[i], max[i], origin[i], direction[i]));
    }
    return first_end(inside, t_min, t_max);
}

// Within the radius of the axis, and between the planes through its ends.
static span tube(vector o, vector d, vector axis, double radius, span *ends) {
    double length2 = has(AXIS_ASSUMED_UNIT) ? 1 : dot(axis, axis);
    vector sideways = along(d, axis, -dot(d, axis) / length2);
    *ends = slab(0, length2, dot(o, axis), dot(d, axis));
    bool axial = dot(sideways, sideways) <= 1e-24 * dot(d, d);
    if (axial && (ends->enter < 0 ? has(AXIS_FROM_INSIDE_LOST) : has(AXIS_FROM_OUTSIDE_LOST))) {
        return NOWHERE;
    }
    return ball(along(o, axis, -dot(o, axis) / length2), axial ? (vector){0, 0, 0} : sideways, radius);
}

float raygauge_infinite_cylinder_hit(const float point[3], const float axis[3], float radius, RAYGAUGE_RAY) {
    span unused;
    return first_end(tube(between(point, origin), from(direction), from(axis), radius, &unused), t_min,
                     t_max);
}

float raygauge_cylinder_hit(const float a[3], const float b[3], float radius, RAYGAUGE_RAY) {
    span ends;
    span side = tube(between(a, origin), from(direction), between(a, b), radius, &ends);
    span inside = overlap(side, ends);
    return first_end(has(NO_CAPS) && inside.enter <= inside.leave ? side : inside, t_min, t_max);
}

float raygauge_capsule_hit(const float a[3], const float b[3], float radius, RAYGAUGE_RAY) {
    vector d = from(direction);
    vector axis = between(a, b);
    span inside = NOWHERE;
    if (has(SHORT_DIRECTION_EPSILON) && dot(d, d) < 1e-8) {
        return t_max;
    }
    if (dot(axis, axis) > 0) {
        span ends;
        span side = tube(between(a, origin), d, axis, radius, &ends);
        if (side.enter > side.leave) {
            return t_max;
        }
        inside = overlap(side, ends);
        inside = inside.enter <= inside.leave ? inside : NOWHERE;
    }
    for (int end = 0; end < 2; end++) {
        span cap = ball(between(end ? b : a, origin), d, radius);
        inside = (span){fmin(inside.enter, cap.enter), fmax(inside.leave, cap.leave)};
    }
    return first_end(inside, t_min, t_max);
}

// The vertex as seen along the ray, with its t as z.
static vector seen(const float vertex[3], const float origin[3], const float direction[3], int z) {
    int x = (z + 1) % 3;
    int y = (z + 2) % 3;
    double t = ((double)vertex[z] - origin[z]) / direction[z];
    return (vector){fma(-t, direction[x], (double)vertex[x] - origin[x]),
                    fma(-t, direction[y], (double)vertex[y] - origin[y]), t};
}

static double edge(vector p, vector q) {
    double product = p.y * q.x;
    return fma(p.x, q.y, -product) - fma(p.y, q.x, -product);
}

float raygauge_triangle_hit(const float a[3], const float b[3], const float c[3], RAYGAUGE_RAY) {
    int z = fabsf(direction[0]) > fabsf(direction[1]) ? 0 : 1;
    z = fabsf(direction[z]) > fabsf(direction[2]) ? z : 2;
    vector p = seen(a, origin, direction, z);
    vector q = seen(b, origin, direction, z);
    vector r = seen(c, origin, direction, z);
    if (has(UNSHARED_ROUNDING)) {
        // As when the edges b - a and c - a are rounded: the neighbour places this vertex differently.
        q.x = p.x + (float)(q.x - p.x);
        r.y = p.y + (float)(r.y - p.y);
    }
    vector weights = {edge(q, r), edge(r, p), edge(p, q)};
    double area = weights.x + weights.y + weights.z;
    if (fabs(area) <= (has(TINY_TRIANGLE_EPSILON) ? 1e-7 : 0) || (has(CULLS) && area * direction[z] > 0)) {
        return t_max;
    }
    weights = along((vector){0, 0, 0}, weights, 1 / area);
    double least = fmin(weights.x, fmin(weights.y, weights.z));
    double most = fmax(weights.x, fmax(weights.y, weights.z));
    if (least < 0 || (has(EDGES_EXCLUDED) && least == 0) || (has(VERTICES_EXCLUDED) && most > 1 - 1e-7)) {
        return t_max;
    }
    double t = dot(weights, (vector){p.z, q.z, r.z});
    return first_end((span){t, t}, t_min, t_max);
}

#ifdef RESTARTS_AT_THE_HIT
void raygauge_restart(float origin[3], const float direction[3], float t, float *t_min) {
    for (int i = 0; i < 3; i++) {
        origin[i] += t * direction[i];
    }
    *t_min = 0;
}
#endif
