// The batch query. A block of rays goes through the tree in rounds: in each, every ray makes one visit, and
// is listed for the kind of visit that it needs next. Visits to different rays overlap in the processor, what
// the next round needs is on its way from memory meanwhile, and no branch has to guess between a node and a
// leaf.
#ifndef RG_ROUNDS_H
#define RG_ROUNDS_H

#include "hits.h"
#include "node_rounds.h"
#include "queries/batch_arrays.h"

enum { CACHED_TRIANGLES = 12000 };

// Lists are made in loops of their own. Where a store goes must not wait for a visit, or the next visit's
// loads would wait too.
INLINE void visit_leaves(traversal_block *b, const mesh_data *m, const ray_list *at_leaf, size_t count,
                         search sought) {
    leaf_hits hits[ROUND_RAYS];
    for (size_t i = 0; i < count; i++) {
        mesh_traversal w = traversal_of(b, at_leaf->rays[i]);
        test_leaf(&w, m, sought, &hits[i]);
    }
    ray_list closer;
    size_t closer_count = 0;
    for (size_t i = 0; i < count && sought != ANY_HIT; i++) {
        closer.rays[closer_count] = (uint8_t)i;
        closer_count += hits[i].hit != 0;
    }
    for (size_t i = 0; i < closer_count; i++) {
        size_t ray = at_leaf->rays[closer.rays[i]];
        mesh_traversal w = traversal_of(b, ray);
        take_nearest(&w, w.next, &hits[closer.rays[i]], sought);
        b->traversals[ray].t = w.t;
        b->traversals[ray].last_run = w.last_run;
        b->traversals[ray].slot = w.slot;
        b->traversals[ray].depth = w.depth;
        if (sought == NEAREST_AND_TIES) {
            b->traversals[ray].tie_limit = w.tie_limit;
            b->traversals[ray].runner_up = w.runner_up;
        }
    }
    for (size_t i = 0; i < count; i++) {
        mesh_traversal *w = &b->traversals[at_leaf->rays[i]];
        if (sought == ANY_HIT) {
            stop_if_hit(w, &hits[i]);
        }
        w->next = w->stack->children[--w->depth];
    }
}

INLINE void run_rounds(traversal_block *b, const mesh_data *m, ray_list *at_node, size_t nodes,
                       search sought) {
    bool fetches = m->shown.arrays.triangle_count > CACHED_TRIANGLES;
    ray_list at_leaf;
    for (size_t leaves = 0; nodes + leaves > 0;) {
        size_t count = nodes;
        visit_nodes(b, m->tree.nodes, at_node, count);
        nodes = 0;
        sort_out(b, at_node->rays, count, at_node, &nodes, &at_leaf, &leaves);
        // Leaves wait until no ray is at a node, or until they are many: longer loops end less often.
        if (nodes == 0 || leaves >= ROUND_RAYS / 2) {
            for (size_t i = 0; i < leaves && fetches; i++) {
                fetch(m->coordinates + 9 * (size_t)leaf_first(b->traversals[at_leaf.rays[i]].next), 9);
            }
            visit_leaves(b, m, &at_leaf, count = leaves, sought);
            leaves = 0;
            sort_out(b, at_leaf.rays, count, at_node, &nodes, &at_leaf, &leaves);
        }
        for (size_t i = 0; i < nodes && fetches; i++) {
            fetch(&m->tree.nodes[b->traversals[at_node->rays[i]].next], NODE_LINES);
        }
    }
}

static __attribute__((noinline)) void store_hits_on_solid(const traversal_block *b, const mesh_data *m,
                                                          const rg_rays *rays, size_t begin, size_t count,
                                                          rg_hits hits) {
    for (size_t i = 0, at = begin; i < count; i++, at++) {
        const mesh_traversal *w = &b->traversals[i];
        if (needs_solid(w, m)) {
            rg_ray ray = ray_at(rays, at);
            rg_hit hit = hit_on_solid(w, m, &ray);
            store_one_answer(&hits, at, &hit);
        }
    }
}

static void trace_block(const mesh_data *given, const rg_rays *rays, size_t begin, size_t count,
                        rg_hits hits) {
    // No store can alias a copy.
    const mesh_data m = {
        given->shown, given->tree, given->coordinates, given->triangles, given->prepared, given->frame, 0};
    traversal_block b;
    unsigned supported[ROUND_RAYS / LANES];
    ray_list live;
    size_t live_count = 0;
    for (size_t at = 0; at < count; at += LANES) {
        ray_lanes ray = count - at >= LANES ? load_rays(rays, begin + at, LANES)
                                            : load_rays(rays, begin + at, count - at);
        make_ready(&b.ready[at / LANES], &m.frame, &ray);
        supported[at / LANES] = lane_bits(is_supported(ray));
    }
    for (size_t i = 0; i < count; i++) {
        b.traversals[i] = begin_traversal(&b.ready[i / LANES], (int)(i % LANES), &b.stacks[i]);
        if (supported[i / LANES] >> i % LANES & 1) {
            live.rays[live_count++] = (uint8_t)i;
        }
    }
    bool in_full = wants_description(&hits);
    bool wants_side = in_full || hits.entering;
    search sought = search_for(given, !wants_side && !hits.t, wants_side);
    if (sought == ANY_HIT) {
        run_rounds(&b, &m, &live, live_count, ANY_HIT);
    } else if (sought == NEAREST_HIT) {
        run_rounds(&b, &m, &live, live_count, NEAREST_HIT);
    } else {
        run_rounds(&b, &m, &live, live_count, NEAREST_AND_TIES);
    }
    for (size_t i = 0; i < count; i++) {
        bool valid = supported[i / LANES] >> i % LANES & 1;
        rg_hit hit = {.status = RG_INVALID, .t = NAN};
        if (valid && in_full) {
            rg_ray ray = ray_at(rays, begin + i);
            hit = hit_of_traversal(&b.traversals[i], given, hits.u || hits.v ? &ray : nullptr, true);
        } else if (valid) {
            hit = hit_of_traversal(&b.traversals[i], given, nullptr, false);
        }
        store_one_answer(&hits, begin + i, &hit);
    }
    if (sought == NEAREST_AND_TIES) {
        store_hits_on_solid(&b, given, rays, begin, count, hits);
    }
}

static void batch_exact(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end,
                        march_plan unused, const rg_hits *hits) {
    (void)unused;
    for (size_t at = begin; at < end; at += ROUND_RAYS) {
        trace_block(data_of(shape->as.mesh), rays, at, end - at < ROUND_RAYS ? end - at : ROUND_RAYS, *hits);
    }
}

#endif
