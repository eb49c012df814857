// The exact query on a composition that has instances. A ray is taken into each one's frame in double
// precision and rounded there, so that no matrix magnifies the rounding.
//
// From outside them all, the first hit on a union of solids is the first of theirs. A ray that starts in one
// and comes near another is left to the tape.
#include "bvh/boxes.h"
#include "instances.h"
#include "mesh/node_rounds.h"
#include "queries/batch_arrays.h"

typedef struct query {
    const rg_instances *set;
    rg_march_options options;
    bool in_full;
} query;

// One ray's way through the instances.
typedef struct instance_search {
    rg_ray ray;
    rg_hit best; // In the frame of `best_of`, if that is set, but for its t.
    const instance *best_of;
    float horizon; // Only a hit before this is of use.
    uint32_t loose_taken, solids_met;
    bool starts_inside;
    // The instance that is to be asked, and the ray in its frame, whose t is the given ray's times
    // `speed_factor`.
    const instance *next;
    bool may_hold_start; // It is a solid among others, and the ray starts in its part's box.
    rg_ray own;
    float speed_factor;
} instance_search;

static bool may_start_in_a_solid(const query *q, const rg_ray *ray) {
    wide3 start = moved(widened(ray->origin), widened(ray->direction), ray->tmin);
    // The value is good to a few u of the longest length that it handles, which may be a part's offset.
    double margin =
        0x1p-16 * (rg_norm(start) + rg_box_diagonal(q->set->tree.box) + q->set->tape.prepared.diagonal);
    return !(rg_norm(start) < RG_MAX_LENGTH && rg_composition_value(&q->set->tape, narrowed(start)) > margin);
}

// `so_far` is the answer on all that is no instance.
static void begin_search(instance_search *s, const query *q, const rg_ray *ray, const rg_hit *so_far,
                         bool skips_solids) {
    const rg_instances *set = q->set;
    s->ray = *ray;
    s->best = *so_far;
    s->best_of = nullptr;
    s->horizon = so_far->t < ray->tmax ? so_far->t : ray->tmax;
    s->loose_taken = s->solids_met = 0;

    // A ray may never leave a solid that has no end.
    s->starts_inside =
        !skips_solids && set->has_endless_solid && set->solid_count > 1 && may_start_in_a_solid(q, ray);
}

// Puts the slots that a visit has left waiting in order, with the nearest on top. An instance is dear to ask,
// and a hit on a near one rules out the rest.
INLINE void sort_pending(const mesh_traversal *w, uint32_t from) {
    node_stack *s = w->stack;
    for (uint32_t i = from + 1; i < w->depth; i++) {
        pending taken = {s->runs[i], s->children[i]};
        uint32_t at = i;
        for (; at > from && s->runs[at - 1] < taken.distance; at--) {
            s->runs[at] = s->runs[at - 1];
            s->children[at] = s->children[at - 1];
        }
        s->runs[at] = taken.distance;
        s->children[at] = taken.node;
    }
}

INLINE void visit_in_order(mesh_traversal *w, const rg_bvh_node *node) {
    uint32_t depth = w->depth;
    visit_node(w, node);
    sort_pending(w, depth);
}

// It has been through the root, whose index would otherwise say that it has ended.
INLINE mesh_traversal enter_tree(const rg_instances *set, const instance_search *s, const prepared_ray *ready,
                                 int lane, node_stack *stack) {
    mesh_traversal w = begin_traversal(ready, lane, stack);
    if (set->tree.nodes && s->best.status != RG_INVALID && s->ray.tmin < s->horizon) {
        w.last_run = s->horizon * OWN(&w, run_per_t)[0];
        visit_in_order(&w, set->tree.nodes);
    }
    return w;
}

INLINE wide3 in_own_frame(const instance *one, wide3 v) {
    return (wide3){wide_dot(one->to_own[0], v), wide_dot(one->to_own[1], v), wide_dot(one->to_own[2], v)};
}

// The ray in the part's frame is off by u, and its point at tmin by 2u more, of the lengths in that sum.
static bool starts_in_box(const rg_shape *part, const rg_ray *own) {
    rg_vec3 lower;
    rg_vec3 upper;
    rg_bounding_box(part, &lower, &upper);
    wide3 start = moved(widened(own->origin), widened(own->direction), own->tmin);
    double margin = 0x1p-18 * (rg_norm(widened(own->origin)) + rg_norm(start) + part->prepared.diagonal);
    bool is_outside = false;
    for (int i = 0; i < 3; i++) {
        is_outside |= axis_of(start, i) < axis_of(widened(lower), i) - margin ||
                      axis_of(start, i) > axis_of(widened(upper), i) + margin;
    }
    return !is_outside;
}

