// A plug-in's whole-mesh functions, as entry points.
#include "calls.h"

static void *build_theirs(const subject *s, const rg_mesh_arrays *arrays, int threads) {
    (void)threads;
    return functions_of(s)->build_mesh(&arrays->vertices->x, arrays->vertex_count, arrays->corners,
                                       arrays->triangle_count);
}

static void free_theirs(const subject *s, void *built) {
    if (functions_of(s)->free_mesh) {
        functions_of(s)->free_mesh(built);
    }
}

#define SHAPE_OF_CALL void *n = built_mesh(c->subject, definition_of(c)->mesh)
DEFINE_ENTRY_POINTS(RG_MESH, mesh, n)

static void mesh_face_hit(const call *c) {
    SHAPE_OF_CALL;
    const rg_mesh_arrays *arrays = &c->shape->as.mesh->arrays;
    for (size_t i = 0; i < c->columns.count; i++) {
        const rg_ray *ray = &c->rays[i];
        uint32_t triangle = UINT32_MAX;
        float uv[2] = {NAN, NAN};
        float t = FUNCTION(RG_MESH, FACE_HIT, raygauge_mesh_face_hit)(
            n, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, finite_end(ray->tmax), &triangle, uv);
        uint32_t face = triangle < arrays->triangle_count ? triangle : UINT32_MAX;
        store_face_hit(c, i, t, arrays->faces && face != UINT32_MAX ? arrays->faces[face] : face, uv);
    }
}

static void mesh_single_any(const call *c) {
    SHAPE_OF_CALL;
    auto function = FUNCTION(RG_MESH, SINGLE_ANY, raygauge_mesh_any_hit);
    for (size_t i = 0; i < c->columns.count; i++) {
        const rg_ray *ray = &c->rays[i];
        c->out.status[i] =
            function(n, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, finite_end(ray->tmax)) != 0;
    }
}

static void mesh_any_piece(const call *c, const raygauge_rays *rays, size_t at) {
    SHAPE_OF_CALL;
    FUNCTION(RG_MESH, BATCH_ANY, raygauge_mesh_any_hit_batch)(n, rays, c->out.status + at);
}

static void mesh_batch_any(const call *c) {
    run_in_pieces(c, mesh_any_piece);
}

entry_point *const MESH_ENTRY_POINTS[FORM_COUNT] = {
    [SINGLE_HIT] = mesh_single_hit, [FACE_HIT] = mesh_face_hit,   [BATCH_T] = mesh_batch_t,
    [SINGLE_T] = mesh_single_t,     [BATCH_ANY] = mesh_batch_any, [SINGLE_ANY] = mesh_single_any};

entry_point *const TRANSFORMED_MESH_ENTRY_POINTS[FORM_COUNT] = {[SINGLE_HIT] = transformed_mesh_single_hit,
                                                                [SINGLE_T] = transformed_mesh_single_t};

void define_mesh_building(subject *s) {
    s->build_mesh = build_theirs;
    s->free_mesh = free_theirs;
}
