// Matching a mesh's edges, and the patches and bodies that they make. Vertices in one place are one vertex,
// as files such as STL repeat them.
#include "inside.h"

#include <stdlib.h>
#include <string.h>

static size_t hash_of(rg_vec3 v) {
    // Adding zero turns -0 into 0.
    uint32_t w[3];
    memcpy(w, (float[]){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F}, sizeof w);
    return (((w[0] * 0x9e3779b97f4a7c15 ^ w[1]) * 0xbf58476d1ce4e5b9 ^ w[2]) * 0x94d049bb133111eb) >> 32;
}

// For each vertex, the first in the same place.
static uint32_t *weld(shells *s) {
    const rg_vec3 *vertices = s->arrays->vertices;
    size_t size = 2;
    while (size < 2 * s->arrays->vertex_count) {
        size *= 2;
    }
    uint32_t *table = rg_new_array(s, size, sizeof *table); // Open addressing: an index plus one, or 0.
    uint32_t *welded = rg_new_array(s, s->arrays->vertex_count, sizeof *welded);
    for (uint32_t i = 0; table && welded && i < s->arrays->vertex_count; i++) {
        rg_vec3 v = vertices[i];
        size_t at = hash_of(v) & (size - 1);
        for (; table[at]; at = (at + 1) & (size - 1)) {
            rg_vec3 held = vertices[table[at] - 1];
            if (held.x == v.x && held.y == v.y && held.z == v.z) {
                break;
            }
        }
        table[at] = table[at] ? table[at] : i + 1;
        welded[i] = table[at] - 1;
    }
    free(table);
    return welded;
}

// An edge, as it is listed under its lesser end.
typedef struct listed_edge {
    uint32_t greater_end, third_corner, number;
} listed_edge;

static int compare_edges(const void *first, const void *second) {
    const listed_edge *a = first;
    const listed_edge *b = second;
    uint64_t key_a = (uint64_t)a->greater_end << 32 | a->third_corner;
    uint64_t key_b = (uint64_t)b->greater_end << 32 | b->third_corner;
    if (key_a == key_b) {
        return (a->number > b->number) - (a->number < b->number);
    }
    return key_a > key_b ? 1 : -1;
}

static void sort_edges(listed_edge *edges, size_t count) {
    if (count > 32) {
        qsort(edges, count, sizeof *edges, compare_edges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        listed_edge edge = edges[i];
        size_t at = i;
        for (; at > 0 && compare_edges(&edges[at - 1], &edge) > 0; at--) {
            edges[at] = edges[at - 1];
        }
        edges[at] = edge;
    }
}

// Counts the edges into `starts`, or with `edges`, puts them just before those places.
static void list_edges(shells *s, const uint32_t *welded, uint32_t *starts, listed_edge *edges) {
    for (uint32_t triangle = 0; triangle < s->arrays->triangle_count; triangle++) {
        const uint32_t *given = &s->arrays->corners[3 * (size_t)triangle];
        uint32_t a = welded[given[0]];
        uint32_t b = welded[given[1]];
        uint32_t c = welded[given[2]];
        if (edges) {
            s->triangles[triangle] =
                (linked_triangle){NONE, .neighbours = {NONE, NONE, NONE},
                                  .rising_edges = (uint8_t)((a < b) | (b < c) << 1 | (c < a) << 2)};
        }
        const uint32_t corners[] = {a, b, c, a, b};
        for (uint32_t i = 0; i < 3 && a != b && b != c && c != a; i++) {
            uint32_t lesser = corners[i] < corners[i + 1] ? corners[i] : corners[i + 1];
            if (edges) {
                edges[--starts[lesser]] =
                    (listed_edge){corners[i] ^ corners[i + 1] ^ lesser, corners[i + 2], 3 * triangle + i};
            } else {
                starts[lesser]++;
            }
        }
    }
}

static int given_direction(const shells *s, uint32_t edge) {
    return s->triangles[edge / 3].rising_edges >> edge % 3 & 1 ? 1 : -1;
}

// Of edges with the same ends, in order: moves those of the originals to the front, and returns their count.
static size_t merge_copies(shells *s, listed_edge *edges, size_t count) {
    size_t originals = 0;
    for (size_t i = 0; i < count; i++) {
        listed_edge edge = edges[i];
        if (originals == 0 || edges[originals - 1].third_corner != edge.third_corner) {
            edges[originals++] = edge;
            s->triangles[edge.number / 3].net_copies = 0;
        }
        uint32_t first = edges[originals - 1].number;
        int agreement = given_direction(s, first) * given_direction(s, edge.number);
        s->triangles[edge.number / 3].original = first / 3;
        s->triangles[edge.number / 3].is_reversed = agreement < 0;
        s->triangles[first / 3].net_copies += agreement;
        s->triangles[first / 3].is_two_sided |= agreement < 0;
    }
    return originals;
}

static void join_edges(shells *s, listed_edge *edges, size_t count) {
    count = merge_copies(s, edges, count);
    size_t one_sided = 0;
    int64_t balance = 0;
    for (size_t i = 0; i < count; i++) {
        const linked_triangle *t = &s->triangles[edges[i].number / 3];
        one_sided += !t->is_two_sided;
        balance += (int64_t)t->net_copies * given_direction(s, edges[i].number);
    }
    s->open_edges += one_sided % 2;
    s->has_rim |= count == 1 && one_sided == 1;
    s->triangles[edges[0].number / 3].is_unbalanced |= balance != 0;
    s->triangles[edges[0].number / 3].has_open_edge |= one_sided % 2;
    if (count == 2) {
        s->triangles[edges[0].number / 3].neighbours[edges[0].number % 3] = edges[1].number;
        s->triangles[edges[1].number / 3].neighbours[edges[1].number % 3] = edges[0].number;
        return;
    }
    for (size_t i = 0; i <= count && !s->has_rim; i++) {
        APPEND(s, s->junctions, i < count ? edges[i].number : NONE);
    }
}

void rg_match_edges(shells *s) {
    size_t vertex_count = s->arrays->vertex_count;
    uint32_t *welded = weld(s);
    uint32_t *starts = rg_new_array(s, vertex_count + 1, sizeof *starts);
    listed_edge *edges = rg_new_array(s, 3 * s->arrays->triangle_count, sizeof *edges);
    s->triangles = rg_new_array(s, s->arrays->triangle_count, sizeof *s->triangles);
    if (!s->problem) {
        list_edges(s, welded, starts, nullptr);
        for (size_t i = 0; i < vertex_count; i++) {
            starts[i + 1] += starts[i];
        }
        list_edges(s, welded, starts, edges);
    }
    for (size_t i = 0; i < vertex_count && !s->problem; i++) {
        sort_edges(edges + starts[i], starts[i + 1] - starts[i]);
        for (size_t first = starts[i], end = first; first < starts[i + 1]; first = end) {
            while (end < starts[i + 1] && edges[end].greater_end == edges[first].greater_end) {
                end++;
            }
            join_edges(s, edges + first, end - first);
        }
    }
    free(welded);
    free(starts);
    free(edges);
}

size_t rg_flood(const shells *s, uint32_t first, uint32_t number, uint32_t *numbers, uint32_t *joined) {
    size_t count = 0;
    numbers[first] = number;
    joined[count++] = first;
    for (size_t done = 0; done < count; done++) {
        for (int i = 0; i < 3; i++) {
            uint32_t edge = s->triangles[joined[done]].neighbours[i];
            if (edge != NONE && numbers[edge / 3] == NONE) {
                numbers[edge / 3] = number;
                joined[count++] = edge / 3;
            }
        }
    }
    return count;
}

// Each triangle but the first must come after a neighbour. Two that agree run opposite ways along their edge.
static void add_patch(shells *s, const uint32_t *joined, size_t count) {
    mesh_patch patch = {.body = (uint32_t)s->patches.count};
    s->triangles[joined[0]].turn = 1;
    for (const uint32_t *at = joined; at < joined + count; at++) {
        s->triangles[*at].patch = (uint32_t)s->patches.count;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t edge = s->triangles[*at].neighbours[i];
            if (edge != NONE) {
                int8_t wanted = (int8_t)(-direction_of_edge(s, 3 * *at + i) * given_direction(s, edge));
                linked_triangle *neighbour = &s->triangles[edge / 3];
                patch.is_one_sided |= neighbour->turn == -wanted;
                neighbour->turn = wanted;
            }
        }
    }
    APPEND(s, s->patches, patch);
}