INLINE void set_own_ray(instance_search *s, const rg_instances *set) {
    s->solids_met += s->next->is_solid;
    wide3 direction = in_own_frame(s->next, widened(s->ray.direction));
    double speed2 = wide_dot(direction, direction);
    s->speed_factor = 1;
    // A power of two brings a direction back from the ends of the range.
    if (!(speed2 > 0x1p-96 && speed2 < 0x1p116)) {
        s->speed_factor = ldexpf(1, ilogb(speed2) / 2);
        direction = stretched_by(direction, 1.0 / s->speed_factor);
    }
    s->own = (rg_ray){narrowed(in_own_frame(s->next, moved(widened(s->ray.origin), s->next->origin, -1))),
                      narrowed(direction), s->ray.tmin * s->speed_factor, s->horizon * s->speed_factor};
    s->may_hold_start =
        s->next->is_solid && set->solid_count > 1 && starts_in_box(&set->parts[s->next->part], &s->own);
    // Only its way out shows that the ray starts in a solid.
    s->own.tmax = s->may_hold_start ? INFINITY : s->own.tmax;
}

// For a ray that is at no inner node: takes the instance that it has come to, and after the tree each loose
// one. Returns false if none is left.
INLINE bool take_instance(instance_search *s, mesh_traversal *w, const rg_instances *set) {
    if (w->next & BVH_LEAF) {
        s->next = &set->list[w->next ^ BVH_LEAF];
        return true;
    }
    bool has_loose =
        s->loose_taken < set->tree.loose_count && s->best.status != RG_INVALID && s->ray.tmin < s->horizon;
    s->next = has_loose ? &set->list[set->tree.loose[s->loose_taken++]] : nullptr;
    return has_loose;
}

INLINE void leave_instance(const instance_search *s, mesh_traversal *w) {
    if (w->next == NOWHERE) {
        return;
    }
    if (s->best_of == s->next) {
        w->last_run = s->horizon * OWN(w, run_per_t)[0];
        drop_what_lies_beyond(w);
    }
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the stack's first entry is never dropped.
    w->next = w->stack->children[--w->depth];
}

INLINE void take_answer(instance_search *s, const rg_hit *own) {
    if (own->status != RG_HIT) {
        return;
    }
    s->starts_inside |= s->may_hold_start && !own->entering;
    float t = own->t / s->speed_factor;
    if (s->ray.tmin < t && t < s->horizon) {
        uint32_t steps = s->best.steps;
        s->best = *own;
        s->best.t = s->horizon = t;
        s->best.steps = steps;
        s->best_of = s->next;
    }
}

static void ask_alone(instance_search *s, const query *q) {
    const rg_shape *part = &q->set->parts[s->next->part];
    rg_hit own = {.entering = true, .exact = true};
    if (q->in_full || s->may_hold_start) {
        own = rg_first_hit(part, &s->own);
    } else {
        own.t = rg_first_t(part, &s->own);
        own.status = own.t < INFINITY ? RG_HIT : RG_MISS;
    }
    take_answer(s, &own);
}

static rg_hit in_world(const instance_search *s, const query *q) {
    rg_hit hit = s->best;
    const instance *one = s->best_of;
    if (one && q->in_full) {
        wide3 normal = moved(moved(stretched_by(one->to_own[0], hit.normal.x), one->to_own[1], hit.normal.y),
                             one->to_own[2], hit.normal.z);
        hit.normal = narrowed(stretched_by(normal, 1 / rg_norm(normal)));
        hit.primitive =
            one->primitive + (q->set->parts[one->part].kind == RG_COMPOSITION ? hit.primitive : 0);
    }
    return hit;
}

static rg_hit answer_on(const rg_shape *shape, const query *q, const rg_ray *ray) {
    if (shape->kind != RG_NO_SHAPE) {
        return rg_march(shape, ray, &q->options);
    }
    return any(is_supported(one_ray(ray))) ? (rg_hit){.status = RG_MISS, .t = INFINITY}
                                           : (rg_hit){.status = RG_INVALID, .t = NAN};
}

