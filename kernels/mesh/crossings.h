// Which side of a closed mesh a ray is on, from all of its crossings from some t on.
#ifndef RG_CROSSINGS_H
#define RG_CROSSINGS_H

#include "visits.h"

// Crossings this close together are one, as a share of the t of the triangle's farthest corner. Two triangles
// of one plane each round t by up to 4u of that, and the ninth u covers as_a_box_would().
#define COINCIDENT 0x1.2p-21F

// How well a triangle can stand for a crossing that goes one way.
typedef enum suitability { NO_TRIANGLE, FACES_OTHER_WAY, FACES_EITHER_WAY, FACES_THAT_WAY } suitability;

typedef struct face_choice {
    uint32_t triangle;
    suitability suits;
    bool is_from_front; // The ray meets the side that its winding points to.
    float gap;          // From t.
} face_choice;

typedef struct crossings {
    bool inside, was_inside; // Just after t, and just before.
    float next;              // The first crossing after t.
    float last;              // The last one before t, if it is within rounding of t.
    // The rest is of the triangles at t itself.
    uint32_t count;
    face_choice faces[2]; // For leaving, and for entering.
    bool is_buried;       // The bodies that are not crossed there make it inside.
    bool has_inner_face, has_partition;
    bool has_solid_face; // One of them is neither a cavity's nor a mere copy.
    bool has_corner;     // They are not all parallel. Only with no tolerance.
} crossings;

typedef struct body_winding {
    uint32_t body;
    bool is_crossed_at_t;
    int64_t after, before; // Sums of cycle coefficients.
} body_winding;

// A query allocates nothing, so where the ray has more bodies open at once, it takes a share of them at a
// time.
enum { OPEN_BODIES = 64 };

typedef struct winding_table {
    uint32_t share, shares; // It holds the bodies whose number is `share` modulo `shares`, a power of two.
    size_t count;
    bool overflowed;
    body_winding *bodies;
} winding_table;

INLINE void add_winding(winding_table *table, const triangle_role *role, bool is_from_front, bool is_at_t) {
    size_t i = 0;
    while (i < table->count && table->bodies[i].body != role->body) {
        i++;
    }
    if (i == OPEN_BODIES) {
        table->overflowed = true;
        return;
    }
    body_winding *winding = &table->bodies[i];
    if (i == table->count) {
        *winding = (body_winding){role->body};
        table->count++;
    }
    int32_t step = is_from_front ? -role->coefficient : role->coefficient;
    winding->before += step;
    winding->after += is_at_t ? 0 : step;
    winding->is_crossed_at_t |= is_at_t;
    if (!winding->is_crossed_at_t && !winds_around(winding->after)) {
        *winding = table->bodies[--table->count];
    }
}

// The side of an edge that the ray is on. One that meets the edge itself counts as moved by a hair, the same
// for every triangle, so that just one of two neighbours has it.
INLINE mask is_left_of(vec3 p, vec3 q) {
    real product = edge_product(p, q);
    real tie = vselect(below(splat(0), vabs(q.y - p.y)), q.y - p.y, p.x - q.x);
    return below(splat(0), vselect(below(splat(0), vabs(product)), product, tie));
}

// A face that is square to an axis is met at the t that a box with that face would be.
INLINE float as_a_box_would(const rg_mesh_arrays *arrays, uint32_t triangle, const ray_lanes *ray, float t) {
    rg_vec3 a = corner_of_triangle(arrays, triangle, 0);
    rg_vec3 b = corner_of_triangle(arrays, triangle, 1);
    rg_vec3 c = corner_of_triangle(arrays, triangle, 2);
    float square = t;
    if (a.x == b.x && a.x == c.x) {
        square = (a.x - ray->origin.x[0]) * (1 / ray->direction.x[0]);
    } else if (a.y == b.y && a.y == c.y) {
        square = (a.y - ray->origin.y[0]) * (1 / ray->direction.y[0]);
    } else if (a.z == b.z && a.z == c.z) {
        square = (a.z - ray->origin.z[0]) * (1 / ray->direction.z[0]);
    }
    return fabsf(square - t) <= 0x1p-21F * fabsf(t) ? square : t;
}

static inline bool are_parallel(const rg_mesh_arrays *arrays, uint32_t first, uint32_t second) {
    rg_vec3 a = rg_normal_of_triangle(arrays, first);
    rg_vec3 b = rg_normal_of_triangle(arrays, second);
    return fabsf(a.x * b.x + a.y * b.y + a.z * b.z) > 0.999F;
}

