#include "families.h"

#include <strings.h>

const working_range FULL_RANGE = {1e-12, 1e12, 1e5, 1e5};

const family_info FAMILIES[FAMILY_COUNT] = {
    {"aimed", true, false, false},    {"grazing", true, true, false}, {"inside", false, false, false},
    {"surface", false, false, false}, {"behind", false, true, false}, {"edges", true, true, false},
    {"parallel", true, false, false}, {"short", true, true, false},   {"far", true, true, false},
    {"scaled", true, true, true},     {"offset", true, true, true},   {"nonunit", true, true, false},
};

// A ray being drawn: from the origin through the target, or along the direction if that must stay exact.
typedef struct shot {
    v3 origin, target, direction;
    bool keeps_direction;
    double tmin, tmax, gap;
} shot;

typedef struct drawing {
    const specimen *specimen;
    dice dice;
    double reach; // How far from the centre a ray may start.
} drawing;

static shot through(v3 target, v3 direction, double distance) {
    return (shot){v3_along(target, direction, -distance), target, direction, .tmax = INFINITY};
}

static shot starting_at(v3 origin, v3 direction) {
    return (shot){origin, .direction = direction, .keeps_direction = true, .tmax = INFINITY};
}

// Far enough to be outside the shape, and no more than a few sizes.
static double standoff(drawing *w) {
    double size = w->specimen->size;
    return uniform(&w->dice, 0.9 * size, fmax(0.9 * size, fmin(3 * size, w->reach)));
}

static v3 in_own_box(drawing *w) {
    return specimen_point(w->specimen, v3_each_times(in_cube(&w->dice), w->specimen->half));
}

// From a tenth of the size down to under one ulp of it, on either side.
static double signed_gap(drawing *w) {
    double gap = any_magnitude(&w->dice, 0x1p-26, 0.1);
    return gap * either_sign(&w->dice);
}

static v3 tangent_to(drawing *w, v3 normal) {
    return v3_unit(v3_cross(on_sphere(&w->dice), normal));
}

static site any_site(drawing *w) {
    return random_site(w->specimen, &w->dice, one_in(&w->dice, 2));
}

static shot aimed(drawing *w) {
    v3 around = on_sphere(&w->dice);
    v3 origin = v3_along(w->specimen->centre, around, standoff(w));
    return (shot){origin, in_own_box(w), .tmax = INFINITY};
}

// Passes a site at a small gap: parallel to the surface there, or sinking toward it at as small an angle.
static shot grazing(drawing *w) {
    site s = any_site(w);
    double gap = signed_gap(w);
    v3 direction = tangent_to(w, s.normal);
    v3 target = v3_along(s.point, s.normal, gap * w->specimen->size);
    if (one_in(&w->dice, 3)) {
        direction = v3_unit(v3_along(direction, s.normal, gap));
        target = gap < 0 ? s.point : v3_along(target, s.normal, 3 * gap * w->specimen->size);
    }
    shot drawn = through(target, direction, standoff(w));
    drawn.gap = fabs(gap);
    return drawn;
}

static shot inside(drawing *w) {
    site s = any_site(w);
    v3 origin = one_in(&w->dice, 16) ? s.inner : v3_between(s.inner, s.point, uniform(&w->dice, 0, 1));
    return starting_at(origin, on_sphere(&w->dice));
}

// From the surface as nearly as binary32 can put it, or a hair off it.
static shot surface(drawing *w) {
    site s = any_site(w);
    double lift = one_in(&w->dice, 2) ? 0 : signed_gap(w) * w->specimen->size / 64;
    v3 direction = on_sphere(&w->dice);
    if (one_in(&w->dice, 3)) {
        direction = tangent_to(w, s.normal);
        direction = v3_unit(v3_along(direction, s.normal, signed_gap(w)));
    }
    return starting_at(v3_along(s.point, s.normal, lift), direction);
}

// Heads away from a site, from near or far: the line meets the shape, and the ray does not.
static shot behind(drawing *w) {
    site s = any_site(w);
    v3 direction = v3_unit(v3_along(s.normal, on_sphere(&w->dice), 0.99));
    return starting_at(v3_along(s.point, direction, w->specimen->size * any_magnitude(&w->dice, 1e-4, 3)),
                       direction);
}

static shot edges(drawing *w) {
    site s = random_site(w->specimen, &w->dice, true);
    double gap = one_in(&w->dice, 4) ? 0 : signed_gap(w);
    v3 target = v3_along(s.point, on_sphere(&w->dice), gap * w->specimen->size);
    if (one_in(&w->dice, 4)) {
        return (shot){v3_between(s.inner, w->specimen->centre, uniform(&w->dice, 0, 1)), target,
                      .tmax = INFINITY};
    }
    v3 direction = one_in(&w->dice, 2) ? on_sphere(&w->dice) : tangent_to(w, s.normal);
    return through(target, direction, standoff(w));
}

