// One ray's traversal of a mesh's tree. The lanes hold a node's boxes or a leaf's triangles, and every width
// of vector visits them in the same order.
#ifndef RG_VISITS_H
#define RG_VISITS_H

#include "bvh/slots.h"
#include "data.h"
#include "exact/shear.h"

// What a ray needs at every visit. Rays are made ready on lanes, and then taken from their lanes one at a
// time. Along the ray, boxes are measured in `run`: the way gone on its longest axis, in the mesh's unit.
typedef struct prepared_ray {
    vec3 inverse, near, far; // A plane's run is plane * inverse + near or far.
    real run_per_t, first_run;
    real_bits rows[3]; // Where in a node the planes that it meets first lie, in floats.
    real_bits longest_axis;
    vec3 origin; // In turned axes.
    real slope_x, slope_y, t_per_z;
    real tmin, tmax;
} prepared_ray;

enum { FAR_ROW = 3 * BVH_WIDTH };

// A sheared corner is off by 4u of its way from the origin, and the slab's slope, inverse and product add 4u
// more. Twice their sum is 16u, of a way that the centre and the mesh's reach bound.
#define PADDING_PER_WAY 0x1p-20F

// The slab's ends are taken from (0, 0, 0), so the origin's own size is rounded three times: under 4u.
#define PADDING_PER_ORIGIN 0x1p-22F

// Over the whole way, a slope that is raised to this moves the ray by u/64 of it, which the padding covers.
#define LEAST_SLOPE 0x1p-30F

// A box is grown by more than a triangle's hit can lie outside it and than its own test can be off, so it
// never keeps a ray from a triangle that would stop it.
INLINE void ready_axis(real origin, real slope, real padding, int axis, real *inverse, real *near, real *far,
                       real_bits *row) {
    real push = with_sign_of(padding, slope);
    *inverse = 1.0F / with_sign_of(vmax(vabs(slope), splat(LEAST_SLOPE)), slope);
    *near = -(origin + push) * *inverse;
    *far = (push - origin) * *inverse;
    *row = (((real_bits)slope >> 31) & FAR_ROW) + axis * BVH_WIDTH;
}

INLINE real sum_of_sizes(vec3 v) {
    return vabs(v.x) + vabs(v.y) + vabs(v.z);
}

INLINE void make_ready(prepared_ray *r, const tree_frame *frame, const ray_lanes *ray) {
    shear s = shear_along(ray->direction, frame->unit);
    vec3 o = times(ray->origin, splat(frame->per_unit));
    vec3 slope = times(ray->direction, vabs(s.t_per_z) * frame->per_unit);
    real padding = vfma(sum_of_sizes(minus(o, splat3(frame->centre))) + frame->reach, splat(PADDING_PER_WAY),
                        sum_of_sizes(o) * PADDING_PER_ORIGIN);
    ready_axis(o.x, slope.x, padding, 0, &r->inverse.x, &r->near.x, &r->far.x, &r->rows[0]);
    ready_axis(o.y, slope.y, padding, 1, &r->inverse.y, &r->near.y, &r->far.y, &r->rows[1]);
    ready_axis(o.z, slope.z, padding, 2, &r->inverse.z, &r->near.z, &r->far.z, &r->rows[2]);
    r->run_per_t = vabs(turned_for(&s, ray->direction).z) * frame->per_unit;
    r->first_run = ray->tmin * r->run_per_t;
    r->longest_axis = __builtin_convertvector(
        vselect(s.x_longest, splat(0), vselect(s.y_longest, splat(1), splat(2))), real_bits);
    r->origin = turned_for(&s, o);
    r->slope_x = s.slope_x;
    r->slope_y = s.slope_y;
    r->t_per_z = s.t_per_z;
    r->tmin = ray->tmin;
    r->tmax = ray->tmax;
}

// The slots that are still to be visited, with where the ray enters each. The first entry is the end of the
// way.
typedef struct node_stack {
    uint32_t children[BVH_STACK];
    float runs[BVH_STACK];
} node_stack;

// No child is the root.
enum { NOWHERE = 0, NO_SLOT = INT32_MAX };

// A tie is a second hit so near the first that rounding may have put them in the wrong order.
typedef enum search { ANY_HIT, NEAREST_HIT, NEAREST_AND_TIES } search;

typedef struct mesh_traversal {
    const prepared_ray *ray;
    node_stack *stack;
    int lane;
    uint32_t depth, next;
    float t, last_run;          // Of the nearest hit so far, or of the interval's end.
    uint32_t slot;              // Of that hit, with the top bit set if it is entering; or NO_SLOT.
    float tie_limit, runner_up; // Only for ties: how far on they lie, and the t of the next nearest hit.
} mesh_traversal;

