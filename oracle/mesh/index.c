#include "index.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

void *grown_to(void *array, size_t *room, size_t count, size_t size) {
    if (count > *room || !array) {
        *room = count + *room + 1;
        array = reallocarray(array, *room, size);
    }
    return must_have(array);
}

// Rays fall all over a large mesh, and small pages would cost a miss of their own each time.
static void *on_large_pages(size_t bytes) {
    const size_t page = bytes > 1 << 19 ? 2 << 20 : 64;
    bytes = (bytes + page - 1) / page * page;
    void *memory = must_have(aligned_alloc(page, bytes));
    madvise(memory, page > 64 ? bytes : 0, MADV_HUGEPAGE);
    return memory;
}

static float coordinate(rg_vec3 v, int axis) {
    if (axis == 0) {
        return v.x;
    }
    return axis == 1 ? v.y : v.z;
}

int compare_points(rg_vec3 a, rg_vec3 b) {
    int axis = 2;
    if (a.x != b.x) {
        axis = 0;
    } else if (a.y != b.y) {
        axis = 1;
    }
    return (coordinate(a, axis) > coordinate(b, axis)) - (coordinate(a, axis) < coordinate(b, axis));
}

static float centre_of(const facet *f, int axis) {
    return coordinate(f->corners[0], axis) + coordinate(f->corners[1], axis) +
           coordinate(f->corners[2], axis);
}

// Hoare's selection: no facet before the one at `rank` lies further along the axis than any after it.
static void select_rank(facet *facets, ptrdiff_t count, ptrdiff_t rank, int axis) {
    uint64_t random = 1;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005 + 1442695040888963407;
        float pivot = centre_of(&facets[low + (ptrdiff_t)(random >> 33) % (high - low + 1)], axis);
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            for (; centre_of(&facets[i], axis) < pivot; i++) {
            }
            for (; centre_of(&facets[j], axis) > pivot; j--) {
            }
            if (i <= j) {
                facet held = facets[i];
                facets[i++] = facets[j];
                facets[j--] = held;
            }
        }
        low = rank > j ? i : low;
        high = rank < i ? j : high;
    }
}

// Splits at powers of two, so that each run of FAN, of FAN squared and so on lies together in space.
static void arrange(facet *facets, size_t count) {
    if (count <= FAN) {
        return;
    }
    float spreads[3];
    for (int axis = 0; axis < 3; axis++) {
        float least = INFINITY;
        float most = -INFINITY;
        for (size_t i = 0; i < count; i += count / 256 | 1) {
            float centre = centre_of(&facets[i], axis);
            least = centre < least ? centre : least;
            most = centre > most ? centre : most;
        }
        spreads[axis] = most - least;
    }
    int axis = spreads[0] > spreads[1] ? 0 : 1;
    size_t first = (size_t)1 << (63 - __builtin_clzll(count - 1));
    select_rank(facets, (ptrdiff_t)count, (ptrdiff_t)first, spreads[axis] > spreads[2] ? axis : 2);
    arrange(facets, first);
    arrange(facets + first, count - first);
}

static void widen(boxes *level, size_t box, int axis, float lower, float upper) {
    boxes *group = &level[box / FAN];
    group->rows[axis][box % FAN] = fminf(group->rows[axis][box % FAN], lower);
    group->rows[3 + axis][box % FAN] = fmaxf(group->rows[3 + axis][box % FAN], upper);
}

static boxes *empty_level(size_t count) {
    size_t groups = count / FAN + 1;
    boxes *level = on_large_pages(groups * sizeof *level);
    for (size_t i = 0; i < groups * 6 * FAN; i++) {
        level[i / FAN / 6].rows[i / FAN % 6][i % FAN] = i / FAN % 6 < 3 ? FLT_MAX : -FLT_MAX;
    }
    return level;
}