static void search_alone(instance_search *s, const query *q, const rg_ray *ray, const rg_shape *first,
                         bool skips_solids) {
    rg_hit so_far = answer_on(first, q, ray);
    begin_search(s, q, ray, &so_far, skips_solids);
    ray_lanes lanes = one_ray(ray);
    prepared_ray ready;
    make_ready(&ready, &q->set->frame, &lanes);
    node_stack stack;
    for (mesh_traversal w = enter_tree(q->set, s, &ready, -1, &stack);; leave_instance(s, &w)) {
        while ((int32_t)w.next > 0) {
            visit_in_order(&w, &q->set->tree.nodes[w.next]);
        }
        if (!take_instance(s, &w, q->set)) {
            return;
        }
        if (!skips_solids || !s->next->is_solid) {
            set_own_ray(s, q->set);
            ask_alone(s, q);
        }
    }
}

static rg_hit end_search(instance_search *s, const query *q) {
    if (s->starts_inside && s->solids_met > 1) {
        rg_ray ray = s->ray;
        search_alone(s, q, &ray, &q->set->tape, true);
    }
    return in_world(s, q);
}

static query query_for(const rg_shape *shape, march_plan plan, bool in_full) {
    return (query){
        shape->as.composition->instances,
        {plan.relative_tolerance, plan.scale, (uint32_t)plan.max_steps, plan.relative_step, RG_EXACT},
        in_full};
}

static rg_hit trace_single(const rg_shape *shape, const rg_ray *ray, march_plan plan, bool in_full) {
    query q = query_for(shape, plan, in_full);
    instance_search s;
    search_alone(&s, &q, ray, &q.set->rest, false);
    return end_search(&s, &q);
}

// A batch keeps this many searches going, and asks each part about all the rays that have come to it.
enum { SEARCHES = ROUND_RAYS, FEWEST_TOGETHER = 4 };

typedef struct ray_columns {
    float rays[8][SEARCHES];
    float t[SEARCHES], normal[3][SEARCHES], u[SEARCHES], v[SEARCHES];
    uint32_t primitive[SEARCHES], face[SEARCHES];
    uint8_t entering[SEARCHES];
} ray_columns;

INLINE void put_ray(float columns[8][SEARCHES], size_t at, const rg_ray *ray) {
    const float numbers[] = {ray->origin.x,    ray->origin.y,    ray->origin.z, ray->direction.x,
                             ray->direction.y, ray->direction.z, ray->tmin,     ray->tmax};
#pragma GCC unroll 8
    for (int k = 0; k < 8; k++) {
        columns[k][at] = numbers[k];
    }
}

INLINE rg_rays rays_in(float c[8][SEARCHES], size_t count) {
    return (rg_rays){count, c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], 1};
}

static void ask_together(instance_search *const *group, size_t count, const query *q) {
    ray_columns c;
    bool wants_sides = false;
    for (size_t i = 0; i < count; i++) {
        put_ray(c.rays, i, &group[i]->own);
        wants_sides |= group[i]->may_hold_start;
    }
    rg_hits wanted = {.t = c.t, .entering = wants_sides ? c.entering : nullptr};
    if (q->in_full) {
        wanted = (rg_hits){.t = c.t,
                           c.normal[0],
                           c.normal[1],
                           c.normal[2],
                           c.entering,
                           .primitive = c.primitive,
                           .face = c.face,
                           c.u,
                           c.v};
    }
    rg_rays rays = rays_in(c.rays, count);
    rg_first_hit_batch(&q->set->parts[group[0]->next->part], &rays, &wanted);
    for (size_t i = 0; i < count; i++) {
        if (!(c.t[i] < INFINITY)) {
            continue;
        }
        rg_hit own = {RG_HIT, c.t[i], .entering = !wanted.entering || c.entering[i], .exact = true};
        if (q->in_full) {
            own.normal = (rg_vec3){c.normal[0][i], c.normal[1][i], c.normal[2][i]};
            own.primitive = c.primitive[i];
            own.face = c.face[i];
            own.u = c.u[i];
            own.v = c.v[i];
        }
        take_answer(group[i], &own);
    }
}

// It reorders the searches, so that those at one part stand together.
static void ask_parts(instance_search **going, size_t count, const query *q) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t part = going[first]->next->part;
        for (size_t i = first; i < count; i++) {
            if (going[i]->next->part == part) {
                instance_search *found = going[i];
                going[i] = going[end];
                going[end++] = found;
            }
        }
        if (end - first >= FEWEST_TOGETHER) {
            ask_together(going + first, end - first, q);
        }
        for (size_t i = first; i < end && end - first < FEWEST_TOGETHER; i++) {
            ask_alone(going[i], q);
        }
    }
}

