// Views, the raster method, and pictures.
#include "support.h"

#include "base/memory.h"
#include "suites/rays/views.h"

#include <stdlib.h>

#ifdef RG_HAS_RASTER
#include <raygauge/raster.h>

// Every pixel must pass the oracle, by the grid and as scattered rays. Returns how many hit.
static size_t expect_view_to_pass(const rg_shape *shape, const rg_view *view, const float *tmin) {
    size_t count = (size_t)view->width * view->height;
    rg_ray *rays = zeroed(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        rays[i] = rg_view_ray(view, (uint32_t)(i % view->width), (uint32_t)(i / view->width));
        rays[i].tmin = tmin ? tmin[i] : 0;
    }
    rg_rays columns = columns_of(rays, count);
    rg_hits hits = new_hits(count);
    rules how = {.march = with_method(rg_default_march_options(), METHOD_EXACT), .open_interval = true};
    size_t found = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        if (i % count == 0) {
            cr_assert_null(i == 0 ? rg_raster_view(shape, view, tmin, 2, &hits)
                                  : rg_raster_rays(shape, view->eye, &columns, &hits));
        }
        verdict v;
        judge(test_oracle(), &how, shape, 1, &rays[i % count],
              &(answer){hit_at_index(&hits, i % count), HAS_RG_HIT, .marches_parts = true}, &v);
        cr_assert(v.fault == FAULT_NONE && !v.undecided, "ray %zu of %zu %s", i, count, fault_words(v.fault));
        found += i < count && hits.status[i] == RG_HIT;
    }
    free(rays);
    free((void *)columns.ox);
    free(hits.t);
    return found;
}

// Large triangles about the eye cross the seam, surround the poles and pass behind it.
Test(raster, random_views_of_large_triangles_and_balls) {
    static const float RISING[] = {-1.5707963F, -1.2F, -0.1F, -0.09F, 0, 0.7F, 1.5F};
    size_t found = 0;
    for (uint64_t i = 0; i < 240; i++) {
        rng d = make_rng(21, 0, i);
        rg_set_isa((rg_isa)(i / 3 % RG_ISA_COUNT));
        double size = one_in(&d, 4) ? any_magnitude(&d, 1e-10, 1e10) : 1;
        rg_vec3 corners[3];
        v3 middle = in_cube(&d);
        for (int k = 0; k < 3; k++) {
            corners[k] =
                v3_rounded(v3_scaled(v3_along(middle, in_cube(&d), any_magnitude(&d, 0.2, 20)), size));
        }
        rg_shape shape = i % 5 == 0 ? rg_make_sphere(corners[0], (float)(size * uniform(&d, 0.2, 2)))
                                    : rg_make_triangle(corners[0], corners[1], corners[2]);
        rg_view view;
        if (i % 3 == 0) {
            view = (rg_view){.width = 37, 19, false, (float)uniform(&d, 0.2, 3.1), 2};
        } else if (i % 3 == 1) {
            view = (rg_view){.width = 45, 22, true, (float)(2 * M_PI), (float)M_PI};
        } else {
            view = (rg_view){.width = 70, COUNT_OF(RISING), true, (float)uniform(&d, 1, 6.28), 0, RISING};
        }
        rg_aim_view(&view, one_in(&d, 16) ? corners[1] : at(0, 0, 0), v3_rounded(on_sphere(&d)),
                    v3_rounded(on_sphere(&d)));
        found += expect_view_to_pass(&shape, &view, nullptr);
    }
    cr_expect(found > 10000);
}

// Pixels fall exactly on the cube's edges, corners and diagonals.
Test(raster, no_crack_where_pixels_meet_edges) {
    const rg_vec3 vertices[] = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {0, 0, -1}};
    rg_mesh_arrays arrays = {vertices, 5, (uint32_t[]){0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}, 4, nullptr};
    rg_view view = {.width = 33, 33, false, 1.5F, 1.5F};
    rg_aim_view(&view, at(0, 0, 0), at(0, 0, -1), at(0, 1, 0));
    float t[33 * 33];
    cr_assert_null(rg_raster_arrays(&arrays, &view, 1, &(rg_hits){.t = t}));
    for (size_t i = 0; i < COUNT_OF(t); i++) {
        cr_assert(fabsf(t[i] - 1) <= 16 * U);
    }
    view.width = 0;
    expect_in(rg_raster_arrays(&arrays, &view, 1, &(rg_hits){.t = t}), "from 1 to");
}