// A single call's ray fills every lane already.
#define OWN(w, field) ((w)->lane < 0 ? (w)->ray->field : splat(((const float *)&(w)->ray->field)[(w)->lane]))
#define OWN_NUMBER(w, field) ((size_t)((const uint32_t *)&(w)->ray->field)[(w)->lane < 0 ? 0 : (w)->lane])

INLINE mesh_traversal begin_traversal(const prepared_ray *ray, int lane, node_stack *stack) {
    mesh_traversal w = {ray, stack, lane, 1, .slot = NO_SLOT};
    w.t = w.tie_limit = OWN(&w, tmax)[0];
    w.runner_up = INFINITY;
    w.last_run = w.t * OWN(&w, run_per_t)[0];
    stack->children[0] = NOWHERE;
    stack->runs[0] = -INFINITY;
    return w;
}

INLINE void push_pending(mesh_traversal *w, real children, real runs, mask chosen) {
    packing plan = plan_packing(chosen);
    store_words(w->stack->children + w->depth, pack(children, plan));
    store(w->stack->runs + w->depth, pack(runs, plan));
    w->depth += (uint32_t)__builtin_popcount(lane_bits(chosen));
}

// Goes on to the nearest box that the ray meets, and leaves the others waiting. No branch depends on how many
// they are.
INLINE void visit_node(mesh_traversal *w, const rg_bvh_node *node) {
    enum { VECTORS = BVH_WIDTH / LANES };
    const float *planes = (const float *)node;
    size_t x = OWN_NUMBER(w, rows[0]);
    size_t y = OWN_NUMBER(w, rows[1]);
    size_t z = OWN_NUMBER(w, rows[2]);
    real runs[VECTORS];
    mask met[VECTORS];
    real nearest = splat(INFINITY);
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++, planes += LANES) {
        real enter = vmax(vmax(vfma(load(planes + x), OWN(w, inverse.x), OWN(w, near.x)),
                               vfma(load(planes + y), OWN(w, inverse.y), OWN(w, near.y))),
                          vmax(vfma(load(planes + z), OWN(w, inverse.z), OWN(w, near.z)), OWN(w, first_run)));
        real leave =
            vmin(vmin(vfma(load(planes + (FAR_ROW - x)), OWN(w, inverse.x), OWN(w, far.x)),
                      vfma(load(planes + (FAR_ROW + 2 * BVH_WIDTH - y)), OWN(w, inverse.y), OWN(w, far.y))),
                 vmin(vfma(load(planes + (FAR_ROW + 4 * BVH_WIDTH - z)), OWN(w, inverse.z), OWN(w, far.z)),
                      splat(w->last_run)));
        met[v] = at_most(enter, leave);
        runs[v] = vselect(met[v], enter, splat(INFINITY));
        nearest = v == 0 ? runs[v] : vmin(nearest, runs[v]);
    }
    nearest = least_lane(nearest);
    unsigned firsts = 0;
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) {
        firsts |= lane_bits(met[v] & at_most(runs[v], nearest)) << v * LANES;
    }
    uint32_t on_top = w->stack->children[w->depth - 1];
    uint32_t first = node->children[__builtin_ctz(firsts | 1U << (BVH_WIDTH - 1))];
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++) {
        push_pending(w, load_words(node->children + (size_t)v * LANES), runs[v],
                     met[v] & mask_of_bits(~(firsts & -firsts) >> v * LANES));
    }
    uint32_t none = firsts == 0;
    w->next = first ^ ((first ^ on_top) & -none);
    w->depth -= none;
}

typedef struct leaf_rows {
    const float *x, *y, *z; // Of the first corner, in turned axes.
    size_t first, count;
} leaf_rows;

INLINE leaf_rows rows_of_leaf(const mesh_data *m, uint32_t leaf, size_t longest_axis) {
    size_t count = leaf_count(leaf);
    const float *rows = m->coordinates + 9 * (size_t)leaf_first(leaf);
    return (leaf_rows){rows + (0x09U >> 2 * longest_axis & 3) * count,
                       rows + (0x12U >> 2 * longest_axis & 3) * count, rows + longest_axis * count,
                       leaf_first(leaf), count};
}

INLINE vec3 leaf_corner(const leaf_rows *rows, size_t at, size_t corner) {
    at += 3 * corner * rows->count;
    return (vec3){load(rows->x + at), load(rows->y + at), load(rows->z + at)};
}

INLINE mask lanes_in_leaf(const leaf_rows *rows, size_t at) {
    return mask_of_bits(((1U << rows->count) - 1) >> at);
}

typedef struct sheared_triangles {
    vec3 a, b, c;
    crossing found;
} sheared_triangles;