static inline void note_face(crossings *found, const mesh_data *m, face_choice met) {
    triangle_role role = role_of(m, met.triangle);
    found->has_inner_face |= role.is_partly_inner;
    found->has_partition |= role.is_partition;
    bool is_copy = role.coefficient == 0 && role.outward != 0;
    found->has_solid_face |= weight_of(m, role.body) > 0 && !is_copy;
    for (int entering = 0; entering < 2; entering++) {
        met.suits = role.outward == 0 || role.is_partly_inner ? FACES_EITHER_WAY : FACES_OTHER_WAY;
        if (role.outward == (met.is_from_front == entering ? 1 : -1)) {
            met.suits = FACES_THAT_WAY;
        }
        face_choice *best = &found->faces[entering];
        if (met.suits > best->suits || (met.suits == best->suits && met.gap < best->gap)) {
            *best = met;
        }
    }
}

INLINE void count_in_leaf(const mesh_traversal *w, const mesh_data *m, const ray_lanes *ray, float tolerance,
                          winding_table *table, crossings *found) {
    leaf_rows rows = rows_of_leaf(m, w->next, OWN_NUMBER(w, longest_axis));
    for (size_t at = 0; at < rows.count; at += LANES) {
        sheared_triangles s = cross_leaf(w, &rows, at);
        mask side = is_left_of(s.a, s.b);
        unsigned crossed = ~lane_bits((side ^ is_left_of(s.b, s.c)) | (side ^ is_left_of(s.c, s.a)));
        real window = vmax(vabs(s.a.z), vmax(vabs(s.b.z), vabs(s.c.z))) * tolerance * vabs(OWN(w, t_per_z));
        for (unsigned lanes = lane_bits(s.found.hit); lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            uint32_t triangle = m->triangles[rows.first + at + (size_t)lane];
            triangle_role role = role_of(m, triangle);
            if ((role.body & (table->shares - 1)) != table->share) {
                continue;
            }
            float t = as_a_box_would(&m->shown.arrays, triangle, ray, s.found.t[lane]);
            float gap = fabsf(t - ray->tmin[0]);
            bool is_at_t = gap <= window[lane];
            bool is_from_front = lane_bits(s.found.entering) >> lane & 1;
            if (is_at_t) {
                found->has_corner |= tolerance == 0 && found->faces[0].suits != NO_TRIANGLE &&
                                     !are_parallel(&m->shown.arrays, found->faces[0].triangle, triangle);
                note_face(found, m, (face_choice){triangle, .is_from_front = is_from_front, gap});
            }
            if (!(crossed >> lane & 1)) {
                continue;
            }
            if (is_at_t) {
                found->count++;
            } else if (t > ray->tmin[0]) {
                found->next = t < found->next ? t : found->next;
            } else {
                found->last = t > found->last ? t : found->last;
                continue;
            }
            add_winding(table, &role, is_from_front, is_at_t);
        }
    }
}

// Returns false if a share has too many bodies.
INLINE bool count_in_shares(const mesh_data *m, const ray_lanes *ray, float tolerance, uint32_t shares,
                            crossings *found) {
    *found = (crossings){.next = INFINITY, .last = -INFINITY};
    prepared_ray ready;
    make_ready(&ready, &m->frame, ray);
    int64_t after = 0;
    int64_t before = 0;
    int64_t uncrossed = 0;
    for (uint32_t share = 0; share < shares; share++) {
        body_winding bodies[OPEN_BODIES];
        winding_table table = {share, shares, .bodies = bodies};
        node_stack stack;
        mesh_traversal w = begin_traversal(&ready, -1, &stack);
        do {
            if (w.next & BVH_LEAF) {
                count_in_leaf(&w, m, ray, tolerance, &table, found);
                w.next = stack.children[--w.depth];
            } else {
                visit_node(&w, &m->tree.nodes[w.next]);
            }
        } while (w.next != NOWHERE && !table.overflowed);
        if (table.overflowed) {
            return false;
        }
        for (const body_winding *winding = bodies; winding < bodies + table.count; winding++) {
            int32_t weight = weight_of(m, winding->body);
            after += winds_around(winding->after) ? weight : 0;
            before += winds_around(winding->before) ? weight : 0;
            uncrossed += winding->is_crossed_at_t ? 0 : weight;
        }
    }
    found->inside = after > 0;
    found->was_inside = before > 0;
    found->is_buried = uncrossed > 0;
    return true;
}

// For a ray that fills every lane. The tolerance is 0 or COINCIDENT. The tree's boxes are grown by more than
// that, so the crossings just behind t are met too.
static __attribute__((noinline, unused)) crossings crossings_at(const mesh_data *m, const ray_lanes *given,
                                                                float t, float tolerance) {
    ray_lanes ray = {given->origin, given->direction, splat(t), splat(INFINITY)};
    crossings found;
    for (uint32_t shares = 1; !count_in_shares(m, &ray, tolerance, shares, &found);) {
        shares *= 2;
    }
    return found;
}

#endif
