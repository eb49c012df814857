// A whole-mesh kernel with no tree, after Woop, Benthin and Wald. Check it with
//
//     raygauge verify --kernel examples/mesh.c --rays 2000
//
// Each corner is sheared so that the ray runs along z, and rounded the same way for every triangle that has
// it. Products of those are exact in double, so neighbours agree on which side of their edge the ray passes.
// With
// --cflags '-O2 -DMARGIN=1e-6' it drops hits that lie at the very edge, and leaks.
#include <math.h>
#include <raygauge/plugin.h>
#include <stdlib.h>

#ifndef MARGIN
#define MARGIN 0
#endif

typedef struct arrays {
    const float *vertices;
    const uint32_t *corners;
    size_t triangle_count;
} arrays;

typedef struct shear {
    int x, y, z; // The direction is longest along z.
    double x_per_z, y_per_z, t_per_z;
} shear;

typedef struct sheared_corner {
    float x, y;
    double t;
} sheared_corner;

static shear shear_along(const float d[3]) {
    int z = fabsf(d[0]) > fabsf(d[1]) ? 0 : 1;
    z = fabsf(d[z]) > fabsf(d[2]) ? z : 2;
    int x = (z + 1) % 3;
    int y = (z + 2) % 3;
    return (shear){x, y, z, (double)d[x] / d[z], (double)d[y] / d[z], 1.0 / d[z]};
}

static inline sheared_corner sheared(const shear *s, const float origin[3], const float corner[3]) {
    double z = (double)corner[s->z] - origin[s->z];
    return (sheared_corner){(float)((double)corner[s->x] - origin[s->x] - z * s->x_per_z),
                            (float)((double)corner[s->y] - origin[s->y] - z * s->y_per_z), z * s->t_per_z};
}

static double side_of_edge(sheared_corner from, sheared_corner to) {
    return (double)from.x * to.y - (double)from.y * to.x;
}

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    (void)vertex_count;
    arrays *mesh = malloc(sizeof *mesh);
    *mesh = (arrays){vertices, corners, triangle_count};
    return mesh;
}

void raygauge_mesh_free(void *mesh) {
    free(mesh);
}

float raygauge_mesh_hit(void *mesh, const float origin[3], const float direction[3], float t_min,
                        float t_max) {
    const arrays *given = mesh;
    shear s = shear_along(direction);
    for (const uint32_t *index = given->corners; index < given->corners + 3 * given->triangle_count;
         index += 3) {
        sheared_corner a = sheared(&s, origin, given->vertices + 3 * (size_t)index[0]);
        sheared_corner b = sheared(&s, origin, given->vertices + 3 * (size_t)index[1]);
        sheared_corner c = sheared(&s, origin, given->vertices + 3 * (size_t)index[2]);
        double u = side_of_edge(b, c);
        double v = side_of_edge(c, a);
        double w = side_of_edge(a, b);
        double whole = u + v + w;
        double least = MARGIN * whole * whole;
        if (whole != 0 && u * whole >= least && v * whole >= least && w * whole >= least) {
            float t = (float)((u * a.t + v * b.t + w * c.t) / whole);
            t_max = t > t_min && t < t_max ? t : t_max;
        }
    }
    return t_max;
}
