// graphene. Its ray normalises the direction and has no interval. Shapes are made once, as a caller would.
#include "in_interval.h"
#include "last_shape.h"

#include <graphene.h>
#include <raygauge/plugin.h>

const char raygauge_conventions[] = "no-tmin";

enum { SPHERE, PLANE, BOX, TRIANGLE };

#define POINT(p) (&GRAPHENE_POINT3D_INIT((p)[0], (p)[1], (p)[2]))

static inline const graphene_ray_t *ray_from(graphene_ray_t *ray, const float origin[3],
                                             const float direction[3]) {
    graphene_vec3_t along;
    return graphene_ray_init(ray, POINT(origin), graphene_vec3_init_from_float(&along, direction));
}

#define RETURN_INTERSECTION(intersect, shape)                                                                \
    (void)t_min;                                                                                             \
    graphene_ray_t ray;                                                                                      \
    float t = 0;                                                                                             \
    bool hit =                                                                                               \
        intersect(ray_from(&ray, origin, direction), shape, &t) != GRAPHENE_RAY_INTERSECTION_KIND_NONE;      \
    return if_ahead(hit, t, t_max)

float raygauge_sphere_hit(const float centre[3], float radius, RAYGAUGE_RAY) {
    static graphene_sphere_t sphere;
    shape_key key = ball_key(centre, radius);
    if (is_new_shape(SPHERE, &key)) {
        graphene_sphere_init(&sphere, POINT(centre), radius);
    }
    RETURN_INTERSECTION(graphene_ray_intersect_sphere, &sphere);
}

float raygauge_plane_hit(const float point[3], const float normal_of_plane[3], RAYGAUGE_RAY) {
    (void)t_min;
    static graphene_plane_t plane;
    shape_key key = pair_key(point, normal_of_plane, 0);
    if (is_new_shape(PLANE, &key)) {
        graphene_vec3_t normal;
        graphene_vec3_normalize(graphene_vec3_init_from_float(&normal, normal_of_plane), &normal);
        graphene_plane_init_from_point(&plane, &normal, POINT(point));
    }
    graphene_ray_t ray;
    return if_ahead(true, graphene_ray_get_distance_to_plane(ray_from(&ray, origin, direction), &plane),
                    t_max);
}

float raygauge_box_hit(const float min[3], const float max[3], RAYGAUGE_RAY) {
    static graphene_box_t box;
    shape_key key = pair_key(min, max, 0);
    if (is_new_shape(BOX, &key)) {
        graphene_box_init(&box, POINT(min), POINT(max));
    }
    RETURN_INTERSECTION(graphene_ray_intersect_box, &box);
}

float raygauge_triangle_hit(const float a[3], const float b[3], const float c[3], RAYGAUGE_RAY) {
    static graphene_triangle_t triangle;
    shape_key key = triangle_key(a, b, c);
    if (is_new_shape(TRIANGLE, &key)) {
        graphene_triangle_init_from_float(&triangle, a, b, c);
    }
    RETURN_INTERSECTION(graphene_ray_intersect_triangle, &triangle);
}
