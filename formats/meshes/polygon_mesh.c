#include "polygon_mesh.h"

#include "base/hash.h"
#include "base/memory.h"
#include "polygons.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

void add_vertex(polygon_mesh *mesh, rg_vec3 vertex) {
    mesh->vertices = with_room(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    mesh->vertices[mesh->vertex_count++] = vertex;
}

void add_corner(polygon_mesh *mesh, int64_t index) {
    mesh->corners = with_room(mesh->corners, mesh->corner_count, sizeof *mesh->corners);
    mesh->corners[mesh->corner_count++] = index >= 0 && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
    mesh->pending_corners++;
}

void add_vertex_as_corner(polygon_mesh *mesh, rg_vec3 vertex) {
    add_corner(mesh, (int64_t)mesh->vertex_count);
    add_vertex(mesh, vertex);
}

bool check_triangle_count(const mesh_source *source, uint32_t line, double count) {
    return count <= RG_MAX_TRIANGLES ||
           FAIL_AT(source, line, "a mesh may have at most 100,000,000 triangles");
}

bool end_polygon(polygon_mesh *mesh, uint32_t line) {
    uint32_t count = mesh->pending_corners;
    mesh->pending_corners = 0;
    if (count < 3) {
        mesh->corner_count -= count;
        return count > 0 ||
               FAIL_AT(mesh->source, line, "face %" PRIu32 " has no corners; is the file cut short?",
                       mesh->next_face);
    }
    mesh->polygons = with_room(mesh->polygons, mesh->polygon_count, sizeof *mesh->polygons);
    mesh->polygons[mesh->polygon_count++] = (polygon){count, mesh->next_face++, line};
    mesh->triangle_count += count - 2;
    return check_triangle_count(mesh->source, line, (double)mesh->triangle_count);
}

size_t place_in_strip(size_t triangle, size_t corner) {
    bool swapped = triangle % 2 == 1 && corner < 2;
    return triangle + (swapped ? 1 - corner : corner);
}

static bool check_corner(const polygon_mesh *mesh, const polygon *p, uint32_t index) {
    if (index >= mesh->vertex_count) {
        return FAIL_AT(mesh->source, p->line,
                       "face %" PRIu32 " has a vertex index that is out of range: there are %zu vertices",
                       p->face, mesh->vertex_count);
    }
    rg_vec3 v = mesh->vertices[index];
    return (isfinite(v.x) && isfinite(v.y) && isfinite(v.z)) ||
           FAIL_AT(mesh->source, p->line,
                   "face %" PRIu32 " has a vertex that is NaN or infinite: (%g, %g, %g)", p->face, v.x, v.y,
                   v.z);
}

static bool check_corners(const polygon_mesh *mesh) {
    const uint32_t *corner = mesh->corners;
    for (const polygon *p = mesh->polygons; p < mesh->polygons + mesh->polygon_count; p++) {
        for (uint32_t i = 0; i < p->corner_count; i++) {
            if (!check_corner(mesh, p, *corner++)) {
                return false;
            }
        }
    }
    return true;
}

// Replaces the polygons' corners by the triangles', and returns the face of each triangle.
static uint32_t *split_polygons(polygon_mesh *mesh) {
    uint32_t *triangles = zeroed(3 * mesh->triangle_count, sizeof *triangles);
    uint32_t *faces = zeroed(mesh->triangle_count, sizeof *faces);
    uint32_t *corners = mesh->corners;
    size_t done = 0;
    for (const polygon *p = mesh->polygons; p < mesh->polygons + mesh->polygon_count; p++) {
        split_polygon(mesh->vertices, corners, p->corner_count, triangles + 3 * done);
        corners += p->corner_count;
        for (uint32_t i = 2; i < p->corner_count; i++) {
            faces[done++] = p->face;
        }
    }
    free(mesh->corners);
    mesh->corners = triangles;
    mesh->corner_count = 3 * mesh->triangle_count;
    return faces;
}

rg_vec3 without_negative_zeros(rg_vec3 vertex) {
    return (rg_vec3){vertex.x + 0.0F, vertex.y + 0.0F, vertex.z + 0.0F};
}

// Numbers the distinct vertices in the order of their first use, so that every format gives the same arrays.
static void join_vertices(polygon_mesh *mesh) {
    size_t slot_count = 2 * mesh->vertex_count + 1;
    uint32_t *slots = zeroed(slot_count, sizeof *slots); // One more than an index into `joined`, or 0.
    rg_vec3 *joined = zeroed(mesh->vertex_count, sizeof *joined);
    uint32_t joined_count = 0;
    for (uint32_t *corner = mesh->corners; corner < mesh->corners + mesh->corner_count; corner++) {
        rg_vec3 v = without_negative_zeros(mesh->vertices[*corner]);
        size_t at = hash_of_bytes(0, &v, sizeof v) % slot_count;
        while (slots[at] && !is_same_point(joined[slots[at] - 1], v)) {
            at = (at + 1) % slot_count;
        }
        if (!slots[at]) {
            joined[joined_count++] = v;
            slots[at] = joined_count;
        }
        *corner = slots[at] - 1;
    }
    free(slots);
    free(mesh->vertices);
    mesh->vertices = joined;
    mesh->vertex_count = joined_count;
}

// Programs end their last line. A short file may have been typed, and a closed mesh has lost nothing.
static bool seems_cut_short(const polygon_mesh *mesh, const rg_mesh *made) {
    enum { MOST_TYPED_BYTES = 4096 };
    return mesh->unended_line != NO_LINE && mesh->source->size > MOST_TYPED_BYTES && !made->has_inside;
}

bool shape_from_polygons(polygon_mesh *mesh, rg_shape *shape) {
    if (mesh->triangle_count == 0) {
        return FAIL_AT(mesh->source, NO_LINE, "it has no faces");
    }
    if (!check_corners(mesh)) {
        return false;
    }
    uint32_t *faces = split_polygons(mesh);
    if (!mesh->keeps_vertices) {
        join_vertices(mesh);
    }
    rg_mesh_arrays arrays = {mesh->vertices, mesh->vertex_count, mesh->corners, mesh->triangle_count, faces};
    *shape = rg_make_mesh(&arrays, (int)sysconf(_SC_NPROCESSORS_ONLN));
    free(faces);
    rg_find_inside(shape);
    if (shape->problem) {
        return FAIL_AT(mesh->source, NO_LINE, "%s", shape->problem);
    }
    if (seems_cut_short(mesh, shape->as.mesh)) {
        rg_free_shape(shape);
        return FAIL_AT(mesh->source, mesh->unended_line,
                       "the file seems cut short, in its last line; if it is whole, end that line");
    }
    return true;
}

void free_polygon_mesh(polygon_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->corners);
    free(mesh->polygons);
}
