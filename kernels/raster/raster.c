// The public calls: find each primitive's patch, list it in its bands, and draw the bands.
#include "job.h"
#include "queries/openmp.h"
#include "queries/store_answer.h"

#include <math.h>
#include <raygauge/raster.h>
#include <stdlib.h>
#include <string.h>

static const char NO_MEMORY[] = "out of memory";
enum { PIECE = 2048, MOST_SHARES = 16 };

static const raster_routines *routines(void) {
#ifdef __x86_64__
    static const raster_routines *const EACH[] = {&rg_raster_routines_baseline, &rg_raster_routines_avx2,
                                                  &rg_raster_routines_avx512};
    return EACH[rg_get_isa()];
#else
    return &rg_raster_routines_baseline;
#endif
}

static size_t at_most(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool cover_mesh(job *j, const source *s) {
    const rg_mesh_arrays *mesh = &s->mesh;
    spot *spots = malloc(mesh->vertex_count * sizeof *spots);
    if (!spots) {
        return false;
    }
    OPENMP(parallel num_threads(mesh->triangle_count > PIECE ? j->threads : 1)) {
        OPENMP(for)
        for (size_t at = 0; at < mesh->vertex_count; at += PIECE) {
            routines()->find_spots(&j->chart, mesh->vertices + at, at_most(mesh->vertex_count - at, PIECE),
                                   spots + at);
        }
        OPENMP(for)
        for (size_t at = 0; at < mesh->triangle_count; at += PIECE) {
            routines()->find_patches(&j->chart, spots, mesh->corners + 3 * at,
                                     at_most(mesh->triangle_count - at, PIECE),
                                     j->patches + s->first_id + at);
        }
    }
    free(spots);
    return true;
}

static patch patch_of_other(const job *j, const source *s) {
    if (s->ball) {
        return rg_patch_of_ball(&j->chart, (wide3){s->ball[0], s->ball[1], s->ball[2]}, s->ball[3]);
    }
    rg_vec3 lower;
    rg_vec3 upper;
    if (!rg_bounding_box(s->shape, &lower, &upper)) {
        return (patch){0, (uint16_t)j->chart.view.width, 0, (uint16_t)j->chart.view.height};
    }
    wide3 diagonal = rg_difference(upper, lower);
    return rg_patch_of_ball(&j->chart, moved(widened(lower), diagonal, 0.5), 0.501 * rg_norm(diagonal));
}

static size_t band_count(const job *j) {
    return (j->chart.view.height + BAND_ROWS - 1) / BAND_ROWS;
}

// Counts a share of the primitives into its bands, or with `lists`, puts them at those counts.
static void list_share(const job *j, size_t from, size_t to, size_t *places, listed *lists) {
    for (size_t id = from; id < to; id++) {
        patch p = j->patches[id];
        size_t band = p.first_y / BAND_ROWS;
        size_t end = p.first_x < p.end_x && p.first_y < p.end_y ? (p.end_y + BAND_ROWS - 1U) / BAND_ROWS : 0;
        for (; band < end; places[band++]++) {
            if (lists) {
                lists[places[band]] = (listed){(uint32_t)id, p};
            }
        }
    }
}

// Each band's list is in the order of the ids, so ties fall the same way on any number of threads.
static bool list_in_bands(job *j, size_t ids) {
    size_t bands = band_count(j);
    size_t shares = ids > PIECE ? at_most((size_t)j->threads, MOST_SHARES) : 1;
    size_t stride = bands + SPARE;
    size_t *places = calloc(shares * stride, sizeof *places);
    j->list_starts = calloc(bands + 1, sizeof *j->list_starts);
    for (int filling = 0; places && j->list_starts && filling < 2 && (!filling || j->lists); filling++) {
        OPENMP(parallel for num_threads((int)shares))
        for (size_t share = 0; share < shares; share++) {
            list_share(j, ids * share / shares, ids * (share + 1) / shares, places + share * stride,
                       j->lists);
        }
        for (size_t i = 0, total = 0; !filling && i < bands * shares; i++) {
            size_t *place = &places[i % shares * stride + i / shares];
            total += *place;
            *place = total - *place;
            j->list_starts[i / shares + 1] = total;
        }
        j->lists = filling ? j->lists : malloc((j->list_starts[bands] + 1) * sizeof *j->lists);
    }
    free(places);
    return j->lists != nullptr;
}

static bool sort_primitives(job *j) {
    size_t ids = 0;
    for (source *s = j->sources; s < j->sources + j->source_count; s++) {
        s->first_id = (uint32_t)ids;
        ids += s->mesh.triangle_count > 0 ? s->mesh.triangle_count : 1;
    }
    j->patches = ids < NO_ID ? malloc((ids + 1) * sizeof *j->patches) : nullptr;
    bool covered = j->patches != nullptr;
    for (const source *s = j->sources; s < j->sources + j->source_count && covered; s++) {
        covered = s->mesh.triangle_count == 0 || cover_mesh(j, s);
    }
    size_t others = covered ? j->source_count : 0;
    OPENMP(parallel for num_threads(others > PIECE ? j->threads : 1))
    for (size_t i = 0; i < others; i++) {
        if (j->sources[i].mesh.triangle_count == 0) {
            j->patches[j->sources[i].first_id] = patch_of_other(j, &j->sources[i]);
        }
    }
    return covered && list_in_bands(j, ids);
}

static void store_pixel(const job *j, size_t at, const rg_ray *ray, float depth, uint32_t id) {
    rg_hit hit =
        id == NO_ID ? (rg_hit){.status = RG_MISS, .t = INFINITY} : rg_describe_pixel(j, id, ray, depth);
    store_one_answer(&j->hits, at, &hit);
}

static void finish_grid_band(const job *j, size_t first_y, size_t rows, const float *depths,
                             const uint32_t *ids) {
    size_t width = j->chart.view.width;
    for (size_t y = first_y, at = 0; y < first_y + rows; y++, at += padded_width(j)) {
        for (size_t x = 0; x < width && ids; x++) {
            view_row row = j->rows[y];
            rg_ray ray = {j->chart.view.eye, {0}, j->tmin ? j->tmin[y * padded_width(j) + x] : 0, INFINITY};
            if (ids[at + x] != NO_ID) {
                ray.direction =
                    (rg_vec3){fmaf(row.scale, j->x[x], row.offset.x), fmaf(row.scale, j->y[x], row.offset.y),
                              fmaf(row.scale, j->z[x], row.offset.z)};
            }
            store_pixel(j, y * width + x, &ray, depths[at + x], ids[at + x]);
        }
        if (!ids && depths != j->hits.t + first_y * width) {
            memcpy(j->hits.t + y * width, depths + at, width * sizeof *depths);
        }
    }
}

static bool run_band(const job *j, size_t band) {
    const rg_hits *h = &j->hits;
    size_t width = j->chart.view.width;
    size_t first_y = band * BAND_ROWS;
    size_t rows = at_most(j->chart.view.height - first_y, BAND_ROWS);
    size_t first = j->cell_starts ? j->cell_starts[first_y * width] : 0;
    size_t count = j->cell_starts ? j->cell_starts[(first_y + rows) * width] - first : rows * padded_width(j);
    bool only_t = !j->cell_starts && h->t && !(h->status || h->entering || h->steps || wants_description(h));
    bool in_place = only_t && padded_width(j) == width;
    float *own = in_place ? nullptr : calloc(2 * (count + SPARE), sizeof *own);
    float *depths = in_place ? h->t + first_y * width : own;
    if (!depths) {
        return false;
    }
    uint32_t *ids = only_t ? nullptr : memset(own + count + SPARE, 0xff, count * sizeof *ids);
    if (j->tmax) {
        memcpy(depths, j->tmax + first, count * sizeof *depths);
    }
    for (size_t i = 0; i < count && !j->tmax; i += SPARE) {
        static const float FAR[SPARE] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY,
                                         INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY,
                                         INFINITY, INFINITY, INFINITY, INFINITY};
        memcpy(depths + i, FAR, sizeof FAR);
    }
    routines()->draw_band(j, band, depths, ids);
    for (size_t i = first; ids && j->cell_starts && i < first + count; i++) {
        store_pixel(j, j->order[i],
                    &(rg_ray){j->chart.view.eye, {j->x[i], j->y[i], j->z[i]}, j->tmin[i], j->tmax[i]},
                    depths[i - first], ids[i - first]);
    }
    if (!j->cell_starts) {
        finish_grid_band(j, first_y, rows, depths, ids);
    }
    free(own);
    return true;
}

