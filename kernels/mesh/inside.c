// Whether a mesh is closed. Vertices in one place are one vertex, as files such as STL repeat them.
#include "data.h"

#include <stdlib.h>
#include <string.h>

typedef struct key {
    uint32_t words[3];
} key;

// Open addressing over the indices of some keys. It is never more than half full.
typedef struct key_set {
    uint32_t *slots; // An index plus one, or 0.
    size_t mask;
} key_set;

static key_set new_set(size_t count) {
    size_t size = 2;
    while (size < 2 * count) {
        size *= 2;
    }
    return (key_set){calloc(size, sizeof(uint32_t)), size - 1};
}

// The index of the first key that equals this one.
static uint32_t first_like(key_set *set, const key *keys, uint32_t index) {
    const uint32_t *w = keys[index].words;
    uint64_t hash = ((w[0] * 0x9e3779b97f4a7c15 ^ w[1]) * 0xbf58476d1ce4e5b9 ^ w[2]) * 0x94d049bb133111eb;
    size_t at = (hash >> 32) & set->mask;
    while (set->slots[at] && memcmp(&keys[set->slots[at] - 1], w, sizeof(key)) != 0) {
        at = (at + 1) & set->mask;
    }
    set->slots[at] = set->slots[at] ? set->slots[at] : index + 1;
    return set->slots[at] - 1;
}

// Gives each triangle its welded corners, beginning with the least. Returns false if memory runs out.
static bool weld(const rg_mesh_arrays *arrays, key *triangles) {
    key *places = calloc(arrays->vertex_count, sizeof *places);
    uint32_t *welded = calloc(arrays->vertex_count, sizeof *welded);
    key_set set = new_set(arrays->vertex_count);
    bool room = places && welded && set.slots;
    for (uint32_t i = 0; room && i < arrays->vertex_count; i++) {
        // Adding zero turns -0 into 0.
        rg_vec3 v = arrays->vertices[i];
        memcpy(&places[i], (float[]){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F}, sizeof(key));
        welded[i] = first_like(&set, places, i);
    }
    for (size_t i = 0; room && i < arrays->triangle_count; i++) {
        const uint32_t *given = &arrays->corners[3 * i];
        uint32_t a = welded[given[0]];
        uint32_t b = welded[given[1]];
        uint32_t c = welded[given[2]];
        triangles[i] = a <= b && a <= c ? (key){{a, b, c}} : b <= c ? (key){{b, c, a}} : (key){{c, a, b}};
    }
    free(places);
    free(welded);
    free(set.slots);
    return room;
}

static int by_number(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Of one vertex's edges, by their far ends: those that are listed an odd number of times.
static size_t count_odd(uint32_t *ends, size_t count) {
    if (count > 32) {
        qsort(ends, count, sizeof *ends, by_number);
    }
    size_t odd = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_odd = true;
        for (size_t earlier = i; earlier-- > 0 && (count <= 32 || ends[earlier] == ends[i]);) {
            is_odd ^= ends[earlier] == ends[i];
        }
        odd = is_odd ? odd + 1 : odd - 1;
    }
    return odd;
}

// Each edge is listed under its lesser end. Returns SIZE_MAX if memory runs out.
static size_t count_open_edges(const key *triangles, size_t count, size_t vertex_count) {
    uint32_t *starts = calloc(vertex_count + 1, sizeof *starts);
    uint32_t *ends = calloc(3 * count, sizeof *ends);
    size_t open = starts && ends ? 0 : SIZE_MAX;
    for (int filling = 0; filling < 2 && open == 0; filling++) {
        for (size_t i = 0; i < 3 * count; i++) {
            uint32_t a = triangles[i / 3].words[i % 3];
            uint32_t b = triangles[i / 3].words[(i + 1) % 3];
            if (a != b && filling) {
                ends[--starts[a < b ? a : b]] = a < b ? b : a;
            } else if (a != b) {
                starts[a < b ? a : b]++;
            }
        }
        for (size_t i = 0; i < vertex_count && !filling; i++) {
            starts[i + 1] += starts[i];
        }
    }
    for (size_t i = 0; i < vertex_count && open != SIZE_MAX; i++) {
        open += count_odd(ends + starts[i], starts[i + 1] - starts[i]);
    }
    free(starts);
    free(ends);
    return open;
}

// A repeated triangle becomes a point, which has no edges.
static bool drop_repeats(mesh_data *m, key *triangles) {
    size_t count = m->shown.arrays.triangle_count;
    key_set set = new_set(count);
    bool *repeated = calloc(count, sizeof *repeated);
    bool room = set.slots && repeated;
    for (uint32_t i = 0; room && i < count; i++) {
        repeated[i] = first_like(&set, triangles, i) != i;
        triangles[i] = repeated[i] ? (key){{0}} : triangles[i];
    }
    for (size_t slot = 0; room && slot < count; slot++) {
        m->triangles[slot] |= repeated[m->triangles[slot] & ~REPEATED] ? REPEATED : 0;
    }
    free(set.slots);
    free(repeated);
    return room;
}

bool rg_find_inside(rg_shape *mesh) {
    if (mesh->kind != RG_MESH) {
        return false;
    }
    mesh_data *m = (mesh_data *)mesh->as.mesh;
    const rg_mesh_arrays *arrays = &m->shown.arrays;
    key *triangles = calloc(arrays->triangle_count, sizeof *triangles);
    bool room = triangles && weld(arrays, triangles) && drop_repeats(m, triangles);
    m->shown.open_edges =
        room ? count_open_edges(triangles, arrays->triangle_count, arrays->vertex_count) : SIZE_MAX;
    free(triangles);
    return m->shown.has_inside = m->shown.open_edges == 0;
}