static void make_levels(mesh_index *index) {
    index->levels[0] = empty_level(index->count);
    for (size_t i = 0; i < 9 * index->count; i++) {
        float x = coordinate(index->facets[i / 9].corners[i / 3 % 3], (int)(i % 3));
        widen(index->levels[0], i / 9, (int)(i % 3), x, x);
    }
    for (size_t count = index->count; count > FAN; count = (count + FAN - 1) / FAN) {
        const boxes *below = index->levels[index->top++];
        index->levels[index->top] = empty_level((count + FAN - 1) / FAN);
        for (size_t i = 0; i < 3 * count; i++) {
            const boxes *group = &below[i / 3 / FAN];
            widen(index->levels[index->top], i / 3 / FAN, (int)(i % 3), group->rows[i % 3][i / 3 % FAN],
                  group->rows[3 + i % 3][i / 3 % FAN]);
        }
    }
}

// An edge with its ends in order, and the corner across from it.
typedef struct edge {
    rg_vec3 lesser, greater, across;
    bool forward;
} edge;

static edge edge_at(const facet *facets, uint32_t number) {
    const rg_vec3 *c = facets[number / 3].corners;
    rg_vec3 from = c[number % 3];
    rg_vec3 to = c[(number + 1) % 3];
    bool forward = compare_points(from, to) < 0;
    return (edge){forward ? from : to, forward ? to : from, c[(number + 2) % 3], forward};
}

int compare_edges(const facet *facets, uint32_t a, uint32_t b, bool wholly) {
    edge first = edge_at(facets, a);
    edge second = edge_at(facets, b);
    int order = compare_points(first.lesser, second.lesser);
    order = order ? order : compare_points(first.greater, second.greater);
    order = order || !wholly ? order : compare_points(first.across, second.across);
    return order || !wholly ? order : first.forward - second.forward;
}

static int by_edge(const void *a, const void *b, void *facets) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    int order = compare_edges(facets, first, second, true);
    return order ? order : (first > second) - (first < second);
}

void link_edges(facet *facets, size_t count) {
    uint32_t *edges = zeroed(3 * count, sizeof *edges);
    for (uint32_t i = 0; i < 3 * count; i++) {
        edges[i] = facets[i / 3].around[i % 3] = i;
    }
    qsort_r(edges, 3 * count, sizeof *edges, by_edge, facets);
    size_t kept = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        facets[edges[i] / 3].repeated =
            kept > 0 && compare_edges(facets, edges[kept - 1], edges[i], true) == 0;
        if (!facets[edges[i] / 3].repeated) {
            edges[kept++] = edges[i];
        }
        facets[edges[i] / 3].original = edges[kept - 1] / 3;
    }
    for (size_t first = 0, end = 0; first < kept; first = end) {
        for (; end < kept && compare_edges(facets, edges[first], edges[end], false) == 0; end++) {
        }
        for (size_t i = first; i < end; i++) {
            facets[edges[i] / 3].around[edges[i] % 3] = edges[i + 1 < end ? i + 1 : first];
            facets[edges[i] / 3].open |= (uint8_t)((end - first) % 2 << edges[i] % 3);
        }
    }
    free(edges);
}

mesh_index *make_index(const rg_mesh_arrays *given) {
    mesh_index *index = zeroed(1, sizeof *index);
    rg_vec3 low = given->vertices[given->corners[0]];
    rg_vec3 high = low;
    *index = (mesh_index){.facets = on_large_pages(given->triangle_count * sizeof(facet))};
    for (size_t i = 0; i < given->triangle_count; i++) {
        facet f = {.face = given->faces ? given->faces[i] : (uint32_t)i};
        for (size_t k = 0; k < 3; k++) {
            rg_vec3 v = f.corners[k] = given->vertices[given->corners[3 * i + k]];
            low = (rg_vec3){fminf(low.x, v.x), fminf(low.y, v.y), fminf(low.z, v.z)};
            high = (rg_vec3){fmaxf(high.x, v.x), fmaxf(high.y, v.y), fmaxf(high.z, v.z)};
        }
        const rg_vec3 *c = f.corners;
        index->usual_edge +=
            (fabs((double)c[0].x - c[1].x) + fabs((double)c[0].y - c[1].y) + fabs((double)c[0].z - c[1].z)) /
            (double)given->triangle_count;
        if (compare_points(c[0], c[1]) && compare_points(c[1], c[2]) && compare_points(c[2], c[0])) {
            index->facets[index->count++] = f;
        }
    }
    index->lower = low;
    index->upper = high;
    arrange(index->facets, index->count);
    make_levels(index);
    return index;
}
