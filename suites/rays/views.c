#include "views.h"

#include "base/hash.h"
#include "base/memory.h"

#include <raygauge/raygauge.h>

enum { LIDAR_ROWS = 128, LIDAR_COLUMNS = 4096, TRIES = 64 };

// From 15 degrees up to 25 down, closest together at the horizon.
static const float *lidar_elevations(void) {
    static float rows[LIDAR_ROWS];
#pragma omp critical(elevations)
    for (int i = rows[LIDAR_ROWS - 1] == 0 ? 0 : LIDAR_ROWS; i < LIDAR_ROWS; i++) {
        double x = (56.0 - i) / 71;
        rows[i] = (float)(x * (0.35 + 0.65 * x * x) * 25 * M_PI / 180);
    }
    return rows;
}

// Of some points in the box, the one that is best walled in: most rays from it leave a solid, and none does
// so soon.
static v3 somewhere_inside(const shape_info *s, rng *d) {
    v3 best = s->centre;
    double best_score = -1;
    for (int try = 0; try < TRIES; try++) {
        v3 point = v3_add(s->centre, v3_each_times(in_cube(d), v3_scaled(s->half, 0.8)));
        double walls = 0;
        double room = s->size;
        for (int i = 0; i < 6; i++) {
            rg_ray ray =
                rg_make_ray(v3_rounded(point), v3_rounded(v3_scaled(v3_axis(i / 2), i % 2 ? -1 : 1)));
            rg_hit hit = rg_first_hit(&s->shape, &ray);
            walls += hit.status == RG_HIT && (s->shape.kind == RG_COMPOSITION ? hit.entering : !hit.entering);
            room = fmin(room, hit.t);
        }
        best = walls + room / s->size > best_score ? point : best;
        best_score = fmax(best_score, walls + room / s->size);
    }
    return best;
}

static rg_view unaimed_view(family f) {
    switch (f) {
    case FAMILY_CAMERA:
        return (rg_view){.width = 1024, 1024, false, 0.7F, 0.7F};
    case FAMILY_CAMERA_INSIDE:
        return (rg_view){.width = 1024, 1024, false, 1.6F, 1.6F};
    case FAMILY_LIDAR:
        return (rg_view){.width = LIDAR_COLUMNS, LIDAR_ROWS, true, (float)(2 * M_PI), 0, lidar_elevations()};
    default:
        return (rg_view){.width = 2048, 512, true, (float)(2 * M_PI), (float)M_PI};
    }
}

rg_view view_of(family f, const shape_info *s, uint64_t seed, uint64_t number) {
    rng d = make_rng(seed, UINT64_MAX - 4, number * (FAMILY_LIDAR + 1) + f);
    rg_view view = unaimed_view(f);
    v3 side = number == 0 ? v3_unit((v3){0.55, 0.4, 1}) : on_sphere(&d);
    v3 up = number == 0 ? v3_axis(1) : on_sphere(&d);
    bool outside = f == FAMILY_CAMERA || f == FAMILY_PANORAMA;
    v3 eye = outside ? v3_along(s->centre, side, v3_length(s->half) * (f == FAMILY_CAMERA ? 2.7 : 1.1))
                     : somewhere_inside(s, &d);
    rg_aim_view(&view, v3_rounded(eye), v3_rounded(v3_along(eye, side, -s->size)), v3_rounded(up));
    return view;
}

rg_view view_holding(const ray_source *source, const shape_info *s, uint64_t index, size_t *pixel) {
    static thread_local struct {
        rg_view view;
        uint64_t key;
    } last;
    size_t rays = source->family == FAMILY_LIDAR ? LIDAR_ROWS * LIDAR_COLUMNS : VIEW_RAYS;
    *pixel =
        index / RAYS_PER_SHAPE * 10125 % (rays / RAYS_PER_SHAPE) * RAYS_PER_SHAPE + index % RAYS_PER_SHAPE;
    uint64_t key =
        mixed_in(mixed_in(source->seed, index / rays), (uint64_t)source->family << 8 | s->shape.kind);
    const double box[] = {s->size, s->centre.x, s->centre.y, s->centre.z};
    for (size_t i = 0; i < COUNT_OF(box); i++) {
        uint64_t bits = 0;
        memcpy(&bits, &box[i], sizeof bits);
        key = mixed_in(key, bits);
    }
    if (last.key != key) {
        last.key = key;
        last.view = view_of(source->family, s, source->seed, index / rays);
    }
    return last.view;
}
