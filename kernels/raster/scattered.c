// Any rays from one origin: they are sorted into the cells of a full sweep, where each is still tested
// exactly.
#include "job.h"
#include "queries/store_answer.h"

#include <math.h>
#include <raygauge/raster.h>
#include <stdlib.h>

static rg_ray ray_at(const rg_rays *rays, rg_vec3 origin, size_t i) {
    return (rg_ray){origin,
                    {rays->dx[i], rays->dy[i], rays->dz[i]},
                    rays->tmin ? rays->tmin[i] : 0,
                    rays->tmax ? rays->tmax[i] : INFINITY};
}

// Others go to the ordinary query: those that are invalid or nearly so, and those that look behind their
// origin.
static bool can_be_drawn(const rg_ray *ray) {
    double length2 = wide_dot(widened(ray->direction), widened(ray->direction));
    return length2 > 0x1p-98 && length2 < 0x1p118 && ray->tmin >= 0 && !isnan(ray->tmax);
}

// Makes a full sweep that suits their number. Returns the longest direction.
static float sweep_for_rays(rg_view *view, const rg_rays *rays, rg_vec3 origin) {
    double longest2 = 0;
    for (size_t i = 0; i < rays->count; i++) {
        rg_ray ray = ray_at(rays, origin, i);
        double length2 = can_be_drawn(&ray) ? wide_dot(widened(ray.direction), widened(ray.direction)) : 0;
        longest2 = length2 > longest2 ? length2 : longest2;
    }
    // A few rays to a cell, if they fill a tenth of the sphere.
    uint32_t rows = (uint32_t)fmin(ceil(sqrt((double)rays->count / 2)), 2048);
    *view = (rg_view){origin, {1, 0, 0}, {0, 1, 0},       {0, 0, -1}, 2 * rows,
                      rows,   true,      (float)(2 * PI), (float)PI,  nullptr};
    return (float)sqrt(longest2);
}

static uint32_t cell_of(const chart *c, rg_vec3 d) {
    double x = (atan2f(d.x, -d.z) + PI) * c->x_scale;
    double y = (d.y / rg_norm(widened(d)) + 1) / 2 * c->view.height;
    uint32_t column = x > 0 ? (uint32_t)x : 0;
    uint32_t row = y > 0 ? (uint32_t)y : 0;
    return (row < c->view.height ? row : c->view.height - 1) * c->view.width +
           (column < c->view.width ? column : c->view.width - 1);
}

// By counting. Returns whether they all start at the origin itself.
static bool sort_into_cells(job *j, const rg_shape *shape, const rg_rays *rays, uint32_t *starts,
                            uint32_t *cells, uint32_t *order) {
    size_t cell_count = (size_t)j->chart.view.width * j->chart.view.height;
    size_t room = rays->count + SPARE;
    bool from_origin = true;
    for (size_t i = 0; i < rays->count; i++) {
        rg_ray ray = ray_at(rays, j->chart.view.eye, i);
        cells[i] = can_be_drawn(&ray) ? cell_of(&j->chart, ray.direction) : NO_ID;
        if (cells[i] == NO_ID) {
            rg_hit hit = rg_first_hit(shape, &ray);
            store_one_answer(&j->hits, i, &hit);
        } else {
            starts[cells[i]]++;
            from_origin &= ray.tmin == 0;
        }
    }
    for (size_t cell = 0; cell < cell_count; cell++) {
        starts[cell + 1] += starts[cell];
    }
    for (size_t i = rays->count; i-- > 0;) {
        if (cells[i] != NO_ID) {
            rg_ray ray = ray_at(rays, j->chart.view.eye, i);
            size_t at = --starts[cells[i]];
            const float numbers[] = {ray.direction.x, ray.direction.y, ray.direction.z, ray.tmin, ray.tmax};
            for (size_t k = 0; k < 5; k++) {
                j->x[k * room + at] = numbers[k];
            }
            order[at] = (uint32_t)i;
        }
    }
    j->y = j->x + room;
    j->z = j->y + room;
    j->tmin = j->z + room;
    j->tmax = j->tmin + room;
    j->cell_starts = starts;
    j->order = order;
    return from_origin;
}

const char *rg_raster_rays(const rg_shape *shape, rg_vec3 origin, const rg_rays *rays, const rg_hits *hits) {
    const char *problem;
    if (shape->kind == RG_NO_SHAPE) {
        problem = "the shape is invalid";
    } else if (rays->count >= NO_ID) {
        problem = "there may be at most 2^32 - 2 rays";
    } else {
        problem = rg_check_points(&origin, 1);
    }
    if (problem || rays->count == 0) {
        return problem;
    }
    rg_view view;
    job j = {.threads = rays->threads > 1 ? rays->threads : 1,
             .longest = sweep_for_rays(&view, rays, origin),
             .hits = *hits};
    rg_make_chart(&j.chart, &view, true);
    size_t cell_count = (size_t)view.width * view.height;
    uint32_t *starts = calloc(cell_count + 1 + 2 * rays->count, sizeof *starts);
    j.x = calloc(5 * (rays->count + SPARE), sizeof *j.x);
    bool done = starts && j.x &&
                rg_list_sources(&j, shape,
                                sort_into_cells(&j, shape, rays, starts, starts + cell_count + 1,
                                                starts + cell_count + 1 + rays->count)) &&
                rg_run_job(&j);
    rg_free_sources(&j);
    free(starts);
    free(j.x);
    return done ? nullptr : "out of memory";
}
