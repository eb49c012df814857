// Random places on a mesh. Part of surface_points.h.
#ifndef SUITES_RAYS_MESH_POINTS_H
#define SUITES_RAYS_MESH_POINTS_H

#include <raygauge/raygauge.h>

// One triangle for each ray, from a random corner on, measured from the shape's centre.
typedef struct triangles {
    w3 a, b, c, normal;
} triangles;

// With more than one try, the most slender of so many.
static triangles random_triangles(const shape_info *s, rng *d, int tries) {
    const rg_mesh_arrays *mesh = &s->shape.as.mesh->arrays;
    triangles found = {0};
    wide least = spread(INFINITY);
    for (int try = 0; try < tries; try++) {
        wide chosen = uniforms(d, 0, 3 * (double)mesh->triangle_count);
        for (int lane = 0; lane < WIDTH; lane++) {
            size_t first = (size_t)chosen[lane];
            v3 corners[3];
            for (size_t k = 0; k < 3; k++) {
                corners[k] = v3_sub(v3_from(mesh->vertices[mesh->corners[first / 3 * 3 + (first + k) % 3]]),
                                    s->centre);
            }
            v3 p = v3_sub(corners[1], corners[0]);
            v3 q = v3_sub(corners[2], corners[0]);
            double plumpness =
                tries > 1 ? v3_length(v3_cross(p, q)) / (v3_dot(p, p) + v3_dot(q, q) + 1e-300) : 0;
            if (plumpness < least[lane]) {
                least[lane] = plumpness;
                set_lane(&found.a, lane, corners[0]);
                set_lane(&found.b, lane, corners[1]);
                set_lane(&found.c, lane, corners[2]);
            }
        }
    }
    found.normal = w3_unit(w3_cross(w3_sub(found.b, found.a), w3_sub(found.c, found.a)));
    return found;
}

// Half way from beneath each point to the far wall, or a little way if there is none.
static w3 deep_beneath(const shape_info *s, w3 point, w3 normal) {
    wide depth;
    for (int lane = 0; lane < WIDTH; lane++) {
        rg_ray inward = {v3_rounded(v3_add(s->centre, w3_lane(point, lane))),
                         v3_rounded(v3_scaled(w3_lane(normal, lane), -1)), (float)(s->size / 1024), INFINITY};
        float t = rg_first_t(&s->shape, &inward);
        depth[lane] = t < INFINITY ? t / 2 : s->size / 16;
    }
    return w3_along(point, normal, -depth);
}

// Its `inner` is only just beneath it: see with_inner.
static surface_point point_on_mesh(const shape_info *s, rng *d, bool on_edge) {
    triangles t = random_triangles(s, d, 1);
    w3 point = on_edge && one_in(d, 2) ? t.a : w3_between(t.a, t.b, uniforms(d, 0, 1));
    point = on_edge ? point : w3_between(t.c, point, wide_sqrt(uniforms(d, 0, 1)));
    return (surface_point){point, t.normal, point};
}

// A mesh's inner points cost a ray each, so they are found only where they are used.
static inline surface_point with_inner(const shape_info *s, surface_point at) {
    if (s->shape.kind == RG_MESH) {
        at.inner =
            w3_add(w3_from(s->centre), deep_beneath(s, w3_sub(at.point, w3_from(s->centre)), at.normal));
    }
    return at;
}

#endif