// A zero keeps a random sign, or becomes a number so small that its inverse or its square is out of range.
static double varied_zero(drawing *w, double x, bool tiny) {
    if (x != 0) {
        return x;
    }
    double sign = either_sign(&w->dice);
    return sign * (tiny ? any_magnitude(&w->dice, 0x1p-149, 0x1p-40) : 0.0);
}

// Along an axis or a face of the shape or the world, exactly or very nearly.
static shot parallel(drawing *w) {
    dice *d = &w->dice;
    int axis = one_of(d, 3);
    v3 flat = one_in(d, 2) ? on_circle(d) : (v3){either_sign(d), 0, 0};
    v3 direction = v3_along(v3_scaled(v3_axis(axis), flat.x), v3_axis((axis + 1) % 3), flat.y);
    direction = one_in(d, 4) ? direction : specimen_direction(w->specimen, direction);
    if (one_in(d, 4)) {
        v3 tilt = on_sphere(d);
        direction = v3_unit(v3_along(direction, tilt, signed_gap(w)));
    }
    site s = any_site(w);
    int aim = one_of(d, 4);
    v3 target = aim == 0   ? s.point
                : aim == 1 ? s.inner
                           : v3_between(w->specimen->centre, in_own_box(w), aim == 2 ? 1 : 2);
    shot drawn = starting_at(one_in(d, 4) ? target : v3_along(target, direction, -standoff(w)), direction);
    bool tiny = one_in(d, 8);
    drawn.direction.x = varied_zero(w, direction.x, tiny);
    drawn.direction.y = varied_zero(w, direction.y, tiny);
    drawn.direction.z = varied_zero(w, direction.z, tiny);
    return drawn;
}

// The interval ends or begins just before or just after a crossing, or does both.
static shot short_interval(drawing *w) {
    site s = random_site(w->specimen, &w->dice, false);
    v3 direction = on_sphere(&w->dice);
    double distance = standoff(w);
    shot drawn = through(s.point, direction, distance);
    double first = distance * (1 + 4 * signed_gap(w));
    double second = distance * (1 + 4 * signed_gap(w));
    int ends = one_of(&w->dice, 3);
    drawn.tmin = ends == 0 ? 0 : ends == 1 ? first : fmin(first, second);
    drawn.tmax = ends == 0 ? first : ends == 1 ? INFINITY : fmax(first, second);
    return drawn;
}

static shot far(drawing *w) {
    const specimen *s = w->specimen;
    double distance = any_magnitude(&w->dice, fmin(3 * s->size, w->reach / 2), w->reach);
    int aim = one_of(&w->dice, 4);
    if (aim == 0) {
        shot near = grazing(w);
        return through(near.target, near.direction, distance);
    }
    v3 target = v3_between(s->centre, in_own_box(w), aim == 1 ? 2 : 1);
    shot drawn = through(target, on_sphere(&w->dice), distance);
    // Every ray toward a plane hits it, so some stop short.
    drawn.tmax = one_in(&w->dice, 8) ? distance * uniform(&w->dice, 0.5, 1.5) : INFINITY;
    return drawn;
}

static shot mixed(drawing *w);

static shot (*const DRAW[FAMILY_COUNT])(drawing *) = {
    aimed, grazing, inside, surface, behind, edges, parallel, short_interval, far, mixed, mixed, mixed};

static shot mixed(drawing *w) {
    shot drawn = DRAW[one_of(&w->dice, FAMILY_FAR + 1)](w);
    drawn.gap = 0;
    return drawn;
}

// The origin is rounded first and the direction aimed from there, so that a far or offset ray keeps its
// target.
static rg_ray rounded_ray(const shot *drawn, double speed) {
    rg_vec3 origin = v3_rounded(drawn->origin);
    v3 direction =
        drawn->keeps_direction ? drawn->direction : v3_unit(v3_sub(drawn->target, v3_from(origin)));
    return (rg_ray){origin, v3_rounded(v3_scaled(direction, speed)), (float)(drawn->tmin / speed),
                    (float)(drawn->tmax / speed)};
}

static uint64_t stream_of(const ray_source *source, bool for_shapes) {
    return (uint64_t)source->kind << 16 | (uint64_t)source->family << 1 | for_shapes;
}

