// One call's work: the rays laid out in rows, and the primitives sorted into the bands of rows that they
// cover.
#ifndef RG_RASTER_JOB_H
#define RG_RASTER_JOB_H

#include "prepare/prepare.h"
#include "view/view_table.h"

#include <raygauge/raygauge.h>

enum { BAND_ROWS = 16, SINE_STEPS = 8192, SPARE = 16 };

// Columns and rows from the first up to the end. A sweep's columns may run on past its width, to begin again
// at 0.
typedef struct patch {
    uint16_t first_x, end_x, first_y, end_y;
} patch;

// Where the view's rays point. For scattered rays, the view is a sweep whose cells hold any number of them.
typedef struct chart {
    rg_view view;
    float x_scale, y_scale; // Cells for a unit of tangent, or for a radian of azimuth.
    float slack;            // In cells: half of one where they hold scattered rays.
    uint16_t first_row[SINE_STEPS + 1],
        end_row[SINE_STEPS + 1]; // A sweep's rows by the sine of their elevation.
    bool rows_rise;
} chart;

// Triangles, a ball, or a shape for its ordinary query. Its primitives have the ids from `first_id` on.
typedef struct source {
    rg_mesh_arrays mesh;
    const struct triangle_role *roles; // The mesh's, or null if it is taken as it is wound.
    const float *ball;                 // The centre and the radius.
    rg_shape *shape;
    bool owns_shape;
    bool is_solid_part; // A mesh that is entered whichever way it faces, and is one primitive.
    uint32_t first_id, primitive;
} source;

typedef struct listed {
    uint32_t id;
    patch patch;
} listed;

typedef struct job {
    chart chart;
    source *sources;
    size_t source_count;
    patch *patches; // By id.
    listed *lists;
    size_t *list_starts; // For each band.
    int threads;
    // A grid's tables, or else the scattered rays in the order of their cells:
    float *x, *y, *z;
    view_row *rows;
    const uint32_t *cell_starts, *order;
    const float *tmin, *tmax; // Or null.
    float longest;            // No direction is longer.
    rg_hits hits;
} job;

void rg_make_chart(chart *c, const rg_view *view, bool holds_scattered_rays);
patch rg_patch_of_ball(const chart *c, wide3 centre, double radius);

// A vertex as the chart sees it. For a sweep, `x` is in cells and the rest is its direction; for a pinhole
// `x` and `y` are in cells, and `forward` holds a bit for each side of the view that it is beyond.
typedef struct spot {
    float x, y, forward, right;
} spot;

// Compiled for each instruction set.
typedef struct raster_routines {
    void (*find_spots)(const chart *, const rg_vec3 *points, size_t count, spot *spots);
    void (*find_patches)(const chart *, const spot *spots, const uint32_t *corners, size_t count,
                         patch *patches);
    // The buffers have room for the band's rays, and SPARE more in each row.
    void (*draw_band)(const job *, size_t band, float *depths, uint32_t *ids);
} raster_routines;

extern const raster_routines rg_raster_routines_baseline, rg_raster_routines_avx2, rg_raster_routines_avx512;

#define NO_ID UINT32_MAX

const source *rg_source_of(const job *j, uint32_t id);

// Lists the shape's parts. Returns false if memory runs out. The list must be freed either way.
bool rg_list_sources(job *j, const rg_shape *shape, bool starts_at_eye);
void rg_free_sources(job *j);

// For a job with its chart, its sources and its rays. Returns false if memory runs out.
bool rg_run_job(job *j);

// The rest of the answer for a ray that met this primitive at t.
rg_hit rg_describe_pixel(const job *j, uint32_t id, const rg_ray *ray, float t);

static inline size_t padded_width(const job *j) {
    return ((size_t)j->chart.view.width + SPARE - 1) / SPARE * SPARE;
}

#endif
