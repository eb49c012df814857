// Making and releasing meshes.
#include "bvh/boxes.h"
#include "data.h"
#include "prepare/prepare.h"
#include "queries/openmp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of the vertices that triangles use.
static rg_box box_of(const rg_mesh_arrays *arrays) {
    rg_vec3 low = arrays->vertices[arrays->corners[0]];
    rg_vec3 high = low;
    for (size_t i = 0; i < 3 * arrays->triangle_count; i++) {
        rg_vec3 v = arrays->vertices[arrays->corners[i]];
        low = (rg_vec3){least(low.x, v.x), least(low.y, v.y), least(low.z, v.z)};
        high = (rg_vec3){most(high.x, v.x), most(high.y, v.y), most(high.z, v.z)};
    }
    return (rg_box){{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

static const char *check_arrays(const rg_mesh_arrays *arrays, rg_box *box) {
    if (arrays->triangle_count == 0 || arrays->triangle_count > RG_MAX_TRIANGLES || !arrays->vertices ||
        !arrays->corners) {
        return "a mesh has from 1 to 100,000,000 triangles";
    }
    bool in_range = true;
    for (size_t i = 0; i < 3 * arrays->triangle_count; i++) {
        in_range &= arrays->corners[i] < arrays->vertex_count;
    }
    bool finite = true;
    for (const rg_vec3 *v = arrays->vertices; v < arrays->vertices + arrays->vertex_count; v++) {
        finite &= v->x * v->x + v->y * v->y + v->z * v->z <= RG_MAX_LENGTH * RG_MAX_LENGTH;
    }
    if (!in_range || !finite) {
        return in_range ? "a vertex is NaN, infinite, or not within 2^60 of (0, 0, 0)"
                        : "a triangle's vertex index is out of range";
    }
    *box = box_of(arrays);
    double size = rg_box_diagonal(*box);
    return size >= 0x1p-60 * rg_norm((wide3){box->lower[0], box->lower[1], box->lower[2]})
               ? rg_check_size(size)
               : "the mesh is too small for its distance from (0, 0, 0)";
}

const char *rg_mesh_problem(const rg_mesh_arrays *arrays) {
    rg_box unused;
    return check_arrays(arrays, &unused);
}

static void *copy_of(const void *from, size_t bytes, size_t *held) {
    void *copy = from ? rg_allocate_for_tracing(bytes) : nullptr;
    *held += copy ? bytes : 0;
    return copy ? memcpy(copy, from, bytes) : nullptr;
}

static rg_bvh_entry entry_for(const rg_mesh_arrays *arrays, uint32_t triangle, float k) {
    rg_box box = box_of_triangle(arrays, triangle);
    return (rg_bvh_entry){{box.lower[0] * k, box.lower[1] * k, box.lower[2] * k},
                          triangle,
                          {box.upper[0] * k, box.upper[1] * k, box.upper[2] * k},
                          0};
}

static void fill_leaf(mesh_data *m, const rg_bvh_entry *entries, uint32_t leaf) {
    size_t first = leaf_first(leaf);
    size_t count = leaf_count(leaf);
    for (size_t i = 0; i < count; i++) {
        m->triangles[first + i] = entries[first + i].id;
        for (size_t corner = 0; corner < 3; corner++) {
            rg_vec3 v = corner_of_triangle(&m->shown.arrays, entries[first + i].id, corner);
            float *rows = m->coordinates + 9 * first + 3 * corner * count + i;
            rows[0] = v.x * m->prepared.per_unit;
            rows[count] = v.y * m->prepared.per_unit;
            rows[2 * count] = v.z * m->prepared.per_unit;
        }
    }
}

static bool build(mesh_data *m, int threads) {
    const rg_mesh_arrays *arrays = &m->shown.arrays;
    uint32_t count = (uint32_t)arrays->triangle_count;
    rg_bvh_entry *entries = rg_allocate_for_tracing(count * sizeof *entries);
    // A whole vector is loaded from the last row.
    m->coordinates = rg_allocate_for_tracing((9 * (size_t)count + BVH_WIDTH) * sizeof(float));
    m->triangles = rg_allocate_for_tracing(count * sizeof *m->triangles);
    bool built = entries && m->coordinates && m->triangles;
    if (built) {
        memset(m->coordinates + 9 * (size_t)count, 0, BVH_WIDTH * sizeof(float));
        OPENMP(parallel for num_threads(threads))
        for (uint32_t i = 0; i < count; i++) {
            entries[i] = entry_for(arrays, i, m->prepared.per_unit);
        }
        built = rg_build_bvh(&m->tree, entries, count, threads);
    }
    size_t slots = built ? (size_t)m->tree.node_count * BVH_WIDTH : 0;
    OPENMP(parallel for num_threads(threads))
    for (size_t i = 0; i < slots; i++) {
        uint32_t child = m->tree.nodes[i / BVH_WIDTH].children[i % BVH_WIDTH];
        if (child & BVH_LEAF) {
            fill_leaf(m, entries, child);
        }
    }
    m->shown.bytes +=
        m->tree.node_count * sizeof *m->tree.nodes + count * (9 * sizeof(float) + sizeof *m->triangles);
    free(entries);
    return built;
}

static void measure(mesh_data *m, rg_box box) {
    rg_prepared *p = &m->prepared;
    rg_set_unit(p, rg_box_diagonal(box), (rg_vec3){0});
    p->lower = (rg_vec3){box.lower[0], box.lower[1], box.lower[2]};
    p->upper = (rg_vec3){box.upper[0], box.upper[1], box.upper[2]};
    p->diagonal = (float)rg_box_diagonal(box);
    float half = p->per_unit / 2;
    rg_vec3 centre = {(p->lower.x + p->upper.x) * half, (p->lower.y + p->upper.y) * half,
                      (p->lower.z + p->upper.z) * half};
    m->frame = (tree_frame){p->unit, p->per_unit, centre, p->diagonal * p->per_unit};
}

rg_shape rg_make_mesh(const rg_mesh_arrays *arrays, int threads) {
    static atomic_uint_fast64_t serial;
    rg_box box;
    const char *problem = check_arrays(arrays, &box);
    mesh_data *m = problem ? nullptr : calloc(1, sizeof *m);
    if (!m) {
        return (rg_shape){.problem = problem ? problem : "out of memory"};
    }
    size_t count = arrays->triangle_count;
    rg_mesh_arrays *kept = &m->shown.arrays;
    *kept = *arrays;
    kept->vertices = copy_of(arrays->vertices, arrays->vertex_count * sizeof(rg_vec3), &m->shown.bytes);
    kept->corners = copy_of(arrays->corners, 3 * count * sizeof(uint32_t), &m->shown.bytes);
    kept->faces = copy_of(arrays->faces, count * sizeof(uint32_t), &m->shown.bytes);
    m->shown.serial = ++serial;
    m->holders = 1;
    measure(m, box);
    if (!kept->vertices || !kept->corners || (arrays->faces && !kept->faces) ||
        !build(m, threads > 1 && count > 4096 ? threads : 1)) {
        rg_release_mesh(&m->shown);
        return (rg_shape){.problem = "out of memory"};
    }
    return rg_shape_of_mesh(&m->shown);
}

rg_shape rg_shape_of_mesh(const rg_mesh *mesh) {
    return (rg_shape){RG_MESH, .as.mesh = mesh, .prepared = data_of(mesh)->prepared};
}

void rg_hold_mesh(const rg_mesh *mesh) {
    ((mesh_data *)mesh)->holders++;
}

void rg_release_roles(mesh_data *m) {
    free(m->roles);
    free(m->weights);
    rg_release_mesh(m->boundary);
    m->roles = nullptr;
    m->weights = nullptr;
    m->boundary = nullptr;
}

void rg_release_mesh(const rg_mesh *mesh) {
    mesh_data *m = (mesh_data *)mesh;
    if (m && --m->holders == 0) {
        rg_release_roles(m);
        const void *held[] = {mesh->arrays.vertices,
                              mesh->arrays.corners,
                              mesh->arrays.faces,
                              m->tree.nodes,
                              m->coordinates,
                              m->triangles,
                              m};
        for (size_t i = 0; i < sizeof held / sizeof *held; i++) {
            free((void *)held[i]);
        }
    }
}