Test(raster, a_union_from_outside_and_from_inside_a_part) {
    rg_shape shape = scene(
        "{'shape': 'union', 'parts': [{'shape': 'sphere', 'centre': [0, 0, 0], 'radius': 1}, {'shape': 'triangle', 'a': [-2, -2, 1.5], 'b': [0, -2, 1.5], 'c': [0, 2, 1.5]},"
        "{'shape': 'sphere', 'centre': [1, 0, 0], 'radius': 1}, {'shape': 'torus', 'centre': [0, 1, 0], 'major': 1.5, 'minor': 0.25}, {'shape': 'plane', 'point': [0, -1.5, 0], 'normal': [0, 1, 0]}]}");
    rg_view view = {.width = 40, 20, true, (float)(2 * M_PI), (float)M_PI};
    for (int inside = 0; inside < 2; inside++) {
        rg_aim_view(&view, inside ? at(-0.5, 0, 0) : at(0.5, 0.5, 3), at(0, 0, -9), at(0, 1, 0));
        cr_expect(expect_view_to_pass(&shape, &view, nullptr) > 300);
    }
    rg_free_shape(&shape);
}

Test(raster, a_mirrored_view_follows_the_reflected_rays) {
    rg_shape mesh = standard_shape(RG_MESH);
    rg_view view = {.width = 32, 32, false, 0.5F, 0.5F};
    rg_aim_view(&view, at(0, 2, 4), at(0, -2, 0), at(0, 1, 0));
    rg_view image = rg_mirror_view(&view, at(0, -1, 0), at(0, 2, 0));
    float tmin[32 * 32];
    float t[32 * 32];
    for (uint32_t i = 0; i < COUNT_OF(t); i++) {
        tmin[i] = -3 / rg_view_ray(&view, i % 32, i / 32).direction.y;
    }
    cr_expect(expect_view_to_pass(&mesh, &image, tmin) > 100);
    rg_raster_view(&mesh, &image, tmin, 1, &(rg_hits){.t = t});
    for (uint32_t i = 0; i < COUNT_OF(t); i++) {
        v3 d = v3_from(rg_view_ray(&view, i % 32, i / 32).direction);
        rg_ray bounced = rg_make_ray(v3_rounded(v3_along(v3_from(view.eye), d, tmin[i])), at(d.x, -d.y, d.z));
        float want = tmin[i] + rg_first_t(&mesh, &bounced);
        cr_assert(t[i] == want || fabsf(t[i] - want) < 1e-3F);
    }
}
#endif

TestSuite(pictures, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(pictures, every_kind_is_drawn_and_reaches_the_report) {
    step("mkdir r");
    for (const char *const *shown = (const char *[]){"shaded", "depth", "steps", "error", nullptr}; *shown;
         shown++) {
        const outcome *run = step(
            "raygauge render example:csg --method march --mirror --show %s --size 40x30 --out r/csg-%s.png",
            *shown, *shown);
        expect_in(run->out, strcmp(*shown, "error") == 0 ? "; 0 faults" : "1200 rays");
    }
    cr_expect_str_eq(step("cksum r/*.png | cut -d' ' -f1 | sort -u | wc -l")->out, "4\n");
    step("raygauge report r --out site");
    cr_expect_str_eq(step("grep -c '<img' site/index.html")->out, "4\n");
    cr_expect_eq(shell("raygauge render example:csg --size 20000x10 --out big.png")->status, 2);
}

Test(pictures, an_error_picture_fails_where_the_kernel_does) {
    const outcome *run = shell(
        "raygauge render $SOURCE/examples/sphere.json --kernel textbook --eye 0,0,2000 --fov 0.1 --size 32 --show error --out e.png");
    cr_expect_eq(run->status, 1, "%s%s", run->out, run->err);
    cr_expect_eq(shell("test -s e.png")->status, 0);
}
