// Finding a mesh's inside: see inside.h.
#include "inside.h"

#include <math.h>
#include <stdlib.h>

void *rg_new_array(shells *s, size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    s->problem = array ? s->problem : NO_ROOM;
    return array;
}

void *rg_with_room(shells *s, void *items, size_t *room, size_t count, size_t size) {
    if (count <= *room) {
        return items;
    }
    void *larger = realloc(items, 2 * count * size);
    *room = larger ? 2 * count : *room;
    s->problem = larger ? s->problem : NO_ROOM;
    return larger;
}

rounded_plane rg_plane_of(const rg_mesh_arrays *arrays, uint32_t triangle) {
    wide3 a = widened(corner_of_triangle(arrays, triangle, 0));
    wide3 b = widened(corner_of_triangle(arrays, triangle, 1));
    wide3 c = widened(corner_of_triangle(arrays, triangle, 2));
    wide3 normal = wide_cross(moved(b, a, -1), moved(c, a, -1));
    wide3 sizes = {fabs(normal.x), fabs(normal.y), fabs(normal.z)};
    double largest = 0;
    for (const wide3 *v = (wide3[]){a, b, c}, *end = v + 3; v < end; v++) {
        double height = wide_dot(sizes, (wide3){fabs(v->x), fabs(v->y), fabs(v->z)});
        largest = height > largest ? height : largest;
    }
    return (rounded_plane){normal, 0x1p-22 * largest};
}

// The cycle of the triangles as they are given. Where it closes, it is worth testing.
static void take_given_windings(shells *s) {
    for (size_t i = 0; i < s->bodies.count; i++) {
        s->bodies.items[i].keeps_winding = s->bodies.items[i].patch_count > 1;
    }
    for (uint32_t i = 0; i < s->arrays->triangle_count; i++) {
        const linked_triangle *t = &s->triangles[i];
        if (t->original != NONE) {
            s->mesh->roles[i] = (triangle_role){t->net_copies, body_of(s, i)};
            s->bodies.items[body_of(s, i)].keeps_winding &= !t->is_unbalanced;
            s->bodies.items[body_of(s, i)].has_open_edge |= t->has_open_edge;
        }
    }
}

typedef struct volume {
    double sixfold, rounding; // What rounding the corners can have made of none is 3/4 of the second.
    wide3 apex;
    bool has_apex;
} volume;

// The coefficient of a body of one patch becomes 1 if that faces outward, -1 if inward, and 0 if it is flat.
static void orient_lone_patches(shells *s) {
    volume *volumes = rg_new_array(s, s->bodies.count, sizeof *volumes);
    for (uint32_t i = 0; volumes && i < s->arrays->triangle_count; i++) {
        if (is_original(s, i)) {
            volume *v = &volumes[body_of(s, i)];
            wide3 corner = widened(corner_of_triangle(s->arrays, i, 0));
            v->apex = v->has_apex ? v->apex : corner;
            v->has_apex = true;
            rounded_plane plane = rg_plane_of(s->arrays, i);
            v->sixfold += s->triangles[i].turn * wide_dot(plane.normal, moved(corner, v->apex, -1));
            v->rounding += plane.rounding;
        }
    }
    for (mesh_patch *p = s->patches.items; volumes && p < s->patches.items + s->patches.count; p++) {
        const volume *v = &volumes[p->body];
        if (s->bodies.items[p->body].patch_count == 1 && p->coefficient != 0) {
            p->coefficient = (v->sixfold > v->rounding) - (v->sixfold < -v->rounding);
        }
    }
    free(volumes);
}

static bool needs_cycle(const shells *s, uint32_t triangle) {
    return is_original(s, triangle) && !s->bodies.items[body_of(s, triangle)].keeps_winding;
}

static void take_cycle(shells *s) {
    rg_choose_cycle(s);
    for (uint32_t i = 0; i < s->arrays->triangle_count && !s->problem; i++) {
        const linked_triangle *t = &s->triangles[i];
        if (needs_cycle(s, i) && !t->is_two_sided && s->patches.items[t->patch].coefficient == 0) {
            s->problem = s->open_edges > 0 ? OPEN : ONE_SIDED;
        }
    }
    orient_lone_patches(s);
    for (uint32_t i = 0; i < s->arrays->triangle_count && !s->problem; i++) {
        if (needs_cycle(s, i)) {
            s->mesh->roles[i].coefficient =
                s->triangles[i].turn * s->patches.items[s->triangles[i].patch].coefficient;
        }
    }
}

static void face_as_lone_patch(shells *s) {
    int outward = s->patches.count > 0 ? s->patches.items[0].coefficient : 0;
    s->problem = outward != 0 ? nullptr : NO_VOLUME;
    for (size_t i = 0; i < s->arrays->triangle_count; i++) {
        s->mesh->roles[i].outward = (int8_t)(outward * s->triangles[i].turn);
    }
}

static void find_roles(shells *s) {
    rg_find_patches(s);
    s->mesh->roles = rg_new_array(s, s->arrays->triangle_count, sizeof *s->mesh->roles);
    if (s->problem) {
        return;
    }
    take_given_windings(s);
    if (s->patches.count > 1) {
        rg_cut_pieces(s);
        rg_trust_windings(s);
    }
    if (!s->problem) {
        take_cycle(s);
    }
    if (!s->problem) {
        (s->patches.count > 1 ? rg_find_sides : face_as_lone_patch)(s);
    }
}

// Whether role_of() gives the same without the roles. A triangle with two corners in one place is never hit.
static bool is_ordinary(const shells *s) {
    bool ordinary = s->patches.count == 1;
    for (size_t i = 0; i < s->arrays->triangle_count && ordinary; i++) {
        ordinary = s->triangles[i].original == NONE || s->mesh->roles[i].coefficient == 1;
    }
    return ordinary;
}

bool rg_find_inside(rg_shape *mesh) {
    if (mesh->kind != RG_MESH) {
        return false;
    }
    mesh_data *m = (mesh_data *)mesh->as.mesh;
    if (m->shown.has_inside) {
        return true;
    }
    size_t count = m->shown.arrays.triangle_count;
    // A step is about one test of a box or a triangle. Shells that meet as those of real models do take a few
    // hundred for each triangle.
    shells s = {m, &m->shown.arrays, .steps_left = (1 << 30) + (1 << 14) * (int64_t)count};
    rg_match_edges(&s);
    s.problem = s.has_rim ? OPEN : s.problem;
    if (!s.problem) {
        find_roles(&s);
    }
    if (s.problem || is_ordinary(&s)) {
        rg_release_roles(m);
    }
    m->shown.bytes += (m->roles ? count * sizeof *m->roles : 0) +
                      (m->weights ? s.bodies.count * sizeof *m->weights : 0) +
                      (m->boundary ? m->boundary->bytes : 0);
    m->shown.open_edges = s.problem ? s.open_edges : 0;
    m->shown.why_no_inside = s.problem;
    void *held[] = {s.triangles,    s.junctions.items, s.patches.items,
                    s.bodies.items, s.regions,         s.pieces.items};
    for (size_t i = 0; i < sizeof held / sizeof *held; i++) {
        free(held[i]);
    }
    return m->shown.has_inside = !s.problem;
}
