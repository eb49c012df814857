#include "shape_kinds.h"

#include "formats/scene.h"
#include "generated_meshes.h"
#include "surface_samples.h"

// A frame and proportions, drawn for one new shape.
typedef struct draft {
    v3 centre, axes[3];
    double half;  // Half the size.
    double ratio; // Of a lesser dimension to the size: from near 1 down to very thin.
    double least; // The least ratio allowed.
    bool tidy, degenerate;
} draft;

typedef struct kind_row {
    rg_definition standard;
    bool has_edges;
    void (*describe)(shape_info *);
    void (*invent)(rg_definition *, const draft *, rng *);
} kind_row;

static void set_axis(shape_info *s, v3 axis) {
    s->axes[2] = v3_unit(axis);
    s->axes[0] = v3_across(s->axes[2]);
    s->axes[1] = v3_cross(s->axes[2], s->axes[0]);
}

static rg_vec3 draft_point(const draft *plan, double x, double y, double z) {
    return v3_rounded(
        v3_along(v3_along(v3_along(plan->centre, plan->axes[0], x), plan->axes[1], y), plan->axes[2], z));
}

// Normals and axes are given at unit length as often as not.
static rg_vec3 draft_direction(const draft *plan, rng *d) {
    if (plan->degenerate) {
        return v3_rounded(v3_scaled(plan->axes[2], one_in(d, 4) ? any_magnitude(d, 16, 0x1p24)
                                                                : any_magnitude(d, 0x1p-24, 0.0625)));
    }
    return v3_rounded(v3_scaled(plan->axes[2], one_in(d, 2) ? 1 : any_magnitude(d, 0.125, 8)));
}

static bool has_odd_length(rg_vec3 direction) {
    double length = v3_length(v3_from(direction));
    return length < 0.1 || length > 10;
}

static void describe_sphere(shape_info *s) {
    double radius = s->shape.as.sphere.radius;
    s->centre = v3_from(s->shape.as.sphere.centre);
    s->half = (v3){radius, radius, radius};
}

static void invent_sphere(rg_definition *shape, const draft *plan, rng *d) {
    (void)d;
    shape->sphere.centre = v3_rounded(plan->centre);
    shape->sphere.radius = (float)plan->half;
}

// A plane has no size of its own: invented ones are given theirs afterwards.
static void describe_plane(shape_info *s) {
    s->centre = v3_from(s->shape.as.plane.point);
    set_axis(s, v3_from(s->shape.as.plane.normal));
    s->is_degenerate = has_odd_length(s->shape.as.plane.normal);
    double half = fmax(1, v3_length(s->centre) / 1024);
    s->half = (v3){half, half, half};
}

static void invent_plane(rg_definition *shape, const draft *plan, rng *d) {
    shape->plane.point = v3_rounded(plan->centre);
    shape->plane.normal = draft_direction(plan, d);
}

static void describe_box(shape_info *s) {
    s->centre = v3_between(v3_from(s->shape.as.box.min), v3_from(s->shape.as.box.max), 0.5);
    s->half = v3_sub(v3_from(s->shape.as.box.max), s->centre);
    s->is_degenerate = (s->half.x == 0) + (s->half.y == 0) + (s->half.z == 0) > 1;
}

// A block, a plate, a rod or a rectangle with no thickness at all.
static void invent_box(rg_definition *shape, const draft *plan, rng *d) {
    double second = one_in(d, 2) ? plan->ratio : fmax(plan->tidy ? 0.5 : uniform(d, 0.25, 1), plan->least);
    double third = one_in(d, 8) ? 0 : plan->ratio;
    int first = one_of(d, 3);
    v3 half =
        v3_along(v3_along(v3_axis(first), v3_axis((first + 1) % 3), second), v3_axis((first + 2) % 3), third);
    shape->box.min = v3_rounded(v3_along(plan->centre, half, -plan->half));
    shape->box.max = v3_rounded(v3_along(plan->centre, half, plan->half));
}