drawn_ray draw_ray(const ray_source *source, const specimen *s, uint64_t index) {
    bool limited = source->range.max_distance < FULL_RANGE.max_distance;
    double reach = source->range.max_distance * s->thinnest;
    drawing w = {s, make_dice(source->seed, stream_of(source, false), index),
                 limited ? reach : fmax(reach, 6 * s->size)};
    shot drawn = DRAW[source->family](&w);
    for (int tries = 0; limited && v3_length(v3_sub(drawn.origin, s->centre)) > reach; tries++) {
        drawn = tries < 64 ? DRAW[source->family](&w) : starting_at(s->centre, on_sphere(&w.dice));
    }
    double speed = 1;
    if (source->family == FAMILY_NONUNIT) {
        speed =
            one_in(&w.dice, 2) ? any_magnitude(&w.dice, 0.125, 8) : any_magnitude(&w.dice, 0x1p-40, 0x1p40);
    }
    return (drawn_ray){rounded_ray(&drawn, speed), drawn.gap};
}

static blueprint draw_blueprint(const ray_source *source, dice *d) {
    const working_range *range = &source->range;
    blueprint plan = {.tidy = one_in(d, 4), .most_slender = INFINITY};
    if (range->max_distance < FULL_RANGE.max_distance) {
        plan.most_slender = fmax(range->max_distance / 2, 1);
    }
    // Ordinary sizes are those near 1, or as near as the range allows.
    double usual = fmin(fmax(2, range->min_size), range->max_size);
    bool scaled = source->family == FAMILY_SCALED;
    plan.size = any_magnitude(d, scaled ? range->min_size : fmax(usual / 16, range->min_size),
                              scaled ? range->max_size : fmin(usual * 4, range->max_size));
    double offset = source->family == FAMILY_OFFSET
                        ? any_magnitude(d, fmin(2, range->max_offset), range->max_offset)
                        : fmin(uniform(d, 0, 2), range->max_offset);
    v3 place = v3_scaled(on_sphere(d), offset);
    if (plan.tidy) {
        double power = ldexp(1, ilogb(plan.size));
        plan.size = power >= range->min_size ? power : plan.size;
        place = (v3){trunc(2 * place.x) / 2, trunc(2 * place.y) / 2, trunc(2 * place.z) / 2};
    }
    plan.centre = v3_scaled(place, plan.size);
    return plan;
}

specimen draw_specimen(const ray_source *source, uint64_t ray_index) {
    if (source->scene) {
        return describe_shape(source->scene);
    }
    dice d = make_dice(source->seed, stream_of(source, true), ray_index / RAYS_PER_SHAPE);
    for (;;) {
        blueprint plan = draw_blueprint(source, &d);
        rg_shape shape = invent_shape(source->kind, &plan, &d);
        if (shape.problem) {
            continue;
        }
        specimen s = describe_shape(&shape);
        if (source->kind == RG_PLANE) {
            s.size = s.thinnest = plan.size;
            s.half = (v3){plan.size / 2, plan.size / 2, plan.size / 2};
        }
        if (s.has_inside || source->family != FAMILY_INSIDE) {
            return s;
        }
    }
}

const char *family_unfit(const ray_source *source) {
    if (source->scene && FAMILIES[source->family].changes_scene) {
        return "it makes scenes of its own";
    }
    if (source->family == FAMILY_EDGES && !has_edges(source->kind)) {
        return "the shape has no edges";
    }
    rg_shape shape = source->scene ? *source->scene : standard_shape(source->kind);
    return source->family == FAMILY_INSIDE && !describe_shape(&shape).has_inside ? "the shape has no inside"
                                                                                 : NULL;
}

rg_ray draw_passing_ray(const specimen *s, double gap, uint64_t index) {
    drawing w = {.specimen = s, .dice = make_dice(0, 0, index)};
    // A ray beside a box's face is outside its bounding box and takes no steps, so those pass an edge.
    site passed = random_site(s, &w.dice, s->shape.kind == RG_BOX);
    v3 direction = tangent_to(&w, passed.normal);
    if (s->shape.kind == RG_SPHERE) {
        // Along an axis and across a corner of the bounding box, the whole chord of the step law is marched.
        passed.normal = v3_unit((v3){0, 1, uniform(&w.dice, 0.7, 1.4)});
        passed.point = v3_along(s->centre, passed.normal, s->half.x);
        direction = v3_axis(0);
    }
    shot drawn = through(v3_along(passed.point, passed.normal, gap), direction, 1);
    drawn.tmax = 2;
    return rounded_ray(&drawn, 1);
}

bool find_family(const char *name, family *found, problem *why) {
    char known[256] = "";
    for (*found = 0; *found < FAMILY_COUNT; (*found)++) {
        if (strcasecmp(name, FAMILIES[*found].name) == 0) {
            return true;
        }
        append_text(known, sizeof known, "%s%s", *known ? ", " : "", FAMILIES[*found].name);
    }
    return FAIL(why, "unknown family \"%.80s\"; the families are %s", name, known);
}
