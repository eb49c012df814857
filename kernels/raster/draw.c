// Drawing one band of rows: each primitive is tried on the rays of its patch, a vector of neighbours at a
// time.
//
// A triangle is three planes through the eye and its own plane, which gives t = D / (normal . direction).
// That settles every ray that is clearly inside or outside. The few that pass within rounding of an edge go
// through the ordinary watertight test, so no ray is lost that it would stop.
#include "coverage.h"
#include "exact/shear.h"

// In radians. A ray this far inside an edge stays inside it when t is moved by its rounding.
#define CLEARLY 0x1p-20F

typedef struct canvas {
    const job *job;
    float *depths;
    uint32_t *ids; // Or null.
    size_t first_y, end_y;
    size_t first_ray; // Of scattered rays, the band's first.
} canvas;

// A vector of rays of one row, and where they lie on the canvas.
typedef struct strip {
    vec3 direction;
    real tmin;
    size_t at;
} strip;

typedef struct triangle_planes {
    vec3 edges[3], normal;
    real height; // D
} triangle_planes;

typedef struct primitive {
    enum { TRIANGLE, BALL, OTHER } form;
    uint32_t id;
    const source *source;
    triangle_planes planes;
    real margin;
} primitive;

INLINE void keep_nearer(const canvas *c, const strip *s, mask hit, real t, uint32_t id) {
    real before = load(c->depths + s->at);
    hit &= below(s->tmin, t) & below(t, before);
    store(c->depths + s->at, vselect(hit, t, before));
    if (c->ids) {
        store_words(c->ids + s->at,
                    vselect(hit, (real)((real_bits){0} + (int32_t)id), load_words(c->ids + s->at)));
    }
}

// A power of two that brings the numbers to about 1.
INLINE real per_size_of(vec3 a, vec3 b, vec3 c) {
    real size = vabs(a.x) + vabs(a.y) + vabs(a.z) + vabs(b.x) + vabs(b.y) + vabs(b.z) + vabs(c.x) +
                vabs(c.y) + vabs(c.z);
    return (real)((0x7f000000 - (real_bits)vmax(size, splat(0x1p-100F))) & 0x7f800000);
}

static __attribute__((noinline)) void test_closely(const canvas *c, const source *from, uint32_t id,
                                                   const strip *s, mask open) {
    vec3 v[3];
    for (size_t k = 0; k < 3; k++) {
        v[k] = minus(splat3(c->job->chart.view.eye),
                     splat3(from->mesh.vertices[from->mesh.corners[3 * (size_t)(id - from->first_id) + k]]));
    }
    real per_size = per_size_of(v[0], v[1], v[2]);
    shear along_ray = shear_along(s->direction, 1 / per_size[0]);
    for (size_t k = 0; k < 3; k++) {
        v[k] = sheared(&along_ray, turned_for(&along_ray, times(v[k], per_size)));
    }
    crossing found = cross_sheared(&along_ray, v[0], v[1], v[2]);
    keep_nearer(c, s, found.hit & open, found.t, id);
}

static __attribute__((noinline)) void ask_shape(const canvas *c, const primitive *p, const strip *s,
                                                mask live) {
    rg_vec3 eye = c->job->chart.view.eye;
    const real given[] = {
        splat(eye.x),   splat(eye.y),   splat(eye.z), s->direction.x,
        s->direction.y, s->direction.z, s->tmin,      vselect(live, load(c->depths + s->at), s->tmin)};
    const float (*rows)[LANES] = (const float (*)[LANES])given;
    alignas(64) float t[LANES];
    rg_first_t_batch(
        p->source->shape,
        &(rg_rays){LANES, rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7], 1}, t);
    // A march may hit at tmin itself.
    keep_nearer(c, &(strip){s->direction, splat(-INFINITY), s->at}, live, load(t), p->id);
}

