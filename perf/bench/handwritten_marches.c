#include "handwritten_marches.h"

#include "base/memory.h"
#include "catalogue/textbook/march_loop.h"

#include <stdlib.h>
#include <string.h>

typedef struct ball {
    rg_vec3 centre;
    float radius;
} ball;

typedef struct ball_box {
    rg_vec3 lower, upper;
} ball_box;

enum { MOST_BALLS = 4096, LEAF_BALLS = 4, FIRST_LEAF = MOST_BALLS / LEAF_BALLS };

// A complete binary tree over the balls, in the order of a heap, when there are MOST_BALLS of them.
static struct {
    uint64_t serial;
    ball balls[MOST_BALLS];
    int count;
    ball_box boxes[2 * FIRST_LEAF];
} scene;

static inline float ball_distance(const ball *b, rg_vec3 p) {
    return length(minus(p, b->centre)) - b->radius;
}

static inline float nearest_of(int from, int to, rg_vec3 p) {
    float nearest = INFINITY;
    for (int i = from; i < to; i++) {
        nearest = smaller(ball_distance(&scene.balls[i], p), nearest);
    }
    return nearest;
}

static inline float box_distance(ball_box box, rg_vec3 p) {
    return signed_box_distance(minus(box.lower, p), minus(p, box.upper));
}

static inline float csg_value(const rg_shape *shape, rg_vec3 p) {
    (void)shape;
    float solid = larger(box_distance((ball_box){{-1, -1, -1}, {1, 1, 1}}, p), length(p) - 1.35F);
    float to_an_axis =
        sqrtf(smaller(p.x * p.x + p.y * p.y, smaller(p.y * p.y + p.z * p.z, p.z * p.z + p.x * p.x)));
    return larger(solid, 0.5F - to_an_axis);
}

static inline float drilled_value(const rg_shape *shape, rg_vec3 p) {
    (void)shape;
    return larger(nearest_of(0, 50, p), -nearest_of(50, 60, p));
}

static inline float blend_value(const rg_shape *shape, rg_vec3 p) {
    (void)shape;
    float first = INFINITY;
    float second = INFINITY;
    for (int i = 0; i < 8; i++) {
        float distance = ball_distance(&scene.balls[i], p);
        second = smaller(larger(distance, first), second);
        first = smaller(distance, first);
    }
    float overlap = larger(0.25F - (second - first), 0);
    return first - overlap * overlap;
}

static inline float balls_value(const rg_shape *shape, rg_vec3 p) {
    (void)shape;
    struct {
        int node;
        float distance;
    } stack[32] = {{1, -INFINITY}};
    float nearest = INFINITY;
    for (int depth = 1; depth-- > 0;) {
        int node = stack[depth].node;
        if (stack[depth].distance >= nearest) {
            continue;
        }
        if (node >= FIRST_LEAF) {
            nearest =
                smaller(nearest_of((node - FIRST_LEAF) * LEAF_BALLS, (node - FIRST_LEAF + 1) * LEAF_BALLS, p),
                        nearest);
            continue;
        }
        int child = 2 * node;
        float distances[] = {box_distance(scene.boxes[child], p), box_distance(scene.boxes[child + 1], p)};
        int near = distances[1] < distances[0];
        stack[depth].node = child + !near;
        stack[depth++].distance = distances[!near];
        stack[depth].node = child + near;
        stack[depth++].distance = distances[near];
    }
    return nearest;
}

static inline float ramp(uint32_t key, float x, float y, float z) {
    uint32_t hash = (key ^ key >> 15) * 0x2c1b3c6dU;
    // A table of gradients spares the branches.
    static const rg_vec3 GRADIENTS[3][4] = {{{0, 1, 1}, {0, 1, -1}, {0, -1, 1}, {0, -1, -1}},
                                            {{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}},
                                            {{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}}};
    return dot(GRADIENTS[(hash >> 16) * 3 >> 16][hash >> 14 & 3], (rg_vec3){x, y, z});
}

static inline float perlin(rg_vec3 p) {
    static const uint32_t STEPS[] = {0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};
    float f[] = {p.x, p.y, p.z};
    uint32_t key = 0;
    for (int i = 0; i < 3; i++) {
        int cell = (int)f[i] - (f[i] < (float)(int)f[i]);
        key += (uint32_t)cell * STEPS[i];
        f[i] -= (float)cell;
    }
    float c[8];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) {
        c[i] = ramp(key + (i & 1) * STEPS[0] + (i >> 1 & 1) * STEPS[1] + (i >> 2) * STEPS[2],
                    f[0] - (float)(i & 1), f[1] - (float)(i >> 1 & 1), f[2] - (float)(i >> 2));
    }
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        float fade = f[axis] * f[axis] * f[axis] * (f[axis] * (f[axis] * 6 - 15) + 10);
        size_t pairs = 4U >> axis;
