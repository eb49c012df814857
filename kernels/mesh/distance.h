// A closed mesh's signed distance, by a search for the nearest triangle.
#ifndef RG_DISTANCE_H
#define RG_DISTANCE_H

#include "crossings.h"

// The square of the distance to an edge, and whether the point is clearly on its inner side. What is not
// clearly so is as near to the edge as rounding can tell.
INLINE real from_edge(vec3 offset, vec3 edge, vec3 normal, mask *over) {
    real length2 = dot(edge, edge);
    vec3 across = along(offset, edge, -clamp(dot(offset, edge) / length2, splat(0), splat(1)));
    real inward = dot(exact_cross(edge, offset), normal);
    *over &= below(splat(0), inward) & below(length2 * dot(offset, offset) * 0x1p-44F, inward * inward);
    return dot(across, across);
}

INLINE real distance2_to_triangles(vec3 p, vec3 a, vec3 b, vec3 c) {
    vec3 normal = exact_cross(minus(b, a), minus(c, a));
    real area2 = dot(normal, normal);
    mask over = below(splat(0x1p-110F), area2);
    normal = times(normal, 1.0F / vsqrt(area2));
    real rim2 = vmin(from_edge(minus(p, a), minus(b, a), normal, &over),
                     vmin(from_edge(minus(p, b), minus(c, b), normal, &over),
                          from_edge(minus(p, c), minus(a, c), normal, &over)));
    real height = dot(minus(p, a), normal);
    return vselect(over, vmin(height * height, rim2), rim2);
}

INLINE void wait_for_near_boxes(mesh_traversal *w, const rg_bvh_node *node, vec3 p) {
    alignas(64) float gaps2[BVH_WIDTH];
#pragma GCC unroll 4
    for (int at = 0; at < BVH_WIDTH; at += LANES) {
        vec3 lower = {load(&node->lower[0][at]), load(&node->lower[1][at]), load(&node->lower[2][at])};
        vec3 upper = {load(&node->upper[0][at]), load(&node->upper[1][at]), load(&node->upper[2][at])};
        vec3 gap = minus(p, (vec3){vmax(vmin(p.x, upper.x), lower.x), vmax(vmin(p.y, upper.y), lower.y),
                                   vmax(vmin(p.z, upper.z), lower.z)});
        store(gaps2 + at, dot(gap, gap));
    }
    unsigned nearest = lowest_of_sixteen(gaps2, node->used);
    // The nearest goes on top: what it finds rules out most of the others.
    for (int on_top = 0; on_top < 2; on_top++) {
#pragma GCC unroll 4
        for (int at = 0; at < BVH_WIDTH; at += LANES) {
            push_pending(w, load_words(node->children + at), load(gaps2 + at),
                         below(load(gaps2 + at), splat(w->last_run)) &
                             mask_of_bits((on_top ? nearest : ~nearest) >> at));
        }
    }
}

// In the mesh's unit. The traversal's runs are squares of distances here.
INLINE float distance_to_mesh(const mesh_data *m, vec3 p) {
    node_stack stack;
    mesh_traversal w = {.stack = &stack, .depth = 1, .last_run = INFINITY};
    stack.children[0] = 0;
    stack.runs[0] = 0;
    while (w.depth > 0) {
        uint32_t child = stack.children[--w.depth];
        if (!(stack.runs[w.depth] < w.last_run)) {
            continue;
        }
        if (!(child & BVH_LEAF)) {
            wait_for_near_boxes(&w, &m->tree.nodes[child], p);
            continue;
        }
        leaf_rows rows = rows_of_leaf(m, child, 2);
        for (size_t at = 0; at < rows.count; at += LANES) {
            real each = distance2_to_triangles(p, leaf_corner(&rows, at, 0), leaf_corner(&rows, at, 1),
                                               leaf_corner(&rows, at, 2));
            w.last_run = least_lane(
                vselect(lanes_in_leaf(&rows, at), vmin(each, splat(w.last_run)), splat(w.last_run)))[0];
        }
    }
    return sqrtf(w.last_run);
}

INLINE float world_distance(const mesh_data *m, vec3 point) {
    return distance_to_mesh(m, times(point, splat(m->prepared.per_unit))) * m->prepared.unit;
}

// Rounding leaves cracks between inner faces, and the point may be in one. All that is nearer to it than the
// surface is on its side, so three points vote. They lie along no axis, to be in no crack together.
static __attribute__((noinline)) float distance_past_inner_faces(const mesh_data *m, vec3 point,
                                                                 bool in_box) {
    float distance = world_distance(data_of(m->boundary), point);
    ray_lanes slanted = {point, splat3((rg_vec3){0.3713907F, 0.5570860F, 0.7427814F})};
    if (!in_box) {
        return distance;
    }
    bool inside = crossings_at(m, &slanted, 0, 0).inside;
    if (inside != crossings_at(m, &slanted, 0.4F * distance, 0).inside) {
        inside = crossings_at(m, &slanted, 0.7F * distance, 0).inside;
    }
    return inside ? -distance : distance;
}

// For a point that fills every lane.
static __attribute__((noinline)) float signed_distance(const mesh_data *m, vec3 point) {
    const rg_prepared *known = &m->prepared;
    vec3 beyond =
        gaps_to_box(minus(point, splat3(known->lower)), minus(splat3(known->upper), splat3(known->lower)));
    float to_box = box_value(beyond)[0];
    if (!(to_box < 0x1p26F * known->diagonal)) {
        return to_box;
    }
    if (m->boundary) {
        return distance_past_inner_faces(m, point, to_box <= 0);
    }
    float distance = world_distance(m, point);
    ray_lanes upward = {point, splat3((rg_vec3){0, 0, 1})};
    return to_box <= 0 && crossings_at(m, &upward, 0, 0).inside ? -distance : distance;
}

#endif