// While bodies are being joined, a patch's `body` is an earlier patch of the same body, or itself.
static uint32_t first_patch_of_body(mesh_patch *patches, uint32_t patch) {
    while (patches[patch].body != patch) {
        patch = patches[patch].body = patches[patches[patch].body].body;
    }
    return patch;
}

static void find_bodies(shells *s) {
    mesh_patch *patches = s->patches.items;
    const uint32_t *edges = s->junctions.items;
    for (size_t i = 1; i < s->junctions.count; i++) {
        if (edges[i - 1] != NONE && edges[i] != NONE) {
            uint32_t a = first_patch_of_body(patches, s->triangles[edges[i - 1] / 3].patch);
            uint32_t b = first_patch_of_body(patches, s->triangles[edges[i] / 3].patch);
            patches[a].body = patches[b].body = a < b ? a : b;
        }
    }
    for (uint32_t i = 0; i < s->patches.count; i++) {
        if (patches[i].body == i) {
            patches[i].body = (uint32_t)s->bodies.count;
            APPEND(s, s->bodies, (mesh_body){0});
        } else {
            patches[i].body = patches[patches[i].body].body;
        }
        if (s->problem) {
            return;
        }
        s->bodies.items[patches[i].body].patch_count++;
    }
}

void rg_find_patches(shells *s) {
    size_t count = s->arrays->triangle_count;
    uint32_t *numbers = rg_new_array(s, 2 * count, sizeof *numbers);
    if (numbers) {
        memset(numbers, 0xff, count * sizeof *numbers);
    }
    for (size_t slot = 0; slot < count && numbers && !s->problem; slot++) {
        uint32_t first = s->mesh->triangles[slot];
        if (numbers[first] == NONE && is_original(s, first)) {
            add_patch(s, numbers + count, rg_flood(s, first, 0, numbers, numbers + count));
        }
    }
    free(numbers);
    for (linked_triangle *t = s->triangles; t < s->triangles + count; t++) {
        if (t->original != NONE) {
            t->patch = s->triangles[t->original].patch;
            t->turn = (int8_t)(s->triangles[t->original].turn * (t->is_reversed ? -1 : 1));
        }
    }
    if (!s->problem) {
        find_bodies(s);
    }
}