#pragma GCC unroll 4
        for (size_t i = 0; i < pairs; i++) {
            c[i] = c[2 * i] + fade * (c[2 * i + 1] - c[2 * i]);
        }
    }
    return c[0];
}

static inline bool is_in_noisy(const rg_ray *ray, float t) {
    rg_vec3 p = along(ray->origin, ray->direction, t);
    return length(p) - 0.9F + 0.06F * perlin(along((rg_vec3){0}, p, 2)) +
               0.03F * perlin(along((rg_vec3){0}, p, 4)) <
           0;
}

static float noisy_march(const rg_shape *shape, const rg_ray *ray, const rg_march_options *options) {
    stretch s = stretch_in_box(shape, ray, options);
    bool inside = s.from <= s.to && is_in_noisy(ray, s.from);
    for (uint32_t steps = 0; s.from < s.to && steps < options->max_steps; steps++) {
        float far = smaller(s.from + options->step * s.scale, s.to);
        if (is_in_noisy(ray, far) != inside) {
            while (far - s.from >= s.tolerance) {
                float middle = (s.from + far) / 2;
                *(is_in_noisy(ray, middle) == inside ? &s.from : &far) = middle;
            }
            return s.from;
        }
        s.from = far;
    }
    return s.from < s.to ? s.from : INFINITY;
}

static void list_balls(const rg_node *node) {
    if (node->operation == RG_LEAF && node->kind == RG_SPHERE && scene.count < MOST_BALLS) {
        scene.balls[scene.count++] = (ball){node->as.leaf.sphere.centre, node->as.leaf.sphere.radius};
    }
    for (size_t i = 0; i < node->part_count; i++) {
        list_balls(&node->parts[i]);
    }
}

static int by_coordinate(const void *a, const void *b, void *axis) {
    rg_vec3 apart = minus(((const ball *)a)->centre, ((const ball *)b)->centre);
    float along_axis = dot(apart, *(const rg_vec3 *)axis);
    return (along_axis > 0) - (along_axis < 0);
}

static void split(int node, int from, int to) {
    ball_box *box = &scene.boxes[node];
    *box = (ball_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (const ball *b = &scene.balls[from]; b < &scene.balls[to]; b++) {
        rg_vec3 c = b->centre;
        *box = (ball_box){{smaller(box->lower.x, c.x - b->radius), smaller(box->lower.y, c.y - b->radius),
                           smaller(box->lower.z, c.z - b->radius)},
                          {larger(box->upper.x, c.x + b->radius), larger(box->upper.y, c.y + b->radius),
                           larger(box->upper.z, c.z + b->radius)}};
    }
    if (node < FIRST_LEAF) {
        rg_vec3 size = minus(box->upper, box->lower);
        rg_vec3 axis;
        if (size.x > larger(size.y, size.z)) {
            axis = (rg_vec3){1, 0, 0};
        } else if (size.y > size.z) {
            axis = (rg_vec3){0, 1, 0};
        } else {
            axis = (rg_vec3){0, 0, 1};
        }
        qsort_r(&scene.balls[from], (size_t)(to - from), sizeof(ball), by_coordinate, &axis);
        split(2 * node, from, (from + to) / 2);
        split(2 * node + 1, (from + to) / 2, to);
    }
}

static void lay_out(const rg_composition *composition) {
    if (scene.serial != composition->serial) {
        scene.serial = composition->serial;
        scene.count = 0;
        list_balls(&composition->root);
        if (scene.count == MOST_BALLS) {
            split(1, 0, MOST_BALLS);
        }
    }
}

#define BY_HAND(name, expression)                                                                            \
    static void name##_by_hand(const call *c) {                                                              \
        lay_out(c->shape->as.composition);                                                                   \
        for (size_t i = 0; i < c->columns.count; i++) {                                                      \
            c->out.t[i] = expression;                                                                        \
        }                                                                                                    \
    }
BY_HAND(csg, march(csg_value, c->shape, &c->rays[i], c->march).t)
BY_HAND(drilled, march(drilled_value, c->shape, &c->rays[i], c->march).t)
BY_HAND(balls, march(balls_value, c->shape, &c->rays[i], c->march).t)
BY_HAND(blend, march(blend_value, c->shape, &c->rays[i], c->march).t)
BY_HAND(noisy, noisy_march(c->shape, &c->rays[i], c->march))

entry_point *march_by_hand(const char *example) {
    static const struct {
        const char *name;
        entry_point *march;
    } MARCHES[] = {{"csg", csg_by_hand},
                   {"drilled", drilled_by_hand},
                   {"balls", balls_by_hand},
                   {"blend", blend_by_hand},
                   {"noisy", noisy_by_hand}};
    for (size_t i = 0; i < COUNT_OF(MARCHES); i++) {
        if (strcmp(example, MARCHES[i].name) == 0) {
            return MARCHES[i].march;
        }
    }
    return nullptr;
}