static void describe_infinite_cylinder(shape_info *s) {
    double radius = s->shape.as.infinite_cylinder.radius;
    s->centre = v3_from(s->shape.as.infinite_cylinder.point);
    set_axis(s, v3_from(s->shape.as.infinite_cylinder.axis));
    s->is_degenerate = has_odd_length(s->shape.as.infinite_cylinder.axis);
    s->half = (v3){radius, radius, radius};
}

static void invent_infinite_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    shape->infinite_cylinder.point = v3_rounded(plan->centre);
    shape->infinite_cylinder.axis = draft_direction(plan, d);
    shape->infinite_cylinder.radius = (float)plan->half;
}

static void describe_cylinder(shape_info *s) {
    v3 a = v3_from(s->shape.as.cylinder.a);
    v3 b = v3_from(s->shape.as.cylinder.b);
    s->centre = v3_between(a, b, 0.5);
    set_axis(s, v3_sub(b, a));
    s->half = (v3){s->shape.as.cylinder.radius, s->shape.as.cylinder.radius, v3_length(v3_sub(b, a)) / 2};
}

// A rod or a disc.
static void invent_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    bool disc = one_in(d, 2);
    double half_length = plan->half * (disc ? plan->ratio : 1);
    shape->cylinder.a = draft_point(plan, 0, 0, -half_length);
    shape->cylinder.b = draft_point(plan, 0, 0, half_length);
    shape->cylinder.radius = (float)(plan->half * (disc ? 1 : plan->ratio));
}

static void describe_capsule(shape_info *s) {
    describe_cylinder(s);
    s->is_degenerate = s->half.z < s->half.x / 1024;
    s->half.z += s->half.x;
}

// A rod, or nearly a ball. A degenerate one may be a ball.
static void invent_capsule(rg_definition *shape, const draft *plan, rng *d) {
    double share = fmin(plan->ratio, 0.75);
    double radius = plan->half * (one_in(d, 4) ? fmax(1 - share, share) : share);
    if (plan->degenerate && !one_in(d, 4)) {
        radius = plan->half * (one_in(d, 2) ? 1 : 1 - any_magnitude(d, 0x1p-24, 0x1p-8));
    }
    shape->capsule.a = draft_point(plan, 0, 0, radius - plan->half);
    shape->capsule.b = draft_point(plan, 0, 0, plan->half - radius);
    shape->capsule.radius = (float)radius;
}

// The first axis runs along the longest edge, and the last is the normal.
static void describe_triangle(shape_info *s) {
    int base = 0;
    for (int i = 0; i < 3; i++) {
        double half = v3_length(v3_sub(triangle_vertex(&s->shape, i + 1), triangle_vertex(&s->shape, i))) / 2;
        if (half > s->half.x) {
            s->half.x = half;
            base = i;
        }
    }
    v3 to_third = v3_sub(triangle_vertex(&s->shape, base + 2), triangle_vertex(&s->shape, base));
    s->axes[0] = v3_unit(v3_sub(triangle_vertex(&s->shape, base + 1), triangle_vertex(&s->shape, base)));
    v3 normal = v3_cross(s->axes[0], to_third);
    s->half.y = v3_length(normal) / 2;
    s->is_degenerate = s->half.y == 0;
    s->axes[2] = s->half.y > 0 ? v3_unit(normal) : v3_across(s->axes[0]);
    s->axes[1] = v3_cross(s->axes[2], s->axes[0]);
    s->centre =
        v3_along(v3_along(triangle_vertex(&s->shape, base), s->axes[0], s->half.x), s->axes[1], s->half.y);
}