// Each of its slots holds one ray until that is answered, and then takes another.
typedef struct search_block {
    traversal_block tree;
    instance_search searches[SEARCHES];
    size_t places[SEARCHES]; // Of each one's ray in the batch.
    float rays[8][SEARCHES];
} search_block;

static void begin_searches(search_block *b, const query *q, const uint8_t *slots, size_t count,
                           const rg_rays *rays, size_t first) {
    for (size_t i = 0; i < count; i++) {
        rg_ray ray = ray_at(rays, b->places[slots[i]] = first + i);
        rg_hit so_far = answer_on(&q->set->rest, q, &ray);
        begin_search(&b->searches[slots[i]], q, &ray, &so_far, false);
        put_ray(b->rays, slots[i], &ray);
    }
    rg_rays all = rays_in(b->rays, SEARCHES);
    for (size_t at = 0; at < SEARCHES && count > 0; at += LANES) {
        ray_lanes lanes = load_rays(&all, at, LANES);
        make_ready(&b->tree.ready[at / LANES], &q->set->frame, &lanes);
    }
    for (const uint8_t *slot = slots; slot < slots + count; slot++) {
        b->tree.traversals[*slot] = enter_tree(q->set, &b->searches[*slot], &b->tree.ready[*slot / LANES],
                                               *slot % LANES, &b->tree.stacks[*slot]);
    }
}

// In rounds, until none of the listed rays is at an inner node.
static void descend(traversal_block *b, const rg_instances *set, const ray_list *live, size_t count) {
    ray_list at_node = {};
    ray_list at_instance = {};
    size_t nodes = 0;
    size_t instances = 0;
    sort_out(b, live->rays, count, &at_node, &nodes, &at_instance, &instances);
    for (size_t fetched = 0; nodes > 0 || fetched < instances;) {
        for (size_t i = 0; i < nodes; i++) {
            fetch(&set->tree.nodes[b->traversals[at_node.rays[i]].next], NODE_LINES);
        }
        for (; fetched < instances; fetched++) {
            fetch(&set->list[b->traversals[at_instance.rays[fetched]].next ^ BVH_LEAF], 2);
        }
        uint32_t depths[SEARCHES];
        for (size_t i = 0; i < nodes; i++) {
            depths[i] = b->traversals[at_node.rays[i]].depth;
        }
        visit_nodes(b, set->tree.nodes, &at_node, count = nodes);
        for (size_t i = 0; i < nodes; i++) {
            sort_pending(&b->traversals[at_node.rays[i]], depths[i]);
        }
        nodes = 0;
        sort_out(b, at_node.rays, count, &at_node, &nodes, &at_instance, &instances);
    }
}

static void trace_batch(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end, march_plan plan,
                        const rg_hits *hits) {
    query q = query_for(shape, plan, wants_description(hits) || hits->entering);
    search_block b;
    memset(b.rays, 0, sizeof b.rays);
    ray_list live;
    for (size_t i = 0; i < SEARCHES; i++) {
        live.rays[i] = (uint8_t)i;
    }
    // The slots that are not in use follow the live ones in the list.
    for (size_t count = 0; count > 0 || begin < end;) {
        size_t fresh = SEARCHES - count < end - begin ? SEARCHES - count : end - begin;
        begin_searches(&b, &q, live.rays + count, fresh, rays, begin);
        begin += fresh;
        size_t listed = count + fresh;
        descend(&b.tree, q.set, &live, listed);
        instance_search *going[SEARCHES];
        count = 0;
        for (size_t i = 0; i < listed; i++) {
            uint8_t slot = live.rays[i];
            instance_search *s = &b.searches[slot];
            if (take_instance(s, &b.tree.traversals[slot], q.set)) {
                set_own_ray(going[count] = s, q.set);
                live.rays[i] = live.rays[count];
                live.rays[count++] = slot;
            } else {
                rg_hit hit = end_search(s, &q);
                store_one_answer(hits, b.places[slot], &hit);
            }
        }
        ask_parts(going, count, &q);
        for (size_t i = 0; i < count; i++) {
            leave_instance(&b.searches[live.rays[i]], &b.tree.traversals[live.rays[i]]);
        }
    }
}

const instance_routines EXPORTED(instances, routines, VARIANT) = {trace_single, trace_batch};
