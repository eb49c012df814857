// The exact query on a composition that has instances. A ray is taken into each one's frame in double
// precision and rounded there, so that no matrix magnifies the rounding.
//
// From outside them all, the first hit on a union of solids is the first of theirs. A ray that starts in one
// and comes near another is left to the tape.
#include "bvh/piercing.h"
#include "instances.h"
#include "queries/store_answer.h"

typedef struct query {
    const rg_instances *set;
    rg_march_options options;
    bool in_full;
} query;

// One ray's way through the instances.
typedef struct search {
    piercing walk;
    rg_ray ray;
    rg_hit best; // In the frame of `best_of`, if that is set, but for its t.
    const instance *best_of;
    float horizon; // Only a hit before this is of use.
    uint32_t loose_taken, solids_met;
    bool skips_solids, starts_inside;
    // The instance that is to be asked, and the ray in its frame, whose t is the given ray's times
    // `speed_factor`.
    const instance *next;
    bool may_hold_start; // Its box.
    rg_ray own;
    float speed_factor;
} search;

static bool may_start_in_a_solid(const query *q, const rg_ray *ray) {
    wide3 start = moved(widened(ray->origin), widened(ray->direction), ray->tmin);
    // The value is good to a few u of the longest length that it handles, which may be a part's offset.
    double margin =
        0x1p-16 * (rg_norm(start) + rg_box_diagonal(q->set->tree.box) + q->set->tape.prepared.diagonal);
    return !(rg_norm(start) < RG_MAX_LENGTH && rg_composition_value(&q->set->tape, narrowed(start)) > margin);
}

// `so_far` is the answer on all that is no instance.
static void begin_search(search *s, const query *q, const rg_ray *ray, const rg_hit *so_far,
                         bool skips_solids) {
    const rg_instances *set = q->set;
    s->ray = *ray;
    s->best = *so_far;
    s->best_of = nullptr;
    s->horizon = so_far->t < ray->tmax ? so_far->t : ray->tmax;
    s->loose_taken = s->solids_met = 0;
    s->skips_solids = skips_solids;
    // A ray may never leave a solid that has no end.
    s->starts_inside =
        !skips_solids && set->has_endless_solid && set->solid_count > 1 && may_start_in_a_solid(q, ray);
    if (set->tree.nodes) {
        pierce_from(&s->walk, &set->tree, splat3(ray->origin), splat3(ray->direction), ray->tmin, 0);
    }
}

INLINE wide3 in_own_frame(const instance *one, wide3 v) {
    return (wide3){wide_dot(one->to_own[0], v), wide_dot(one->to_own[1], v), wide_dot(one->to_own[2], v)};
}

static void set_own_ray(search *s, const rg_instances *set) {
    s->solids_met += s->next->is_solid;
    // Only its way out shows that the ray starts in a solid.
    float tmax = s->may_hold_start && s->next->is_solid && set->solid_count > 1 ? INFINITY : s->horizon;
    wide3 direction = in_own_frame(s->next, widened(s->ray.direction));
    double speed2 = wide_dot(direction, direction);
    // A power of two brings a direction back from the ends of the range.
    s->speed_factor = speed2 > 0x1p-96 && speed2 < 0x1p116 ? 1 : ldexpf(1, ilogb(speed2) / 2);
    s->own = (rg_ray){narrowed(in_own_frame(s->next, moved(widened(s->ray.origin), s->next->origin, -1))),
                      narrowed(stretched_by(direction, 1.0 / s->speed_factor)), s->ray.tmin * s->speed_factor,
                      tmax * s->speed_factor};
}

// Returns false if no instance is left to ask.
static bool find_next(search *s, const rg_instances *set) {
    while (s->best.status != RG_INVALID && s->ray.tmin < s->horizon) {
        s->may_hold_start = true;
        if (s->loose_taken < set->tree.loose_count) {
            s->next = &set->list[set->tree.loose[s->loose_taken++]];
        } else if (set->tree.nodes && pierce_next(&s->walk, s->horizon)) {
            s->next = &set->list[s->walk.item];
            s->may_hold_start = s->walk.entry <= s->ray.tmin;
        } else {
            break;
        }
        if (!s->skips_solids || !s->next->is_solid) {
            // A batch finds the next for all its searches before it reads any.
            __builtin_prefetch(s->next);
            __builtin_prefetch(&s->next->origin);
            __builtin_prefetch(&s->next->is_solid);
            return true;
        }
    }
    return false;
}

