// What a hit says of the triangle that it is on.
#include "data.h"
#include "prepare/prepare.h"

#include <math.h>

rg_vec3 rg_normal_of_triangle(const rg_mesh_arrays *arrays, uint32_t triangle) {
    return rg_triangle_normal((rg_vec3[]){corner_of_triangle(arrays, triangle, 0),
                                          corner_of_triangle(arrays, triangle, 1),
                                          corner_of_triangle(arrays, triangle, 2)});
}

typedef struct edge_point {
    double share, distance2;
} edge_point;

static edge_point nearest_on_edge(wide3 offset, wide3 edge) {
    double length2 = wide_dot(edge, edge);
    double share = length2 > 0 ? fmin(fmax(wide_dot(offset, edge) / length2, 0), 1) : 0;
    wide3 apart = moved(offset, edge, -share);
    return (edge_point){share, wide_dot(apart, apart)};
}

// Of the triangle's point that is nearest to `point`. That and the two edges are measured from its corner a.
static void set_barycentrics(rg_hit *hit, wide3 point, wide3 to_b, wide3 to_c) {
    wide3 normal = wide_cross(to_b, to_c);
    double area2 = wide_dot(normal, normal);
    double u = wide_dot(wide_cross(point, to_c), normal);
    double v = wide_dot(wide_cross(to_b, point), normal);
    if (area2 > 0 && u >= 0 && v >= 0 && u + v <= area2) {
        hit->u = (float)(u / area2);
        hit->v = (float)(v / area2);
        return;
    }
    edge_point ab = nearest_on_edge(point, to_b);
    edge_point ac = nearest_on_edge(point, to_c);
    edge_point bc = nearest_on_edge(moved(point, to_b, -1), moved(to_c, to_b, -1));
    if (bc.distance2 < fmin(ab.distance2, ac.distance2)) {
        hit->v = (float)bc.share;
        hit->u = 1 - hit->v;
    } else {
        hit->u = ab.distance2 <= ac.distance2 ? (float)ab.share : 0;
        hit->v = ab.distance2 <= ac.distance2 ? 0 : (float)ac.share;
    }
}

void rg_describe_triangle(const rg_mesh_arrays *arrays, uint32_t triangle, const rg_ray *ray, rg_hit *hit) {
    hit->primitive = hit->face = arrays->faces ? arrays->faces[triangle] : triangle;
    hit->normal = rg_normal_of_triangle(arrays, triangle);
    if (ray) {
        rg_vec3 a = corner_of_triangle(arrays, triangle, 0);
        set_barycentrics(hit, moved(rg_difference(ray->origin, a), widened(ray->direction), hit->t),
                         rg_difference(corner_of_triangle(arrays, triangle, 1), a),
                         rg_difference(corner_of_triangle(arrays, triangle, 2), a));
    }
}