bool rg_run_job(job *j) {
    bool done = sort_primitives(j);
    size_t bands = done ? band_count(j) : 0;
    OPENMP(parallel for num_threads(j->threads) schedule(dynamic) reduction(&& : done))
    for (size_t band = 0; band < bands; band++) {
        done = run_band(j, band) && done;
    }
    free(j->patches);
    free(j->lists);
    free(j->list_starts);
    return done;
}

// The directions of spare columns are those of the last.
static const char *raster_grid(const rg_shape *shape, const rg_mesh_arrays *mesh, const rg_view *view,
                               const float *tmin, int threads, const rg_hits *hits) {
    job j = {.threads = threads > 1 ? threads : 1,
             .hits = *hits,
             .longest = view->is_sweep ? 1 : 1 + tanf(view->across / 2) + tanf(view->down / 2)};
    rg_make_chart(&j.chart, view, false);
    size_t width = padded_width(&j);
    j.x = calloc(3 * width + (tmin ? width * view->height : 0), sizeof *j.x);
    j.rows = malloc(view->height * sizeof *j.rows);
    bool done = j.x && j.rows && rg_list_sources(&j, shape, !tmin);
    if (done) {
        j.y = j.x + width;
        j.z = j.y + width;
        j.tmin = tmin ? j.z + width : nullptr;
        OPENMP(parallel for num_threads(j.threads))
        for (size_t x = 0; x < width; x++) {
            rg_vec3 column = rg_view_column(view, (uint32_t)at_most(x, view->width - 1));
            j.x[x] = column.x;
            j.y[x] = column.y;
            j.z[x] = column.z;
        }
        OPENMP(parallel for num_threads(j.threads))
        for (uint32_t y = 0; y < view->height; y++) {
            j.rows[y] = rg_view_row(view, y);
            if (tmin) {
                memcpy(j.z + width * (y + 1), tmin + (size_t)y * view->width, view->width * sizeof *tmin);
            }
        }
        j.sources[0] = mesh ? (source){.mesh = *mesh} : j.sources[0];
        done = rg_run_job(&j);
    }
    rg_free_sources(&j);
    free(j.x);
    free(j.rows);
    return done ? nullptr : NO_MEMORY;
}

const char *rg_raster_view(const rg_shape *shape, const rg_view *view, const float *tmin, int threads,
                           const rg_hits *hits) {
    const char *problem = shape->kind == RG_NO_SHAPE ? "the shape is invalid" : rg_view_problem(view);
    for (size_t i = 0; tmin && !problem && i < (size_t)view->width * view->height; i++) {
        problem = tmin[i] >= 0 ? nullptr : "a tmin is negative or NaN";
    }
    return problem ? problem : raster_grid(shape, nullptr, view, tmin, threads, hits);
}

const char *rg_raster_arrays(const rg_mesh_arrays *mesh, const rg_view *view, int threads,
                             const rg_hits *hits) {
    const char *problem = rg_view_problem(view);
    problem = problem ? problem : rg_mesh_problem(mesh);
    return problem ? problem : raster_grid(&(rg_shape){0}, mesh, view, nullptr, threads, hits);
}
