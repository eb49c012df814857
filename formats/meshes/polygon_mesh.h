// Vertices and polygons as a file gives them, in any order, and the mesh that is made of them.
#ifndef FORMATS_MESHES_POLYGON_MESH_H
#define FORMATS_MESHES_POLYGON_MESH_H

#include "source.h"

#include <raygauge/mesh.h>

typedef struct polygon {
    uint32_t corner_count, face, line;
} polygon;

typedef struct polygon_mesh {
    const mesh_source *source;
    rg_vec3 *vertices;
    uint32_t *corners; // Of each polygon in turn.
    polygon *polygons;
    size_t vertex_count, corner_count, polygon_count, triangle_count;
    uint32_t pending_corners; // Those of the polygon that has not been ended.
    uint32_t next_face;       // The primitive that a hit on that polygon names.
    bool keeps_vertices;      // Otherwise equal vertices are joined, and unused ones dropped.
    uint32_t unended_line;    // The last line, if the file may have been cut inside it.
    rg_shape *instances;      // If set, a reader may put a whole scene there, and add no polygons.
} polygon_mesh;

void add_vertex(polygon_mesh *mesh, rg_vec3 vertex);

// The index counts from 0. It is checked when the shape is made, since its vertex may come later.
void add_corner(polygon_mesh *mesh, int64_t index);
void add_vertex_as_corner(polygon_mesh *mesh, rg_vec3 vertex);

// Leaves out points and lines, which have fewer than three corners.
bool end_polygon(polygon_mesh *mesh, uint32_t line);

bool check_triangle_count(const mesh_source *source, uint32_t line, double count);

// Where in a triangle strip a corner lies. Every other triangle is turned, so that all face one way.
size_t place_in_strip(size_t triangle, size_t corner);

// Spoils the polygons. The caller releases the shape with rg_free_shape.
bool shape_from_polygons(polygon_mesh *mesh, rg_shape *shape);

void free_polygon_mesh(polygon_mesh *mesh);

// The vertex with each -0 made +0, so that equal vertices have equal bytes.
rg_vec3 without_negative_zeros(rg_vec3 vertex);

#endif