// Slender ones are needles or caps, and may be far thinner than any solid.
static void invent_triangle(rg_definition *shape, const draft *plan, rng *d) {
    double height =
        plan->ratio < 0.1 && one_in(d, 3) ? fmax(plan->ratio * plan->ratio, plan->least) : plan->ratio;
    double apex = plan->tidy || one_in(d, 3) ? -1 : uniform(d, -1, 1);
    if (plan->degenerate) {
        height = plan->ratio;
        apex = plan->tidy ? one_of(d, 4) / 2.0 - 1 : apex;
    }
    rg_vec3 corners[] = {draft_point(plan, -plan->half, 0, 0), draft_point(plan, plan->half, 0, 0),
                         draft_point(plan, apex * plan->half, 2 * height * plan->half, 0)};
    int first = one_of(d, 3);
    shape->triangle.a = corners[first];
    shape->triangle.b = corners[(first + 1) % 3];
    shape->triangle.c = corners[(first + 2) % 3];
}

static void describe_torus(shape_info *s) {
    double outer = (double)s->shape.as.torus.major + s->shape.as.torus.minor;
    s->centre = v3_from(s->shape.as.torus.centre);
    s->half = (v3){outer, outer, s->shape.as.torus.minor};
    s->is_degenerate = s->shape.as.torus.minor >= s->shape.as.torus.major;
}

// A degenerate one may have lost its hole, and overlap itself.
static void invent_torus(rg_definition *shape, const draft *plan, rng *d) {
    double minor = plan->half * fmin(fmax(plan->ratio / 2, plan->degenerate ? 0 : plan->least), 0.5);
    if (plan->degenerate && !one_in(d, 4)) {
        minor = plan->half * (one_in(d, 4) ? 0.5 : 1 - any_magnitude(d, one_in(d, 2) ? 0.1 : 0x1p-22, 0.5));
    }
    shape->torus.centre = v3_rounded(plan->centre);
    shape->torus.major = (float)(plan->half - minor);
    shape->torus.minor = (float)minor;
}

static void describe_infinite_cone(shape_info *s) {
    describe_plane(s);
    s->is_degenerate |= fabs(s->shape.as.infinite_cone.degrees - 45.0) > 44;
}

// A degenerate one may be nearly a line or a plane.
static void invent_infinite_cone(rg_definition *shape, const draft *plan, rng *d) {
    invent_plane(shape, plan, d);
    double degrees = plan->tidy ? 45 : uniform(d, 2, 88);
    if (plan->degenerate && one_in(d, 2)) {
        degrees = 45 + either_sign(d) * (45 - any_magnitude(d, 1e-4, 1));
    }
    shape->infinite_cone.degrees = (float)degrees;
}

// The share of the most rounding that a shape has room for. A degenerate one takes all of it, or next to
// none.
static double degenerate_rounding(rng *d) {
    return one_in(d, 4) ? any_magnitude(d, 0x1p-26, 0x1p-8) : 1;
}

static void invent_rounded_box(rg_definition *shape, const draft *plan, rng *d) {
    invent_box(shape, plan, d);
    v3 sides = v3_sub(v3_from(shape->box.max), v3_from(shape->box.min));
    double share = plan->tidy ? 0.25 : any_magnitude(d, 0.01, 0.5);
    shape->rounded_box.radius = (float)(fmin(sides.x, fmin(sides.y, sides.z)) *
                                        (plan->degenerate ? degenerate_rounding(d) / 2 : share));
}

static void invent_rounded_cylinder(rg_definition *shape, const draft *plan, rng *d) {
    invent_cylinder(shape, plan, d);
    double length = v3_length(v3_sub(v3_from(shape->cylinder.b), v3_from(shape->cylinder.a)));
    double share = plan->tidy ? 0.5 : any_magnitude(d, 0.02, 1);
    shape->rounded_cylinder.rounding = (float)(fmin(length / 2, shape->cylinder.radius) *
                                               (plan->degenerate ? degenerate_rounding(d) : share));
}