static void take_answer(search *s, const rg_hit *own) {
    if (own->status != RG_HIT) {
        return;
    }
    s->starts_inside |= s->next->is_solid && !own->entering;
    float t = own->t / s->speed_factor;
    if (s->ray.tmin < t && t < s->horizon) {
        uint32_t steps = s->best.steps;
        s->best = *own;
        s->best.t = s->horizon = t;
        s->best.steps = steps;
        s->best_of = s->next;
    }
}

static bool wants_sides(const query *q) {
    return q->in_full || q->set->solid_count > 1;
}

static void ask_alone(search *s, const query *q) {
    const rg_shape *part = &q->set->parts[s->next->part];
    rg_hit own = {.entering = true, .exact = true};
    if (wants_sides(q)) {
        own = rg_first_hit(part, &s->own);
    } else {
        own.t = rg_first_t(part, &s->own);
        own.status = own.t < INFINITY ? RG_HIT : RG_MISS;
    }
    take_answer(s, &own);
}

static rg_hit in_world(const search *s, const query *q) {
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

static void search_alone(search *s, const query *q, const rg_ray *ray, const rg_shape *first,
                         bool skips_solids) {
    rg_hit so_far = answer_on(first, q, ray);
    for (begin_search(s, q, ray, &so_far, skips_solids); find_next(s, q->set);) {
        set_own_ray(s, q->set);
        ask_alone(s, q);
    }
}

static rg_hit end_search(search *s, const query *q) {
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
    search s;
    search_alone(&s, &q, ray, &q.set->rest, false);
    return end_search(&s, &q);
}

// A batch keeps this many searches going, and asks each part about all the rays that have come to it.
enum { SEARCHES = 128, FEWEST_TOGETHER = 4 };

typedef struct ray_columns {
    float rays[8][SEARCHES];
    float t[SEARCHES], normal[3][SEARCHES], u[SEARCHES], v[SEARCHES];
    uint32_t primitive[SEARCHES], face[SEARCHES];
    uint8_t entering[SEARCHES];
} ray_columns;

static void ask_together(search *const *group, size_t count, const query *q) {
    ray_columns c;
    for (size_t i = 0; i < count; i++) {
        float numbers[8];
        memcpy(numbers, &group[i]->own, sizeof numbers);
        for (int k = 0; k < 8; k++) {
            c.rays[k][i] = numbers[k];
        }
    }
    rg_hits wanted = {.t = c.t, .entering = wants_sides(q) ? c.entering : nullptr};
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
    rg_first_hit_batch(&q->set->parts[group[0]->next->part],
                       &(rg_rays){count, c.rays[0], c.rays[1], c.rays[2], c.rays[3], c.rays[4], c.rays[5],
                                  c.rays[6], c.rays[7], 1},
                       &wanted);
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
static void ask_parts(search **going, size_t count, const query *q) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t part = going[first]->next->part;
        for (size_t i = first; i < count; i++) {
            if (going[i]->next->part == part) {
                search *found = going[i];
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

static rg_ray ray_at(const rg_rays *rays, size_t at) {
    return (rg_ray){{rays->ox[at], rays->oy[at], rays->oz[at]},
                    {rays->dx[at], rays->dy[at], rays->dz[at]},
                    rays->tmin ? rays->tmin[at] : 0,
                    rays->tmax ? rays->tmax[at] : INFINITY};
}

static void trace_batch(const rg_shape *shape, const rg_rays *rays, size_t begin, size_t end, march_plan plan,
                        const rg_hits *hits) {
    query q = query_for(shape, plan, wants_description(hits) || hits->entering);
    search searches[SEARCHES];
    size_t places[SEARCHES]; // Of each one's ray, or `end` while it has none.
    for (size_t i = 0; i < SEARCHES; i++) {
        places[i] = end;
    }
    for (size_t count = 1; count > 0;) {
        search *going[SEARCHES];
        count = 0;
        for (size_t i = 0; i < SEARCHES; i++) {
            search *s = &searches[i];
            while (places[i] == end ? begin < end : !find_next(s, q.set)) {
                if (places[i] == end) {
                    rg_ray ray = ray_at(rays, places[i] = begin++);
                    rg_hit so_far = answer_on(&q.set->rest, &q, &ray);
                    begin_search(s, &q, &ray, &so_far, false);
                } else {
                    rg_hit hit = end_search(s, &q);
                    store_one_answer(hits, places[i], &hit);
                    places[i] = end;
                }
            }
            going[count] = s;
            count += places[i] != end;
        }
        for (size_t i = 0; i < count; i++) {
            set_own_ray(going[i], q.set);
        }
        ask_parts(going, count, &q);
    }
}

const instance_routines EXPORTED(instances, routines, VARIANT) = {trace_single, trace_batch};
