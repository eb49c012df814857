// Right kernels that take a matrix or give a hit's place on its face, and flaws that a macro plants in them.
#include <math.h>
#include <raygauge/plugin.h>
#include <stdlib.h>

const char raygauge_conventions[] = "double no-degenerate";

typedef struct vector {
    double x, y, z;
} vector;

typedef struct line {
    vector origin, direction;
} line;

typedef struct crossing {
    double t, u, v;
    vector normal;
    uint32_t triangle;
} crossing;

static vector from(const float *v, size_t stride) {
    return (vector){v[0], v[stride], v[2 * stride]};
}

static vector along(vector p, vector d, double t) {
    return (vector){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static vector inverse_row(const float matrix[12], size_t i) {
    vector cofactors = cross(from(matrix + (i + 1) % 3, 4), from(matrix + (i + 2) % 3, 4));
    return along((vector){0}, cofactors, 1 / dot(cofactors, from(matrix + i, 4)));
}

static vector into_frame(const float matrix[12], vector v) {
    return (vector){dot(inverse_row(matrix, 0), v), dot(inverse_row(matrix, 1), v),
                    dot(inverse_row(matrix, 2), v)};
}

static line own_line(const float matrix[12], const float origin[3], const float direction[3]) {
    line own = {into_frame(matrix, along(from(origin, 1), from(matrix + 3, 4), -1)),
                into_frame(matrix, from(direction, 1))};
#ifdef T_IN_OWN_FRAME
    own.direction = along((vector){0}, own.direction, 1 / sqrt(dot(own.direction, own.direction)));
#endif
    return own;
}

static float t_or_miss(crossing found, float t_max) {
    return (float)found.t < t_max ? (float)found.t : t_max;
}

static float in_world(const float matrix[12], line own, crossing found, float t_max, float normal[3],
                      int *entering) {
    const double parts[] = {found.normal.x, found.normal.y, found.normal.z};
    vector n = {0};
    for (size_t i = 0; i < 3; i++) {
#ifdef NORMAL_BY_MATRIX
        n = along(n, from(matrix + i, 4), parts[i]);
#else
        n = along(n, inverse_row(matrix, i), parts[i]);
#endif
    }
    n = along((vector){0}, n, 1 / sqrt(dot(n, n)));
    normal[0] = (float)n.x;
    normal[1] = (float)n.y;
    normal[2] = (float)n.z;
    *entering = dot(found.normal, own.direction) < 0;
    return t_or_miss(found, t_max);
}

float raygauge_transformed_sphere_full_hit(const float matrix[12], const float centre[3], float radius,
                                           RAYGAUGE_RAY, float normal[3], int *entering) {
    line own = own_line(matrix, origin, direction);
    vector offset = along(own.origin, from(centre, 1), -1);
    double speed2 = dot(own.direction, own.direction);
    double middle = -dot(offset, own.direction) / speed2;
    vector closest = along(offset, own.direction, middle);
    double half = sqrt(((double)radius * radius - dot(closest, closest)) / speed2);
    half = (float)(middle - half) > t_min ? -half : half;
    crossing found = {(float)(middle + half) > t_min ? middle + half : INFINITY,
                      .normal = along(closest, own.direction, half)};
    return in_world(matrix, own, found, t_max, normal, entering);
}

// Two triangles that share an edge get opposite volumes for it, so no ray slips between them.
static crossing cross_triangle(vector a, vector b, vector c, line l, float t_min) {
    vector to[] = {along(a, l.origin, -1), along(b, l.origin, -1), along(c, l.origin, -1)};
    double speed2 = dot(l.direction, l.direction);
    double depths[3];
    for (int i = 0; i < 3; i++) {
        depths[i] = dot(to[i], l.direction) / speed2;
        to[i] = along(to[i], l.direction, -depths[i]);
    }
    vector w = {dot(cross(to[1], to[2]), l.direction), dot(cross(to[2], to[0]), l.direction),
                dot(cross(to[0], to[1]), l.direction)};
    w = along((vector){0}, w, 1 / (w.x + w.y + w.z));
    double t = dot(w, (vector){depths[0], depths[1], depths[2]});
    vector normal = cross(along(b, a, -1), along(c, a, -1));
    bool is_hit = w.x >= 0 && w.y >= 0 && w.z >= 0 && (float)t > t_min && dot(normal, normal) > 0;
    return (crossing){is_hit ? t : INFINITY, w.y, w.z, normal};
}

static float with_place(crossing found, float t_max, float uv[2]) {
#ifdef SWAPPED_UV
    found = (crossing){found.t, found.v, found.u};
#endif
    uv[0] = (float)found.u;
    uv[1] = (float)found.v;
    return t_or_miss(found, t_max);
}

float raygauge_triangle_face_hit(const float a[3], const float b[3], const float c[3], RAYGAUGE_RAY,
                                 float uv[2]) {
    return with_place(cross_triangle(from(a, 1), from(b, 1), from(c, 1),
                                     (line){from(origin, 1), from(direction, 1)}, t_min),
                      t_max, uv);
}

typedef struct triangles {
    const float *vertices;
    const uint32_t *corners;
    size_t count;
} triangles;

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    (void)vertex_count;
    triangles *mesh = malloc(sizeof *mesh);
    if (mesh) {
        *mesh = (triangles){vertices, corners, triangle_count};
    }
    return mesh;
}

void raygauge_mesh_free(void *mesh) {
    free(mesh);
}

static crossing cross_mesh(const triangles *mesh, line l, float t_min) {
    crossing nearest = {INFINITY};
    for (uint32_t i = 0; i < mesh->count; i++) {
        const uint32_t *corners = mesh->corners + (size_t)3 * i;
        crossing found = cross_triangle(from(mesh->vertices + (size_t)3 * corners[0], 1),
                                        from(mesh->vertices + (size_t)3 * corners[1], 1),
                                        from(mesh->vertices + (size_t)3 * corners[2], 1), l, t_min);
        found.triangle = i;
        nearest = found.t < nearest.t ? found : nearest;
#ifdef FARTHER_FACE
        nearest.triangle = found.t < INFINITY ? i : nearest.triangle;
#endif
    }
    return nearest;
}

float raygauge_mesh_face_hit(void *mesh, RAYGAUGE_RAY, uint32_t *triangle, float uv[2]) {
    crossing found = cross_mesh(mesh, (line){from(origin, 1), from(direction, 1)}, t_min);
    *triangle = found.triangle;
    return with_place(found, t_max, uv);
}

float raygauge_transformed_mesh_full_hit(const float matrix[12], void *mesh, RAYGAUGE_RAY, float normal[3],
                                         int *entering) {
    line own = own_line(matrix, origin, direction);
    return in_world(matrix, own, cross_mesh(mesh, own, t_min), t_max, normal, entering);
}