// With no box, the window is the cube from -2 to 2.
static void describe_composition(shape_info *s) {
    const rg_prepared *box = &s->shape.prepared;
    s->centre = box->diagonal > 0 ? v3_between(v3_from(box->lower), v3_from(box->upper), 0.5) : (v3){0};
    s->half = box->diagonal > 0 ? v3_sub(v3_from(box->upper), s->centre) : (v3){2, 2, 2};
}

static void describe_mesh(shape_info *s) {
    enum { SAMPLES = 8 };
    describe_composition(s);
    const rg_mesh_arrays *mesh = &s->shape.as.mesh->arrays;
    s->grain = 0x1p-16 * s->shape.prepared.diagonal;
    for (size_t i = 0; i < SAMPLES; i++) {
        const uint32_t *corners = &mesh->corners[3 * (i * mesh->triangle_count / SAMPLES)];
        s->grain +=
            v3_length(v3_sub(v3_from(mesh->vertices[corners[0]]), v3_from(mesh->vertices[corners[1]]))) /
            SAMPLES;
    }
    s->has_inside = s->shape.as.mesh->has_inside;
}

static const kind_row KINDS[RG_KIND_COUNT] = {
    [RG_SPHERE] = {{.sphere = {{0, 0, 0}, 1}}, false, describe_sphere, invent_sphere},
    [RG_PLANE] = {{.plane = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}}}, false, describe_plane, invent_plane},
    [RG_BOX] = {{.box = {{-1, -0.75F, -0.5F}, {1, 0.75F, 0.5F}}}, true, describe_box, invent_box},
    [RG_INFINITE_CYLINDER] = {{.infinite_cylinder = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 1}},
                              false,
                              describe_infinite_cylinder,
                              invent_infinite_cylinder},
    [RG_CYLINDER] = {{.cylinder = {{-0.36F, -0.8F, -0.48F}, {0.36F, 0.8F, 0.48F}, 0.5F}},
                     true,
                     describe_cylinder,
                     invent_cylinder},
    [RG_CAPSULE] = {{.capsule = {{-0.18F, -0.4F, -0.24F}, {0.18F, 0.4F, 0.24F}, 0.5F}},
                    true,
                    describe_capsule,
                    invent_capsule},
    [RG_TRIANGLE] = {{.triangle = {{-1, -0.6F, -0.3F}, {0.9F, -0.5F, 0.4F}, {0.1F, 1, -0.1F}}},
                     true,
                     describe_triangle,
                     invent_triangle},
    [RG_TORUS] = {{.torus = {{0, 0, 0}, 0.75F, 0.25F}}, false, describe_torus, invent_torus},
    [RG_CONE] = {{.cone = {{0.36F, 0.8F, 0.48F}, {-0.27F, -0.6F, -0.36F}, 0.8F}},
                 true,
                 describe_cylinder,
                 invent_cylinder},
    [RG_INFINITE_CONE] = {{.infinite_cone = {{0, 0, 0}, {0.36F, 0.8F, 0.48F}, 30}},
                          true,
                          describe_infinite_cone,
                          invent_infinite_cone},
    [RG_ROUNDED_BOX] = {{.rounded_box = {{-1, -0.75F, -0.5F}, {1, 0.75F, 0.5F}, 0.25F}},
                        true,
                        describe_box,
                        invent_rounded_box},
    [RG_ROUNDED_CYLINDER] =
        {{.rounded_cylinder = {{-0.36F, -0.8F, -0.48F}, {0.36F, 0.8F, 0.48F}, 0.5F, 0.125F}},
         true,
         describe_cylinder,
         invent_rounded_cylinder},
    [RG_COMPOSITION] = {.has_edges = true, .describe = describe_composition},
    [RG_MESH] = {.has_edges = true, .describe = describe_mesh},
};

