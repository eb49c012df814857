#include "times.h"

#ifdef RG_HAS_RASTER
#include "base/text.h"
#include "figure.h"
#include "subjects/subject.h"
#include "suites/rays/views.h"
#include "suites/scenes/generated_meshes.h"

#include <omp.h>
#include <raygauge/raster.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct timed_view {
    const rg_shape *mesh;
    rg_view view;
    rg_rays rays;
    float *t;
} timed_view;

typedef enum timed_work { BY_GRID, AS_SCATTERED, BY_TREE, BUILDING } timed_work;

static double seconds_for(const timed_view *r, timed_work kind) {
    double least = INFINITY;
    for (double begun = omp_get_wtime(), last = begun; last - begun < 0.04;) {
        if (kind == BY_GRID) {
            rg_raster_view(r->mesh, &r->view, nullptr, 1, &(rg_hits){.t = r->t});
        } else if (kind == AS_SCATTERED) {
            rg_raster_rays(r->mesh, r->view.eye, &r->rays, &(rg_hits){.t = r->t});
        } else if (kind == BY_TREE) {
            rg_first_t_batch(r->mesh, &r->rays, r->t);
        } else {
            rg_shape built = rg_make_mesh(&r->mesh->as.mesh->arrays, 1);
            rg_free_shape(&built);
        }
        double now = omp_get_wtime();
        least = fmin(least, now - last);
        last = now;
    }
    return least;
}

// The time of rasterising a camera's view over that of tracing it through the tree.
static double ratio_at(const rg_shape *mesh, uint32_t side, timed_work kind, double extra_for_tree) {
    shape_info s = describe_shape(mesh);
    timed_view r = {mesh, view_of(FAMILY_CAMERA, &s, 1, 0), .t = zeroed((size_t)side * side, sizeof(float))};
    r.view.width = r.view.height = side;
    rg_ray *rays = zeroed((size_t)side * side, sizeof *rays);
    for (uint32_t i = 0; i < side * side; i++) {
        rays[i] = rg_view_ray(&r.view, i % side, i / side);
    }
    r.rays = columns_of(rays, (size_t)side * side);
    double ratio = seconds_for(&r, kind) / (seconds_for(&r, BY_TREE) + extra_for_tree);
    free((void *)r.rays.ox);
    free(r.t);
    free(rays);
    return ratio;
}

void add_timed_figures(study *s) {
    study_figure secondary = new_figure("secondary", "Claim: rasterising again pays for each secondary ray");
    study_figure crossover = new_figure("crossover", "Raster against BVH, by triangle count and resolution");
    double single[4];
    double coarse = 0;
    double fine = 0;
    for (size_t triangles = 1000, step = 0; triangles <= 1000000; triangles *= 10, step++) {
        rg_shape mesh = make_mesh(BUMPY_BALL, triangles, 2, (v3){0});
        char name[64];
        snprintf(name, sizeof name, "%zu triangles", triangles);
        single[step] = ratio_at(&mesh, 1, AS_SCATTERED, 0);
        for (uint32_t side = 1; side <= 256 && triangles <= 100000; side *= 4) {
            add_to_figure(&secondary, name, side * side,
                          side == 1 ? single[step] : ratio_at(&mesh, side, AS_SCATTERED, 0));
        }
        for (uint32_t side = 64; side <= 1024; side *= 4) {
            snprintf(name, sizeof name, "%u × %u", side, side);
            fine = ratio_at(&mesh, side, BY_GRID, 0);
            coarse = side == 64 ? fine : coarse;
            add_to_figure(&crossover, name, (double)triangles, fine);
        }
        add_to_figure(&crossover, "64 × 64, build counted", (double)triangles,
                      ratio_at(&mesh, 64, BY_GRID, seconds_for(&(timed_view){.mesh = &mesh}, BUILDING)));
        rg_free_shape(&mesh);
    }
    secondary.conclusion = formatted(
        "False. A ray with an origin of its own costs a pass over every triangle: %.0f times the tree's time on 1,000 triangles, and %.0f times on 100,000.",
        single[0], single[2]);
    crossover.conclusion = formatted(
        "Below the line, rasterising wins. On a million triangles it takes %.2f times the tree's time for 1024 × 1024 rays, and %.0f times for 64 × 64.",
        fine, coarse);
    APPEND(s->figures, secondary);
    APPEND(s->figures, crossover);
}
#else
void add_timed_figures(study *s) {
    (void)s;
}
#endif
