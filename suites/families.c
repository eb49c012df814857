#include "families.h"

#include "drawing/shots.h"
#include "made_meshes.h"
#include "views.h"

#include <raygauge/raygauge.h>

const working_range FULL_RANGE = {1e-12, 1e12, 1e5, 1e5};

const family_info FAMILIES[FAMILY_COUNT] = {
    {"aimed", true, false, false},
    {"grazing", true, true, false},
    {"inside", false, false, false},
    {"surface", false, false, false},
    {"behind", false, true, false},
    {"edges", true, true, false},
    {"parallel", true, false, false},
    {"short", true, true, false},
    {"far", true, true, false},
    {"scaled", true, true, true},
    {"offset", true, true, true},
    {"nonunit", true, true, false},
    {"vertices", true, false, false},
    {"seams", true, false, false},
    {"slivers", true, false, false},
    {"silhouettes", true, false, false},
    {"relaunched", false, false, false},
    {"camera", false, false, false},
    {"camera-inside", false, false, false},
    {"panorama", false, false, false},
    {"panorama-inside", false, false, false},
    {"lidar", false, false, false},
};

static uint64_t stream_of(const ray_source *source, bool for_shapes) {
    return (uint64_t)source->kind << 16 | (uint64_t)source->family << 1 | for_shapes;
}

static shooter *widest_shooter(void) {
#ifdef __x86_64__
    static shooter *const SHOOTERS[RG_ISA_COUNT] = {shoot_baseline, shoot_avx2, shoot_avx512dq};
    return SHOOTERS[rg_get_isa()];
#else
    return shoot_baseline;
#endif
}

// Draws again each ray that starts out of reach. In the end, one from the centre will do.
static void keep_within_reach(volley *v, rg_ray *rays, double *gaps) {
    for (int tries = 0, outside = 1; outside > 0; tries++) {
        rg_ray others[WIDTH];
        double other_gaps[WIDTH];
        outside = 0;
        for (int i = 0; i < WIDTH; i++) {
            v3 offset = v3_sub(v3_from(rays[i].origin), v->specimen->centre);
            if (tries > 64 || v3_dot(offset, offset) <= v->reach * v->reach) {
                continue;
            }
            if (outside++ == 0) {
                widest_shooter()(v, others, other_gaps);
            }
            rays[i] = others[i];
            gaps[i] = other_gaps[i];
            rays[i].origin = tries < 64 ? rays[i].origin : v3_rounded(v->specimen->centre);
        }
    }
}

static void draw_volleys(const ray_source *source, volley v, uint64_t first, size_t count, rg_ray *rays,
                         double *gaps) {
    for (size_t done = 0; done < count;) {
        rg_ray drawn[WIDTH];
        double drawn_gaps[WIDTH];
        v.dice = make_dice(source->seed, stream_of(source, false), (first + done) / WIDTH);
        widest_shooter()(&v, drawn, drawn_gaps);
        if (source->range.max_distance < FULL_RANGE.max_distance) {
            keep_within_reach(&v, drawn, drawn_gaps);
        }
        for (size_t i = (first + done) % WIDTH; i < WIDTH && done < count; i++, done++) {
            rays[done] = drawn[i];
            if (gaps) {
                gaps[done] = drawn_gaps[i];
            }
        }
    }
}

void draw_rays(const ray_source *source, const specimen *s, uint64_t first, size_t count, rg_ray *rays,
               double *gaps) {
    for (size_t i = 0; i < count && is_view(source->family); i++) {
        size_t pixel = 0;
        rg_view view = view_holding(source, s, first + i, &pixel);
        rays[i] = rg_view_ray(&view, (uint32_t)(pixel % view.width), (uint32_t)(pixel / view.width));
        *(gaps ? &gaps[i] : &(double){0}) = 0;
    }
    if (is_view(source->family)) {
        return;
    }
    // From too far for its triangles, any answer about a mesh is excused.
    double reach = fmin(source->range.max_distance * s->thinnest, FULL_RANGE.max_distance * s->grain);
    bool limited = source->range.max_distance < FULL_RANGE.max_distance;
    volley v = {source->family, .specimen = s, .reach = limited ? reach : fmax(reach, 6 * s->size)};
    draw_volleys(source, v, first, count, rays, gaps);
}

rg_ray draw_ray(const ray_source *source, const specimen *s, uint64_t index) {
    rg_ray ray;
    draw_rays(source, s, index, 1, &ray, NULL);
    return ray;
}

void draw_passing_rays(const specimen *s, double gap, size_t count, rg_ray *rays) {
    enum { MOST_TRIES = 32 };
    const ray_source source = {.range = FULL_RANGE};
    volley v = {.passing_gap = gap, .specimen = s};
    draw_volleys(&source, v, 0, count, rays, NULL);
    // A ray that runs into another part does not pass at the gap, and is drawn again.
    for (size_t i = 0, next = count; i < count && s->shape.kind > RG_LAST_SIMPLE; i++) {
        for (int tries = 0; tries < MOST_TRIES && rg_any_hit(&s->shape, &rays[i]) == RG_HIT; tries++) {
            draw_volleys(&source, v, next++, 1, &rays[i], NULL);
        }
    }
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
    if (source->scene || is_view(source->family)) {
        rg_shape shape = source->scene ? *source->scene : standard_shape(source->kind);
        return describe_shape(&shape);
    }
    if (source->kind == RG_MESH) {
        // A mesh is dear to make, so a few are taken in turn, each for a long run of rays.
        enum { RUN = 2048, MESHES = 6 };
        uint64_t which = ray_index / RUN % MESHES;
        dice d = make_dice(source->seed, FAMILIES[source->family].changes_scene ? stream_of(source, true) : 1,
                           which);
        blueprint plan = draw_blueprint(source, &d);
        rg_shape mesh = kept_mesh((mesh_style)(which % (source->needs_inside ? OPEN_BOWL : MESH_STYLE_COUNT)),
                                  plan.size, plan.centre);
        return describe_shape(&mesh);
    }
    dice d = make_dice(source->seed, stream_of(source, true), ray_index / RAYS_PER_SHAPE);
    for (;;) {
        blueprint plan = draw_blueprint(source, &d);
        rg_shape shape = invent_shape(source->kind, &plan, &d);
        if (shape.problem) {
            continue;
        }
        specimen s = describe_sized_shape(&shape, plan.size);
        if (s.has_inside || source->family != FAMILY_INSIDE) {
            return s;
        }
    }
}

const char *family_unfit(const ray_source *source) {
    if (source->scene && FAMILIES[source->family].changes_scene) {
        return "it makes scenes of its own";
    }
    if (source->family >= FAMILY_VERTICES && !is_view(source->family) && source->kind != RG_MESH) {
        return "it is for meshes";
    }
    if (source->family == FAMILY_EDGES && !has_edges(source->kind)) {
        return "the shape has no edges";
    }
    rg_shape shape = source->scene ? *source->scene : standard_shape(source->kind);
    return source->family == FAMILY_INSIDE && !describe_shape(&shape).has_inside ? "the shape has no inside"
                                                                                 : NULL;
}