shape_info describe_shape(const rg_shape *shape) {
    shape_info s = {.shape = *shape,
                    .axes = {v3_axis(0), v3_axis(1), v3_axis(2)},
                    .thinnest = INFINITY,
                    .grain = INFINITY,
                    .has_inside = true};
    KINDS[shape->kind].describe(&s);
    s.size = 2 * fmax(s.half.x, fmax(s.half.y, s.half.z));
    for (int i = 0; i < 3; i++) {
        double side = 2 * v3_at(s.half, i);
        bool collapsed = side <= COLLAPSED * s.size;
        s.thinnest = collapsed ? s.thinnest : fmin(s.thinnest, side);
        s.is_degenerate |= collapsed && side > 0;
        s.has_inside &= side > 0;
    }
    s.samples = shape->kind == RG_COMPOSITION ? surface_samples_of(&s) : nullptr;
    return s;
}

shape_info describe_sized_shape(const rg_shape *shape, double size) {
    shape_info s = describe_shape(shape);
    if (shape->kind == RG_PLANE || shape->kind == RG_INFINITE_CONE) {
        s.size = s.thinnest = size;
        s.half = (v3){size / 2, size / 2, size / 2};
    }
    return s;
}

bool has_edges(rg_kind kind) {
    return KINDS[kind].has_edges;
}

rg_shape invent_shape(rg_kind kind, const shape_params *plan, rng *d) {
    draft made = {.centre = plan->centre,
                  .half = plan->size / 2,
                  .least = 1 / plan->most_slender,
                  .tidy = plan->tidy,
                  .degenerate = plan->degenerate};
    made.ratio = plan->tidy     ? 1.0 / (1 << one_of(d, 3))
                 : one_in(d, 2) ? uniform(d, 0.25, 1)
                                : any_magnitude(d, 1e-3, 0.25);
    made.ratio = fmax(made.ratio, made.least);
    // Most rounded shapes degenerate by their rounding alone.
    bool is_rounded = kind == RG_ROUNDED_BOX || kind == RG_ROUNDED_CYLINDER;
    if (plan->degenerate && (!is_rounded || one_in(d, 4))) {
        double slender = one_in(d, 3) ? 0 : any_magnitude(d, 0x1p-26, 1e-3);
        made.ratio = slender >= made.least || slender < COLLAPSED ? slender : COLLAPSED / 8;
    }
    if (plan->tidy || one_in(d, 4)) {
        int axis = one_of(d, 3);
        made.axes[2] = v3_scaled(v3_axis(axis), either_sign(d));
        made.axes[0] = v3_axis((axis + 1) % 3);
    } else {
        made.axes[2] = on_sphere(d);
        made.axes[0] = v3_unit(v3_cross(on_sphere(d), made.axes[2]));
    }
    made.axes[1] = v3_cross(made.axes[2], made.axes[0]);
    rg_definition definition = {0};
    KINDS[kind].invent(&definition, &made, d);
    return rg_make_shape(kind, &definition);
}

rg_shape standard_shape(rg_kind kind) {
    return kind == RG_MESH ? kept_mesh(&(mesh_recipe){BUMPY_BALL, .size = 2})
                           : rg_make_shape(kind, &KINDS[kind].standard);
}

rg_shape moved_shape(const rg_shape *shape, double factor, v3 by) {
    if (shape->kind > RG_LAST_SIMPLE) {
        return *shape;
    }
    rg_definition definition = shape->as;
    float *numbers = definition.numbers;
    for (const shape_field *field = shape_fields(shape->kind); field->name; numbers += field++->numbers) {
        for (int i = 0; i < field->numbers && !field->is_direction; i++) {
            numbers[i] = (float)(numbers[i] * factor + (field->numbers == 3 ? v3_at(by, i) : 0));
        }
    }
    return rg_make_shape(shape->kind, &definition);
}

rg_ray moved_ray(const rg_ray *ray, double factor, v3 by) {
    return (rg_ray){v3_rounded(v3_along(by, v3_from(ray->origin), factor)), ray->direction,
                    (float)(ray->tmin * factor), (float)(ray->tmax * factor)};
}