INLINE void draw_on_strip(const canvas *c, const primitive *p, const strip *s, mask live) {
    if (p->form == TRIANGLE) {
        const triangle_planes *planes = &p->planes;
        real inward = vmin(dot(planes->edges[0], s->direction),
                           vmin(dot(planes->edges[1], s->direction), dot(planes->edges[2], s->direction)));
        mask inside = below(p->margin, inward);
        keep_nearer(c, s, inside & live, planes->height / dot(planes->normal, s->direction), p->id);
        mask open = live & at_most(vabs(inward), p->margin);
        if (__builtin_expect(any(open), 0)) {
            test_closely(c, p->source, p->id, &(strip){s->direction, s->tmin, s->at}, open);
        }
    } else if (p->form == BALL) {
        chord through =
            ball_chord(p->planes.normal, s->direction, 1.0F / dot(s->direction, s->direction), p->margin);
        span inside = stretched(chord_span(through), p->planes.height);
        keep_nearer(c, s, live, vselect(below(s->tmin, inside.enter), inside.enter, inside.leave), p->id);
    } else {
        ask_shape(c, p, s, live);
    }
}

INLINE void draw_on_grid(const canvas *c, const primitive *p, size_t first_x, size_t end_x, size_t first_y,
                         size_t end_y) {
    const job *j = c->job;
    size_t stride = padded_width(j);
    const float *tmin = j->tmin;
    const view_row *rows = j->rows;
    for (size_t x = first_x / LANES * LANES; x < end_x; x += LANES) {
        vec3 column = {load(j->x + x), load(j->y + x), load(j->z + x)};
        for (size_t y = first_y; y < end_y; y++) {
            strip s = {along(splat3(rows[y].offset), column, splat(rows[y].scale)),
                       tmin ? load(tmin + y * stride + x) : splat(0), (y - c->first_y) * stride + x};
            draw_on_strip(c, p, &s, sign_set(splat(-1)));
        }
    }
}

INLINE void draw_on_scattered(const canvas *c, const primitive *p, size_t first_x, size_t end_x,
                              size_t first_y, size_t end_y) {
    const job *j = c->job;
    for (size_t y = first_y; y < end_y; y++) {
        const uint32_t *starts = j->cell_starts + y * j->chart.view.width;
        for (size_t at = starts[first_x]; at < starts[end_x]; at += LANES) {
            strip s = {
                {load(j->x + at), load(j->y + at), load(j->z + at)}, load(j->tmin + at), at - c->first_ray};
            draw_on_strip(c, p, &s, below(lane_numbers(0), splat((float)(starts[end_x] - at))));
        }
    }
}

INLINE void draw(const canvas *c, const primitive *p, patch covered) {
    size_t width = c->job->chart.view.width;
    size_t first_y = covered.first_y > c->first_y ? covered.first_y : c->first_y;
    size_t end_y = covered.end_y < c->end_y ? covered.end_y : c->end_y;
    for (size_t first_x = covered.first_x, end_x = covered.end_x;; first_x = 0, end_x -= width) {
        if (c->job->cell_starts) {
            draw_on_scattered(c, p, first_x, end_x < width ? end_x : width, first_y, end_y);
        } else {
            draw_on_grid(c, p, first_x, end_x < width ? end_x : width, first_y, end_y);
        }
        if (end_x <= width) {
            return;
        }
    }
}

INLINE vec3 unit_cross(vec3 a, vec3 b, mask *sound) {
    vec3 n = exact_cross(a, b);
    real length2 = dot(n, n);
    *sound &= below(splat(0x1p-110F), length2);
    return times(n, 1.0F / vsqrt(length2));
}

// The edges' planes face inward. Where the eye is all but in the triangle's own plane, they are zero, which
// leaves every ray to the close test.
INLINE triangle_planes planes_of(vec3 eye, const vec3 corners[3]) {
    vec3 v[] = {minus(corners[0], eye), minus(corners[1], eye), minus(corners[2], eye)};
    real per_size = per_size_of(v[0], v[1], v[2]);
    mask sound = sign_set(splat(-1));
    triangle_planes p;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        v[k] = times(v[k], per_size);
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        p.edges[k] = unit_cross(v[k], v[(k + 1) % 3], &sound);
    }
    p.normal = unit_cross(minus(v[1], v[0]), minus(v[2], v[0]), &sound);
    // Which way it faces is sure once some corner is clear of the plane of the opposite edge.
    real across[] = {dot(p.edges[1], v[0]), dot(p.edges[2], v[1]), dot(p.edges[0], v[2])};
    real facing = across[0] + across[1] + across[2];
    real height = dot(p.normal, v[0]);
    sound &= below(splat(0x1p-19F), vabs(facing));
    // The plane's rounding goes with the farthest corner, so a triangle that comes much nearer needs a wider
    // margin.
    vec3 first = minus(v[1], v[0]);
    vec3 second = minus(v[2], v[0]);
    real spread = vsqrt(vmax(dot(first, first), dot(second, second)));
    real away = vsqrt(dot(v[0], v[0]));
    real trust = vmin(2.0F * vmax(vabs(height), away - spread) / (away + spread), splat(1));
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        p.edges[k] = vselect3(sound, times(p.edges[k], with_sign_of(trust, facing)), splat3((rg_vec3){0}));
    }
    p.height = height / per_size;
    return p;
}

