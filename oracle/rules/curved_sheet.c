// The surface bound on a sheet that a line may cross twice. A crossing is forced if the ray is clear of the
// sheet a little before it and a little after, and clear of the rim in between: every ray beside it must then
// cross too.
#include "ray_check.h"

typedef struct crossing_site {
    double t;
    double from, to; // No other crossing lies between these.
    double rate;     // At which the ray leaves the tangent plane.
    double radius;   // Of curvature.
} crossing_site;

// Looks from the crossing toward the limit. Returns NaN if it finds no clear point.
static double clear_point(const ray_check *c, const crossing_site *site, double limit, double reach) {
    enum { TRIES = 6 };
    double way = 1.02 * fmin(reach / fmax(site->rate, 0x1p-200),
                             (reach + sqrt(2 * reach * site->radius)) / low(c->ray.speed));
    for (int i = 0; i < TRIES; i++) {
        bool is_last = way >= fabs(limit - site->t);
        double t = is_last ? limit : site->t + copysign(way, limit - site->t);
        if (exceeds(sample_at(c, exact(t)).value, reach)) {
            return t;
        }
        if (is_last) {
            break;
        }
        way *= 1 + ldexp(0.25, i);
    }
    return NAN;
}

static bool is_clear_of_rim(const ray_check *c, double from, double to, double reach, int halvings) {
    vec first = point_at(&c->ray, exact(from));
    vec last = point_at(&c->ray, exact(to));
    num (*rim_floor)(const body *, const vec *, const vec *) = c->body->geometry->rim_floor;
    if (exceeds(rim_floor(c->body, &first, &last), reach)) {
        return true;
    }
    double half_way = from / 2 + to / 2;
    return halvings > 0 && exceeds(rim_floor(c->body, &first, &first), reach) &&
           is_clear_of_rim(c, from, half_way, reach, halvings - 1) &&
           is_clear_of_rim(c, half_way, to, reach, halvings - 1);
}

static bool is_forced(const ray_check *c, const crossing_site *site, double end, double units) {
    enum { HALVINGS = 12 };
    double reach = units * high(c->gauge.base);
    if (!(site->from < site->t && site->t < fmin(site->to, end))) {
        return false;
    }
    number_mark mark = mark_numbers();
    double after = clear_point(c, site, fmin(site->to, end), reach);
    double before = isnan(after) ? NAN : clear_point(c, site, site->from, reach);
    bool forced = !isnan(before) && is_clear_of_rim(c, before, after, reach, HALVINGS);
    rewind_numbers(mark);
    return forced;
}

// The most units at which it is forced, to 2%. Those under 2 are not told apart.
static double passing_figure(const ray_check *c, const crossing_site *site, double end) {
    bool is_fault = is_forced(c, site, end, ERROR_LIMIT);
    double least = is_fault ? 1.001 * ERROR_LIMIT : 2;
    double most = is_fault ? 1 / unit_roundoff() : ERROR_LIMIT;
    if (!is_fault && !is_forced(c, site, end, least)) {
        return 0;
    }
    while (most > 1.02 * least) {
        double between = sqrt(least * most);
        *(is_forced(c, site, end, between) ? &least : &most) = between;
    }
    return least;
}

static int find_sites(const ray_check *c, crossing_site sites[2]) {
    root_on_line found[2];
    int count = c->body->geometry->crossings(c->body, &c->ray, found);
    double between = count == 2 ? estimate(found[0].t) / 2 + estimate(found[1].t) / 2 : 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a quadratic has at most two roots.
        vec point = point_at(&c->ray, middle(found[i].t));
        face there = c->body->geometry->face(c->body, &point, 0);
        sites[kept] =
            (crossing_site){estimate(found[i].t), i == 1 ? fmax(between, high(c->tmin)) : high(c->tmin),
                            i + 1 < count ? fmin(between, high(c->tmax)) : high(c->tmax),
                            estimate(absolute(dot(there.normal, c->ray.direction))),
                            there.bend == FLAT ? 0x1p200 : estimate(there.radius)};
        // Where the sheet is steep, rounding may keep a root that lies far past the rim.
        kept += !exceeds(there.distance, high(c->gauge.base)) &&
                (found[i].facing < 0 || !c->rules->culls_back_faces);
    }
    return kept;
}

// By steps of the distance. A ray that would take more of them is not counted.
static bool is_clear_throughout(const ray_check *c) {
    enum { MOST_STEPS = 16 };
    double reach = ERROR_LIMIT * high(c->gauge.base);
    double t = high(c->tmin);
    double clearance = low(c->start.value) - reach;
    for (int steps = 0; steps < MOST_STEPS && clearance > 0; steps++) {
        t += clearance / high(c->ray.speed);
        if (t > high(c->tmax)) {
            return true;
        }
        clearance = low(sample_at(c, exact(t)).value) - reach;
    }
    return false;
}

static void judge_hit(ray_check *c, const answer *given) {
    sample hit = sample_at(c, exact(given->hit.t));
    num figure = divide(hit.value, c->gauge.base);
    record_error(c, FAULT_OFF_SURFACE, exceeds(figure, ERROR_LIMIT) ? low_end(figure) : figure);
    num reach = scaled(c->gauge.base, ERROR_LIMIT);
    if (!exceeds(c->error, ERROR_LIMIT)) {
        judge_claim(c, given, &hit.point, reach);
    }
    if (!exceeds(c->error, ERROR_LIMIT) && c->rules->culls_back_faces) {
        judge_local_claim(c, (claim){.facing = -1}, &hit.point, reach);
        c->fault = exceeds(c->error, ERROR_LIMIT) ? FAULT_CONVENTION : c->fault;
    }
}

forcing judge_curved_sheet(ray_check *c, const answer *given) {
    bool misses = given->hit.status == RG_MISS;
    if (!misses && is_in_interval(c, given->hit.t)) {
        judge_hit(c, given);
    } else if (!misses) {
        record_fault(c, FAULT_INTERVAL);
    }
    crossing_site sites[2];
    int count = find_sites(c, sites);
    bool must_hit = false;
    bool crosses = false;
    for (const crossing_site *site = sites; site < sites + count; site++) {
        crosses |= site->from < site->t && site->t < site->to;
        must_hit = must_hit || is_forced(c, site, site->to, ERROR_LIMIT);
        // A crossing this near the hit is the hit itself, and its figure is that of rule 1.
        bool is_passed = misses || (given->hit.t - site->t) * site->rate > 8 * high(c->gauge.base) ||
                         (given->hit.t - site->t) * low(c->ray.speed) > 0x1p10 * high(c->gauge.base);
        if (is_passed && !exceeds(c->error, ERROR_LIMIT)) {
            record_error(c, misses ? FAULT_MISSED : FAULT_SKIPPED,
                         exact(passing_figure(c, site, misses ? site->to : given->hit.t)));
        }
    }
    return (forcing){exact(must_hit ? UNBOUNDED_ERROR : 0),
                     exact(!crosses && is_clear_throughout(c) ? UNBOUNDED_ERROR : 0)};
}