INLINE sheared_triangles cross_leaf(const mesh_traversal *w, const leaf_rows *rows, size_t at) {
    shear s = {.slope_x = OWN(w, slope_x), .slope_y = OWN(w, slope_y), .t_per_z = OWN(w, t_per_z)};
    vec3 origin = {OWN(w, origin.x), OWN(w, origin.y), OWN(w, origin.z)};
    sheared_triangles t = {sheared(&s, minus(origin, leaf_corner(rows, at, 0))),
                           sheared(&s, minus(origin, leaf_corner(rows, at, 1))),
                           .c = sheared(&s, minus(origin, leaf_corner(rows, at, 2)))};
    t.found = cross_sheared(&s, t.a, t.b, t.c);
    t.found.hit &= lanes_in_leaf(rows, at);
    return t;
}

INLINE void drop_what_lies_beyond(mesh_traversal *w) {
    uint32_t count = w->depth;
    w->depth = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        real runs = load(w->stack->runs + at);
        push_pending(w, load_words(w->stack->children + at), runs,
                     at_most(runs, splat(w->last_run)) & below(lane_numbers(0), splat((float)(count - at))));
    }
}

// The triangles of a leaf that are hit before any other so far.
typedef struct leaf_hits {
    alignas(64) float t[BVH_WIDTH];
    unsigned hit, entering; // One bit for each.
} leaf_hits;

INLINE void test_leaf(const mesh_traversal *w, const mesh_data *m, search sought, leaf_hits *hits) {
    leaf_rows rows = rows_of_leaf(m, w->next, OWN_NUMBER(w, longest_axis));
    unsigned hit = 0;
    unsigned entering = 0;
    real limit = splat(sought == NEAREST_AND_TIES ? w->tie_limit : w->t);
    size_t at = 0;
    do {
        crossing found = cross_leaf(w, &rows, at).found;
        hit |= lane_bits(found.hit & below(OWN(w, tmin), found.t) & below(found.t, limit)) << at;
        entering |= lane_bits(found.entering) << at;
        if (sought != ANY_HIT) {
            store(hits->t + at, found.t);
        }
    } while (LANES < BVH_WIDTH && (at += LANES) < rows.count);
    hits->hit = hit;
    hits->entering = entering;
}

// Each t is rounded by up to 4u of that of its triangle's farthest corner, which is under 2 units further
// along the ray's longest axis. Ties reach twice as far as two such errors.
INLINE void watch_for_ties(mesh_traversal *w, const leaf_hits *hits, int lane) {
    float t = hits->t[lane];
    w->tie_limit = least(w->tie_limit, t + 0x1p-20F * (fabsf(t) + 2 * fabsf(OWN(w, t_per_z)[0])));
    w->runner_up = least(w->runner_up, most(t, w->t));
    unsigned others = hits->hit & ~(1U << lane);
    if (others && others & slots_at_most(hits->t, w->tie_limit)) {
        w->runner_up = t;
    }
}

INLINE bool is_tied(const mesh_traversal *w) {
    return w->runner_up <= w->tie_limit;
}

INLINE void take_nearest(mesh_traversal *w, uint32_t leaf, const leaf_hits *hits, search sought) {
    int lane = __builtin_ctz(hits->hit & (hits->hit - 1) ? lowest_of_sixteen(hits->t, hits->hit) : hits->hit);
    if (sought == NEAREST_AND_TIES) {
        watch_for_ties(w, hits, lane);
        if (hits->t[lane] >= w->t) {
            return;
        }
    }
    w->t = hits->t[lane];
    w->slot = (leaf_first(leaf) + (uint32_t)lane) | hits->entering >> lane << 31;
    w->last_run = w->t * OWN(w, run_per_t)[0];
    drop_what_lies_beyond(w);
}

// For a query that any hit ends.
INLINE void stop_if_hit(mesh_traversal *w, const leaf_hits *hits) {
    uint32_t missed = -(uint32_t)(hits->hit == 0);
    w->slot &= missed;
    w->depth = ((w->depth - 1) & missed) + 1;
}

INLINE void visit_leaf(mesh_traversal *w, const mesh_data *m, search sought) {
    leaf_hits hits;
    test_leaf(w, m, sought, &hits);
    if (sought == ANY_HIT) {
        stop_if_hit(w, &hits);
    } else if (hits.hit) {
        take_nearest(w, w->next, &hits, sought);
    }
    w->next = w->stack->children[--w->depth];
}

// For a ray that fills every lane. Returns how many visits it took.
INLINE uint32_t traverse(mesh_traversal *w, const mesh_data *m, search sought) {
    uint32_t visits = 0;
    do {
        if (w->next & BVH_LEAF) {
            visit_leaf(w, m, sought);
        } else {
            visit_node(w, &m->tree.nodes[w->next]);
        }
        visits++;
    } while (w->next != NOWHERE);
    return visits;
}

#endif
