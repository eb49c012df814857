#include "drawing.h"

#include "packets.h"
#include "suites/scenes/generated_meshes.h"
#include "suites/scenes/transformed_shapes.h"
#include "views.h"

#include <raygauge/raygauge.h>

static uint64_t stream_of(const ray_source *source, bool for_shapes) {
    return entry_of(source->kind)->stream << 16 | (uint64_t)source->family << 1 | for_shapes;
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
static void keep_within_reach(ray_request *v, rg_ray *rays, double *gaps) {
    for (int tries = 0, outside = 1; outside > 0; tries++) {
        rg_ray others[WIDTH];
        double other_gaps[WIDTH];
        outside = 0;
        for (int i = 0; i < WIDTH; i++) {
            v3 offset = v3_sub(v3_from(rays[i].origin), v->info->centre);
            if (tries > 64 || v3_dot(offset, offset) <= v->reach * v->reach) {
                continue;
            }
            if (outside++ == 0) {
                widest_shooter()(v, others, other_gaps);
            }
            rays[i] = others[i];
            gaps[i] = other_gaps[i];
            rays[i].origin = tries < 64 ? rays[i].origin : v3_rounded(v->info->centre);
        }
    }
}

static void draw_requested(const ray_source *source, ray_request v, uint64_t first, size_t count,
                           rg_ray *rays, double *gaps) {
    for (size_t done = 0; done < count;) {
        rg_ray drawn[WIDTH];
        double drawn_gaps[WIDTH];
        v.rng = make_rng(source->seed, stream_of(source, false), (first + done) / WIDTH);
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

// Tiles of 4 by 4 rays from one origin, each about a ray of any family. A tile spans from a third of the
// shape down to a few ulps of it.
static void draw_tiles(const ray_source *source, ray_request v, uint64_t first, size_t count, rg_ray *rays) {
    for (size_t done = 0; done < count;) {
        uint64_t tile = (first + done) / 16;
        rg_ray middle;
        draw_requested(source, v, tile * WIDTH, 1, &middle, nullptr);
        rng d = make_rng(source->seed, stream_of(source, true), UINT64_MAX - tile);
        v3 forward = v3_from(middle.direction);
        v3 right = v3_across(forward);
        v3 up = v3_cross(forward, right);
        double distance = v3_length(v3_sub(v3_from(middle.origin), v.info->centre));
        double pitch = any_magnitude(&d, one_in(&d, 2) ? 0x1p-8 : 0x1p-22, 0.1) * v.info->size /
                       fmax(distance, v.info->size);
        for (int i = (int)((first + done) % 16); i < 16 && done < count; i++, done++) {
            int column = i % 4 - 1;
            int row = i / 4 - 1;
            rays[done] = middle;
            rays[done].direction =
                v3_rounded(v3_unit(v3_along(v3_along(forward, right, column * pitch), up, row * pitch)));
        }
    }
}

static void draw_pixels(const ray_source *source, const shape_info *s, uint64_t first, size_t count,
                        rg_ray *rays) {
    for (size_t i = 0; i < count; i++) {
        size_t pixel = 0;
        rg_view view = view_holding(source, s, first + i, &pixel);
        rays[i] = rg_view_ray(&view, (uint32_t)(pixel % view.width), (uint32_t)(pixel / view.width));
    }
}

void draw_rays(const ray_source *source, const shape_info *s, uint64_t first, size_t count, rg_ray *rays,
               double *gaps) {
    // From too far for its triangles, any answer about a mesh is excused.
    double reach = fmin(source->range.max_distance * s->thinnest, FULL_RANGE.max_distance * s->grain);
    bool limited = source->range.max_distance < FULL_RANGE.max_distance;
    ray_request v = {source->family, .info = s, .reach = limited ? reach : fmax(reach, 6 * s->size)};
    if (gaps) {
        memset(gaps, 0, count * sizeof *gaps);
    }
    if (is_view(source->family)) {
        draw_pixels(source, s, first, count, rays);
    } else if (source->family == FAMILY_COHERENT) {
        draw_tiles(source, v, first, count, rays);
    } else {
        draw_requested(source, v, first, count, rays, gaps);
    }
}

rg_ray draw_ray(const ray_source *source, const shape_info *s, uint64_t index) {
    rg_ray ray;
    draw_rays(source, s, index, 1, &ray, nullptr);
    return ray;
}

void draw_passing_rays(const shape_info *s, double gap, size_t count, rg_ray *rays) {
    enum { MOST_TRIES = 32 };
    const ray_source source = {.range = FULL_RANGE};
    ray_request v = {.passing_gap = gap, .info = s};
    draw_requested(&source, v, 0, count, rays, nullptr);
    // A ray that runs into another part does not pass at the gap, and is drawn again.
    for (size_t i = 0, next = count; i < count && !rg_is_simple(s->shape.kind); i++) {
        for (int tries = 0; tries < MOST_TRIES && rg_any_hit(&s->shape, &rays[i]) == RG_HIT; tries++) {
            draw_requested(&source, v, next++, 1, &rays[i], nullptr);
        }
    }
}

static shape_params draw_shape_params(const ray_source *source, rng *d) {
    const working_range *range = &source->range;
    shape_params plan = {
        .tidy = one_in(d, 4), .most_slender = INFINITY, .degenerate = source->family == FAMILY_DEGENERATE};
    if (range->max_distance < FULL_RANGE.max_distance) {
        plan.most_slender = fmax(range->max_distance / 2, 1);
    }
    // Ordinary sizes are those near 1, or as near as the range allows.
    double usual = fmin(fmax(2, range->min_size), range->max_size);
    bool scaled = source->family == FAMILY_SCALED || source->family == FAMILY_SCALED_SEAMS;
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

// A mesh is dear to make, so a few are taken in turn, each for a run of rays.
static rg_shape draw_mesh(const ray_source *source, uint64_t ray_index) {
    enum { RUN = 2048, MESHES = 6, SHORT_RUN = 128, MANY_MESHES = 64 };
    bool is_odd = source->family == FAMILY_DEGENERATE || source->family == FAMILY_TREES;
    // A kernel with no tree is slow on the large one, so that gets only one run.
    bool is_large = source->family == FAMILY_TREES && ray_index / RUN == 1;
    bool are_many = is_odd || source->family == FAMILY_SCALED_SEAMS;
    uint64_t which = are_many ? ray_index / SHORT_RUN % MANY_MESHES : ray_index / RUN % MESHES;
    rng d = make_rng(source->seed, FAMILIES[source->family].changes_scene ? stream_of(source, true) : 1,
                     is_large ? MANY_MESHES : which);
    shape_params plan = draw_shape_params(source, &d);
    mesh_recipe recipe = {(mesh_style)(which % (source->needs_inside ? OPEN_BOWL : OPEN_BOWL + 1)), 0,
                          plan.size, plan.centre};
    if (is_large) {
        recipe.style = LARGE_BALL;
    } else if (is_odd) {
        mesh_style first = source->family == FAMILY_TREES ? FEW_FACES : FACES_OF_NO_AREA;
        mesh_style end = source->family == FAMILY_TREES ? LARGE_BALL : MESH_STYLE_COUNT;
        recipe.style = (mesh_style)(first + which % (end - first));
        recipe.variant = (unsigned)(which / (end - first));
    }
    return kept_mesh(&recipe);
}

static bool suits(const ray_source *source, const shape_params *plan, const shape_info *s) {
    const working_range *range = &source->range;
    if (entry_of(source->kind)->has_loose_size &&
        (s->size < range->min_size || s->size > range->max_size ||
         s->size > plan->most_slender * s->thinnest ||
         v3_length(s->centre) > fmax(range->max_offset, 0x1p-10) * s->size)) {
        return false;
    }
    // Rounding may leave a shape that was to collapse too slender to be seen from within the range.
    if (plan->degenerate) {
        return s->size <= 1.01 * plan->most_slender * s->thinnest;
    }
    return (s->has_inside || source->family != FAMILY_INSIDE) && !(s->is_degenerate && source->no_degenerate);
}

// A composition is dear to aim at, so each is kept for a run of rays. The first runs are short, so that a
// short verify still meets every kind.
static shape_info draw_transformed(const ray_source *source, uint64_t ray_index) {
    enum { SHAPES = 64, SHORT_RUN = RAYS_PER_SHAPE, RUN = 2048 };
    uint64_t which = ray_index / (ray_index < (uint64_t)SHAPES * SHORT_RUN ? SHORT_RUN : RUN) % SHAPES;
    rg_kind kinds[RG_KIND_COUNT];
    size_t count = 0;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        kinds[count] = kind;
        count +=
            (source->transformed_kinds >> kind & 1) && !(source->needs_inside && rg_is_simple_sheet(kind));
    }
    rng d = make_rng(source->seed, stream_of(source, true), which);
    shape_params plan = draw_shape_params(source, &d);
    rg_shape shape = invent_transformed(kinds[(which + source->family) % count], &plan, &d);
    shape_info s = describe_shape(&shape);
    s.is_degenerate = plan.degenerate;
    return s;
}

shape_info draw_shape_info(const ray_source *source, uint64_t ray_index) {
    if (!source->scene && source->kind == RG_COMPOSITION) {
        return draw_transformed(source, ray_index);
    }
    if (source->scene || is_view(source->family)) {
        rg_shape shape = source->scene ? *source->scene : standard_shape(source->kind);
        return describe_shape(&shape);
    }
    if (source->kind == RG_MESH) {
        rg_shape mesh = draw_mesh(source, ray_index);
        shape_info s = describe_shape(&mesh);
        s.is_degenerate = source->family == FAMILY_DEGENERATE;
        return s;
    }
    rng d = make_rng(source->seed, stream_of(source, true), ray_index / RAYS_PER_SHAPE);
    for (;;) {
        shape_params plan = draw_shape_params(source, &d);
        rg_shape shape = invent_shape(source->kind, &plan, &d);
        if (shape.problem) {
            continue;
        }
        shape_info s = describe_sized_shape(&shape, plan.size);
        if (suits(source, &plan, &s)) {
            return s;
        }
    }
}
