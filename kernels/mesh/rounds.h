// The batch query. A block of rays goes through the tree in rounds: in each, every ray makes one visit, and
// is listed for the kind of visit that it needs next. Visits to different rays overlap in the processor, what
// the next round needs is on its way from memory meanwhile, and no branch has to guess between a node and a
// leaf.
#ifndef RG_ROUNDS_H
#define RG_ROUNDS_H

#include "batch_arrays.h"
#include "visits.h"

enum { ROUND_RAYS = 128, CACHED_TRIANGLES = 12000 };

typedef struct lists {
    uint8_t at_node[ROUND_RAYS + 1], at_leaf[ROUND_RAYS + 1];
} lists;

typedef struct listing {
    lists *into;
    size_t nodes, leaves;
} listing;

INLINE void list_for_next_round(listing *next, const mesh_data *m, uint32_t child, uint8_t ray,
                                bool fetches) {
    uint32_t is_leaf = child >> 31;
    next->into->at_node[next->nodes] = next->into->at_leaf[next->leaves] = ray;
    next->nodes += (int32_t)child > 0;
    next->leaves += is_leaf;
    if (fetches) {
        uintptr_t node = (uintptr_t)m->tree.nodes + child * sizeof(rg_bvh_node);
        uintptr_t leaf = (uintptr_t)m->coordinates + 9 * sizeof(float) * leaf_first(child);
        uintptr_t address = node ^ ((node ^ leaf) & -(uintptr_t)is_leaf);
#pragma GCC unroll 9
        for (uintptr_t line = 0; line < 9; line++) {
            __builtin_prefetch((const void *)(address + 64 * line), 0,
                               2); // NOLINT(performance-no-int-to-ptr): chosen without a branch.
        }
    }
}

INLINE void run_rounds(const mesh_data *m, way *ways, lists both[2], size_t count, bool any_will_do,
                       bool fetches) {
    for (listing now = {both, count, 0}; now.nodes + now.leaves > 0;) {
        listing next = {now.into == both ? both + 1 : both, 0, 0};
        for (size_t i = 0; i < now.nodes; i++) {
            uint8_t ray = now.into->at_node[i];
            way w = ways[ray];
            w.lane = ray % LANES;
            visit_node(&w, &m->tree.nodes[w.next]);
            ways[ray].depth = w.depth;
            ways[ray].next = w.next;
            list_for_next_round(&next, m, w.next, ray, fetches);
        }
        for (size_t i = 0; i < now.leaves; i++) {
            uint8_t ray = now.into->at_leaf[i];
            way w = ways[ray];
            w.lane = ray % LANES;
            visit_leaf(&w, m, any_will_do);
            ways[ray] = w;
            list_for_next_round(&next, m, w.next, ray, fetches);
        }
        now = next;
    }
}

static void trace_block(const mesh_data *given, const rg_rays *rays, size_t begin, size_t count,
                        const rg_hits *hits) {
    // No store can alias a copy.
    const mesh_data m = {given->shown,    given->tree,   given->coordinates, given->triangles,
                         given->prepared, given->centre, given->reach,       0};
    readied ready[ROUND_RAYS / LANES];
    unsigned supported[ROUND_RAYS / LANES];
    way ways[ROUND_RAYS];
    waiting stacks[ROUND_RAYS];
    lists both[2];
    size_t live = 0;
    for (size_t at = 0; at < count; at += LANES) {
        ray_lanes ray = count - at >= LANES ? load_rays(rays, begin + at, LANES)
                                            : load_rays(rays, begin + at, count - at);
        ready[at / LANES] = make_ready(&m, &ray);
        supported[at / LANES] = lane_bits(is_supported(ray));
    }
    for (size_t i = 0; i < count; i++) {
        ways[i] = begin_way(&ready[i / LANES], (int)(i % LANES), &stacks[i]);
        both[0].at_node[live] = (uint8_t)i;
        live += supported[i / LANES] >> i % LANES & 1;
    }
    bool in_full = wants_normal(hits) || hits->primitive;
    bool fetches = m.shown.arrays.triangle_count > CACHED_TRIANGLES;
    if (!in_full && !hits->t && !hits->entering) {
        run_rounds(&m, ways, both, live, true, fetches);
    } else {
        run_rounds(&m, ways, both, live, false, fetches);
    }
    for (size_t i = 0; i < count; i++) {
        bool valid = supported[i / LANES] >> i % LANES & 1;
        rg_hit hit = valid ? hit_of_way(&ways[i], given, in_full) : (rg_hit){.status = RG_INVALID, .t = NAN};
        store_one_answer(hits, begin + i, &hit);
    }
}

static void batch_exact(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end,
                        march_plan unused, const rg_hits *hits) {
    (void)unused;
    for (size_t at = begin; at < end; at += ROUND_RAYS) {
        trace_block(data_of(shape->as.mesh), rays, at, end - at < ROUND_RAYS ? end - at : ROUND_RAYS, hits);
    }
}

#endif
