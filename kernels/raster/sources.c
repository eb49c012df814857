// A shape as the things that can be drawn one by one.
#include "composition/tape.h"
#include "job.h"
#include "mesh/data.h"
#include "queries/routines.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t ONE_TRIANGLE[] = {0, 1, 2};

static source source_for_mesh(const rg_mesh *mesh) {
    return (source){mesh->arrays, data_of(mesh)->roles};
}

// Only the ordinary query can tell which parts of them a ray passes through.
static bool has_inner_faces(const rg_mesh *mesh) {
    return data_of(mesh)->boundary != nullptr;
}

static source source_for(const rg_shape *shape) {
    if (shape->kind == RG_MESH && !has_inner_faces(shape->as.mesh)) {
        return source_for_mesh(shape->as.mesh);
    }
    if (shape->kind == RG_TRIANGLE) {
        return (source){.mesh = {(const rg_vec3 *)shape->as.numbers, 3, ONE_TRIANGLE, 1, nullptr}};
    }
    return shape->kind == RG_SPHERE ? (source){.ball = shape->as.numbers}
                                    : (source){.shape = (rg_shape *)shape};
}

// From outside all of a union's parts, its first hit is the first of theirs.
static bool is_union_seen_from_outside(const rg_shape *shape, rg_vec3 eye) {
    return shape->kind == RG_COMPOSITION && shape->as.composition->root.operation == RG_UNION &&
           !shape->as.composition->instances &&
           rg_composition_value(shape, eye) >
               0x1p-16 * (rg_norm(widened(eye)) + shape->prepared.diagonal +
                          rg_norm(widened(shape->prepared.lower)) * (shape->prepared.diagonal > 0)) +
                   1e-4 * shape->as.composition->tape->largest_scale;
}

static bool add_part(job *j, const rg_node *node, uint32_t primitive) {
    source *s = &j->sources[j->source_count];
    if (rg_is_sheet(node)) {
        return true;
    }
    if (node->operation == RG_LEAF && (node->kind == RG_SPHERE || node->kind == RG_MESH)) {
        *s = node->kind == RG_MESH ? (source){.mesh = node->as.leaf.mesh->arrays, .is_solid_part = true}
                                   : (source){.ball = node->as.numbers};
    } else {
        rg_shape *part = malloc(sizeof *part);
        if (!part) {
            return false;
        }
        // In a union of its own, a mesh under transforms stays the solid that it is in the whole.
        *part = rg_compose(&(rg_node){RG_UNION, .parts = node, .part_count = 1});
        *s = (source){.shape = part, .owns_shape = true};
    }
    s->primitive = primitive;
    j->source_count++;
    return !s->shape || !s->shape->problem;
}

bool rg_list_sources(job *j, const rg_shape *shape, bool starts_at_eye) {
    const rg_composition *whole = shape->as.composition;
    bool apart = starts_at_eye && is_union_seen_from_outside(shape, j->chart.view.eye) &&
                 !(whole->sheets && has_inner_faces(whole->sheets));
    j->sources = calloc(apart ? whole->root.part_count + 2 : 2, sizeof *j->sources);
    bool listed_all = j->sources != nullptr;
    if (listed_all && (!apart || whole->sheets)) {
        j->sources[j->source_count++] = apart ? source_for_mesh(whole->sheets) : source_for(shape);
    }
    for (uint32_t i = 0, at = 1; apart && listed_all && i < whole->root.part_count;
         i++, at = whole->tape->code[at].end) {
        listed_all = add_part(j, &whole->root.parts[i], whole->tape->code[at].primitive);
    }
    return listed_all;
}

void rg_free_sources(job *j) {
    for (size_t i = 0; i < j->source_count; i++) {
        if (j->sources[i].owns_shape) {
            rg_free_shape(j->sources[i].shape);
            free(j->sources[i].shape);
        }
    }
    free(j->sources);
}

const source *rg_source_of(const job *j, uint32_t id) {
    // Where every source has one primitive, ids are places.
    size_t low = id < j->source_count && j->sources[id].first_id == id ? id : 0;
    for (size_t high = low > 0 ? low + 1 : j->source_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(j->sources[middle].first_id <= id ? &low : &high) = middle;
    }
    return &j->sources[low];
}

rg_hit rg_describe_pixel(const job *j, uint32_t id, const rg_ray *ray, float t) {
    const source *from = rg_source_of(j, id);
    rg_hit hit = {RG_HIT, t, .exact = true};
    if (from->mesh.triangle_count == 0) {
        rg_shape ball =
            from->ball ? rg_make_sphere((rg_vec3){from->ball[0], from->ball[1], from->ball[2]}, from->ball[3])
                       : (rg_shape){0};
        hit = rg_first_hit(from->ball ? &ball : from->shape, ray);
        hit.primitive += hit.status == RG_HIT ? from->primitive : 0;
        return hit;
    }
    rg_describe_triangle(&from->mesh, id - from->first_id, ray, &hit);
    hit.entering = wide_dot(widened(hit.normal), widened(ray->direction)) < 0;
    if (from->is_solid_part) {
        hit.primitive = from->primitive;
    }
    // A part is seen from outside, and so is a wall with no thickness.
    int outward = from->roles ? from->roles[id - from->first_id].outward : 1;
    if (from->is_solid_part || outward == 0) {
        return hit.entering ? hit : turned_over(hit);
    }
    return outward < 0 ? turned_over(hit) : hit;
}
