// Random places on a shape's surface, in the world.
#ifndef SUITES_RAYS_SURFACE_POINTS_H
#define SUITES_RAYS_SURFACE_POINTS_H

#include "catalogue/catalogue.h"

static surface_point point_on_composition(const shape_info *s, rng *d, bool on_edge) {
    surface_point found = {0};
    wide_words chosen = random_words(d) & (SURFACE_SAMPLES / 2 - 1);
    for (int lane = 0; lane < WIDTH; lane++) {
        const surface_sample *at = &s->samples[chosen[lane] + (on_edge ? SURFACE_SAMPLES / 2 : 0)];
        set_lane(&found.point, lane, at->point);
        set_lane(&found.normal, lane, at->normal);
        set_lane(&found.inner, lane, at->inner);
    }
    return found;
}

#include "mesh_points.h"

SPACE_OP w3 direction_in_world(const shape_info *s, w3 local) {
    return w3_along(w3_along(w3_scaled(w3_from(s->axes[0]), local.x), w3_from(s->axes[1]), local.y),
                    w3_from(s->axes[2]), local.z);
}

SPACE_OP w3 point_in_world(const shape_info *s, w3 local) {
    return w3_add(w3_from(s->centre), direction_in_world(s, local));
}

SPACE_OP surface_point in_world(const shape_info *s, surface_point local) {
    return (surface_point){point_in_world(s, local.point), direction_in_world(s, local.normal),
                           point_in_world(s, local.inner)};
}

// On an edge, rim, seam or corner if that is asked for and the shape has one.
static surface_point random_surface_point(const shape_info *s, rng *d, bool on_edge) {
    surface_point local;
    if (s->shape.kind == RG_COMPOSITION) {
        local = point_on_composition(s, d, on_edge);
    } else if (s->shape.kind == RG_MESH) {
        local = point_on_mesh(s, d, on_edge);
    } else {
        entry_of(s->shape.kind)->draw_points(s, d, on_edge, &local);
    }
    return in_world(s, local);
}

#endif