// Takes as many of the listed triangles as are of one mesh and fill a vector. Returns how many.
INLINE size_t draw_triangles(const canvas *c, const source *from, const listed *list, size_t most) {
    alignas(64) float given[9][LANES] = {{0}};
    size_t count = 0;
    for (; count < LANES && count < most && list[count].id - from->first_id < from->mesh.triangle_count;
         count++) {
        const uint32_t *corners = from->mesh.corners + 3 * (size_t)(list[count].id - from->first_id);
#pragma GCC unroll 3
        for (size_t k = 0; k < 3; k++) {
            rg_vec3 v = from->mesh.vertices[corners[k]];
            given[3 * k][count] = v.x;
            given[3 * k + 1][count] = v.y;
            given[3 * k + 2][count] = v.z;
        }
    }
    vec3 corners[3];
    for (size_t k = 0; k < 3; k++) {
        corners[k] = (vec3){load(given[3 * k]), load(given[3 * k + 1]), load(given[3 * k + 2])};
    }
    triangle_planes all = planes_of(splat3(c->job->chart.view.eye), corners);
    for (int i = 0; i < (int)count; i++) {
        primitive p = {TRIANGLE,
                       list[i].id,
                       from,
                       {{from_lane(all.edges[0], i), from_lane(all.edges[1], i), from_lane(all.edges[2], i)},
                        from_lane(all.normal, i),
                        splat(all.height[i])},
                       splat(CLEARLY * c->job->longest)};
        draw(c, &p, list[i].patch);
    }
    return count;
}

// A ball's offset, unit and squared radius travel in the fields of a triangle's plane.
INLINE void draw_ball(const canvas *c, const source *from, const listed *one) {
    rg_vec3 eye = c->job->chart.view.eye;
    real per_unit =
        per_size_of(splat3((rg_vec3){from->ball[3], 0, 0}), splat3((rg_vec3){0}), splat3((rg_vec3){0}));
    real radius = from->ball[3] * per_unit;
    vec3 offset =
        times(minus(splat3(eye), splat3((rg_vec3){from->ball[0], from->ball[1], from->ball[2]})), per_unit);
    draw(c, &(primitive){BALL, one->id, from, {.normal = offset, .height = 1.0F / per_unit}, radius * radius},
         one->patch);
}

// The canvas is a copy: no store can then alias it.
static void draw_band(const job *j, size_t band, float *depths, uint32_t *ids) {
    size_t first_y = band * BAND_ROWS;
    size_t end_y = first_y + BAND_ROWS < j->chart.view.height ? first_y + BAND_ROWS : j->chart.view.height;
    canvas c = {j,       nullptr, nullptr,
                first_y, end_y,   j->cell_starts ? j->cell_starts[first_y * j->chart.view.width] : 0};
    c.depths = depths;
    c.ids = ids;
    for (const listed *at = j->lists + j->list_starts[band], *end = j->lists + j->list_starts[band + 1];
         at < end;) {
        const source *from = rg_source_of(j, at->id);
        if (from->mesh.triangle_count > 0) {
            at += draw_triangles(&c, from, at, (size_t)(end - at));
        } else if (from->ball) {
            draw_ball(&c, from, at++);
        } else {
            draw(&c, &(primitive){OTHER, at->id, .source = from}, at->patch);
            at++;
        }
    }
}

const raster_routines EXPORTED(raster, routines, VARIANT) = {find_spots, find_patches, draw_band};
