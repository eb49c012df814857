// A mesh kernel with a tree, over the triangle of flawed.c, which is its further source. It is right unless
// compiled with -DMESH_FLAW=NAME.
#include <math.h>
#include <raygauge/plugin.h>
#include <stdbool.h>
#include <stdlib.h>

enum mesh_flaw {
    NO_MESH_FLAW,
    VERTICES_IN_16_BITS,
    FACES_IN_16_BITS,
    FACES_IN_PAIRS,
    ROOT_IS_NO_LEAF,
    NAN_FOR_NO_AREA,
    SPLITS_FOR_EVER,
    SHORT_STACK_LEFT_FIRST,
    SHORT_STACK_RIGHT_FIRST,
    FLAT_BOXES_ARE_EMPTY,
    ANY_HIT_BY_BOXES
};

#ifndef MESH_FLAW
#define MESH_FLAW NO_MESH_FLAW
#endif

static bool has(enum mesh_flaw flaw) {
    return MESH_FLAW == flaw;
}

typedef struct face {
    float corners[3][3];
} face;

typedef struct node {
    float min[3], max[3];
    const face *leaf;
    struct node *children[2];
} node;

typedef struct tree {
    face *faces;
    node *nodes;
    size_t node_count;
} tree;

static double centre_of(const face *f, int axis) {
    return (double)f->corners[0][axis] + f->corners[1][axis] + f->corners[2][axis];
}

// At the middle of the faces' centres, along the axis on which they spread most. Returns how many lie below.
static size_t split(face *faces, size_t count) {
    int axis = 0;
    double middle = 0;
    double widest = -1;
    for (int k = 0; k < 3; k++) {
        double ends[] = {INFINITY, -INFINITY};
        for (size_t i = 0; i < count; i++) {
            ends[0] = fmin(ends[0], centre_of(&faces[i], k));
            ends[1] = fmax(ends[1], centre_of(&faces[i], k));
        }
        if (ends[1] - ends[0] > widest) {
            widest = ends[1] - ends[0];
            middle = ends[0] + widest / 2;
            axis = k;
        }
    }
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        if (centre_of(&faces[i], axis) < middle) {
            face held = faces[i];
            faces[i] = faces[below];
            faces[below++] = held;
        }
    }
    // Two faces may share a centre in any mesh, but only a builder that recurses for ever minds more.
    if (below == 0 && count > 4 && has(SPLITS_FOR_EVER)) {
        abort();
    }
    return below > 0 ? below : count / 2;
}

static node *grow(tree *m, face *faces, size_t count) {
    node *n = &m->nodes[m->node_count++];
    *n = (node){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, count == 1 ? faces : NULL};
    for (size_t i = 0; i < 9 * count; i++) {
        n->min[i % 3] = fminf(n->min[i % 3], faces[i / 9].corners[i / 3 % 3][i % 3]);
        n->max[i % 3] = fmaxf(n->max[i % 3], faces[i / 9].corners[i / 3 % 3][i % 3]);
    }
    if (count > 1) {
        size_t below = split(faces, count);
        n->children[0] = grow(m, faces, below);
        n->children[1] = grow(m, faces + below, count - below);
    }
    return n;
}

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    (void)vertex_count;
    size_t count = has(FACES_IN_16_BITS) ? (uint16_t)triangle_count : triangle_count;
    count -= has(FACES_IN_PAIRS) && count > 1 ? count % 2 : 0;
    tree *m = malloc(sizeof *m);
    *m = (tree){calloc(count, sizeof(face)), calloc(2 * count, sizeof(node)), 0};
    for (size_t i = 0; i < 9 * count; i++) {
        size_t vertex = has(VERTICES_IN_16_BITS) ? (uint16_t)corners[i / 3] : corners[i / 3];
        m->faces[i / 9].corners[i / 3 % 3][i % 3] = vertices[3 * vertex + i % 3];
    }
    grow(m, m->faces, count);
    return m;
}

void raygauge_mesh_free(void *mesh) {
    tree *m = mesh;
    free(m->faces);
    free(m->nodes);
    free(m);
}

// The box is grown by more than the triangle's rounding.
static bool meets(const node *n, const float origin[3], const float direction[3], double t_min,
                  double t_max) {
    double margin = 1e-30;
    for (int k = 0; k < 3; k++) {
        margin += 0x1p-22 * (fabs((double)n->min[k] - origin[k]) + fabs((double)n->max[k] - origin[k]));
    }
    for (int k = 0; k < 3; k++) {
        double ends[] = {(n->min[k] - margin - origin[k]) / direction[k],
                         (n->max[k] + margin - origin[k]) / direction[k]};
        t_min = fmax(t_min, fmin(ends[0], ends[1]));
        t_max = fmin(t_max, fmax(ends[0], ends[1]));
        t_max = has(FLAT_BOXES_ARE_EMPTY) && n->min[k] == n->max[k] ? -INFINITY : t_max;
    }
    return t_min <= t_max;
}

static bool are_equal(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

// With `by_boxes`, a face is hit if the whole ray meets it and the interval meets its box.
static float trace(const tree *m, RAYGAUGE_RAY, bool by_boxes) {
    const node *stack[256] = {m->nodes};
    size_t most = has(SHORT_STACK_LEFT_FIRST) || has(SHORT_STACK_RIGHT_FIRST) ? 64 : 255;
    size_t first = has(SHORT_STACK_RIGHT_FIRST);
    for (size_t depth = has(ROOT_IS_NO_LEAF) && m->nodes->leaf ? 0 : 1; depth > 0;) {
        const node *n = stack[--depth];
        if (!meets(n, origin, direction, t_min, t_max)) {
            continue;
        }
        if (!n->leaf && depth >= most) {
            abort();
        } else if (!n->leaf) {
            stack[depth++] = n->children[!first];
            stack[depth++] = n->children[first];
            continue;
        }
        const float (*c)[3] = n->leaf->corners;
        if (has(NAN_FOR_NO_AREA) &&
            (are_equal(c[0], c[1]) || are_equal(c[1], c[2]) || are_equal(c[2], c[0]))) {
            return NAN;
        }
        if (by_boxes && raygauge_triangle_hit(c[0], c[1], c[2], origin, direction, t_min, 3e38F) < 3e38F) {
            return -INFINITY;
        }
        t_max = raygauge_triangle_hit(c[0], c[1], c[2], origin, direction, t_min, t_max);
    }
    return t_max;
}

float raygauge_mesh_hit(void *mesh, RAYGAUGE_RAY) {
    return trace(mesh, origin, direction, t_min, t_max, false);
}

int raygauge_mesh_any_hit(void *mesh, RAYGAUGE_RAY) {
    return trace(mesh, origin, direction, t_min, t_max, has(ANY_HIT_BY_BOXES)) < t_max;
}
