// What lies on each side of each piece. From that come the bodies' weights, the way that each triangle faces,
// and the solid's boundary.
#include "bvh/boxes.h"
#include "inside.h"

#include <math.h>
#include <stdlib.h>

typedef struct winding {
    int64_t sum;
    bool is_listed;
} winding;

// A ray along an axis, from a point beside a piece.
typedef struct side_probe {
    shells *shells;
    wide3 origin;
    int axis;
    double direction;      // 1 or -1.
    uint32_t skipped_body; // Or NONE.
    winding *windings;     // For each body.
    LIST(uint32_t)
    around; // The bodies whose windings are listed. In the end, those that wind about the origin.
} side_probe;

static side_probe new_probe(shells *s) {
    return (side_probe){s, .windings = rg_new_array(s, s->bodies.count, sizeof(winding))};
}

static void free_probe(side_probe *p) {
    free(p->windings);
    free(p->around.items);
}

static void add_winding(side_probe *p, uint32_t body, int64_t step) {
    if (!p->windings[body].is_listed) {
        p->windings[body].is_listed = true;
        APPEND(p->shells, p->around, body);
    }
    p->windings[body].sum += step;
}

// Neighbours get opposite areas for the edge that they share, and a tie goes to just one of them.
static void cross_triangle(void *context, uint32_t triangle) {
    side_probe *p = context;
    const triangle_role *role = &p->shells->mesh->roles[triangle];
    if (role->body == p->skipped_body) {
        return;
    }
    wide3 corners[3];
    for (size_t i = 0; i < 3; i++) {
        wide3 v = moved(widened(corner_of_triangle(p->shells->arrays, triangle, i)), p->origin, -1);
        corners[i] =
            (wide3){axis_of(v, (p->axis + 1) % 3), axis_of(v, (p->axis + 2) % 3), axis_of(v, p->axis)};
    }
    int turns = 0;
    double depth = 0;
    for (int i = 0; i < 3; i++) {
        wide3 from = corners[i];
        wide3 to = corners[(i + 1) % 3];
        double area = from.x * to.y - from.y * to.x;
        double tie = to.y != from.y ? to.y - from.y : from.x - to.x;
        turns += (area != 0 ? area : tie) > 0 ? 1 : -1;
        depth += area * corners[(i + 2) % 3].z;
    }
    if (abs(turns) == 3 && depth * turns * p->direction > 0) {
        add_winding(p, role->body, turns * p->direction > 0 ? role->coefficient : -role->coefficient);
    }
}

// By the shortest way out of the mesh's box.
static void cast(side_probe *p) {
    const rg_prepared *box = &p->shells->mesh->prepared;
    wide3 to_lower = moved(p->origin, widened(box->lower), -1);
    wide3 to_upper = moved(widened(box->upper), p->origin, -1);
    double shortest = INFINITY;
    for (int way = 0; way < 6; way++) {
        double length = axis_of(way < 3 ? to_lower : to_upper, way % 3);
        if (length < shortest) {
            shortest = length;
            p->axis = way % 3;
            p->direction = way < 3 ? -1 : 1;
        }
    }
    wide3 end = moved(p->origin, widened(unit_along(p->axis)), 2 * fabs(shortest) * p->direction);
    rg_search_box(p->shells, &(box_search){p->direction < 0 ? end : p->origin,
                                           p->direction < 0 ? p->origin : end, cross_triangle, p});
}

// Finds the bodies about a point in front of the piece (side 1) or behind it (-1). A body of one patch lies
// behind its own faces, however thin it is.
static void look_beside(side_probe *p, const piece *at, int side) {
    shells *s = p->shells;
    for (size_t i = 0; i < p->around.count; i++) {
        p->windings[p->around.items[i]] = (winding){0};
    }
    p->around.count = 0;
    const triangle_role *role = &s->mesh->roles[at->triangle];
    p->skipped_body = s->bodies.items[role->body].patch_count == 1 ? role->body : NONE;
    if (p->skipped_body != NONE) {
        add_winding(p, role->body, role->coefficient == -side);
    }
    rounded_plane plane = rg_plane_of(s->arrays, at->triangle);
    p->origin = moved(at->point, plane.normal, side * coincidence_gap(s, plane) / rg_norm(plane.normal));
    cast(p);
    size_t kept = 0;
    for (size_t i = 0; i < p->around.count; i++) {
        uint32_t body = p->around.items[i];
        if (winds_around(p->windings[body].sum)) {
            p->around.items[kept++] = body;
        } else {
            p->windings[body] = (winding){0};
        }
    }
    p->around.count = kept;
}

void rg_trust_windings(shells *s) {
    side_probe p = new_probe(s);
    int64_t *last_windings = rg_new_array(s, s->bodies.count, sizeof *last_windings);
    for (const piece *at = s->pieces.items; at < s->pieces.items + s->pieces.count && !s->problem; at++) {
        uint32_t body = body_of(s, at->triangle);
        bool *is_trusted = &s->bodies.items[body].keeps_winding;
        bool bounds_something = false;
        for (int side = -1; side <= 1 && *is_trusted; side += 2) {
            look_beside(&p, at, side);
            int64_t sum = p.windings[body].sum;
            *is_trusted = sum * last_windings[body] >= 0;
            last_windings[body] = sum != 0 ? sum : last_windings[body];
            bounds_something |= sum != 0;
        }
        *is_trusted &= bounds_something;
    }
    free(last_windings);
    free_probe(&p);
}

// A piece, and the size of its body's box.
typedef struct ranked_piece {
    double size;
    uint32_t body, piece;
} ranked_piece;

static int by_falling_size(const void *first, const void *second) {
    const ranked_piece *a = first;
    const ranked_piece *b = second;
    if (a->size != b->size) {
        return a->size < b->size ? 1 : -1;
    }
    return (a->body > b->body) - (a->body < b->body);
}

// Each body's pieces lie together, after those of any body that could hold it.
static ranked_piece *rank_pieces(shells *s) {
    ranked_piece *ranked = rg_new_array(s, s->pieces.count, sizeof *ranked);
    rg_box *boxes = rg_new_array(s, s->bodies.count, sizeof *boxes);
    if (ranked && boxes) {
        for (size_t i = 0; i < s->bodies.count; i++) {
            boxes[i] = (rg_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
        }
        for (uint32_t i = 0; i < s->arrays->triangle_count; i++) {
            if (is_original(s, i)) {
                boxes[body_of(s, i)] = rg_box_hull(boxes[body_of(s, i)], box_of_triangle(s->arrays, i));
            }
        }
        for (uint32_t i = 0; i < s->pieces.count; i++) {
            uint32_t body = body_of(s, s->pieces.items[i].triangle);
            ranked[i] = (ranked_piece){rg_box_diagonal(boxes[body]), body, i};
        }
        qsort(ranked, s->pieces.count, sizeof *ranked, by_falling_size);
    }
    free(boxes);
    return ranked;
}

// The weight of the bodies that lie on both sides of all these pieces. Their own body has none yet.
static int32_t weight_of_holders(side_probe *p, const ranked_piece *pieces, size_t count, uint32_t *holders) {
    const shells *s = p->shells;
    size_t holder_count = 0;
    for (size_t i = 0; i < 2 * count && (i == 0 || holder_count > 0); i++) {
        look_beside(p, &s->pieces.items[pieces[i / 2].piece], i % 2 ? -1 : 1);
        const uint32_t *candidates = i == 0 ? p->around.items : holders;
        size_t candidate_count = i == 0 ? p->around.count : holder_count;
        holder_count = 0;
        for (size_t k = 0; k < candidate_count; k++) {
            if (p->windings[candidates[k]].is_listed && s->mesh->weights[candidates[k]] != 0) {
                holders[holder_count++] = candidates[k];
            }
        }
    }
    int32_t weight = 0;
    for (size_t k = 0; k < holder_count; k++) {
        weight += s->mesh->weights[holders[k]];
    }
    return weight;
}

// A body in solid brings the sum down to 0, and any other brings it up to 1.
static void weigh_bodies(shells *s, side_probe *p) {
    ranked_piece *ranked = rank_pieces(s);
    uint32_t *holders = rg_new_array(s, s->bodies.count, sizeof *holders);
    for (size_t first = 0, end = 0; first < s->pieces.count && !s->problem; first = end) {
        while (end < s->pieces.count && ranked[end].body == ranked[first].body) {
            end++;
        }
        int32_t held_in = weight_of_holders(p, ranked + first, end - first, holders);
        s->mesh->weights[ranked[first].body] = (held_in <= 0) - held_in;
    }
    free(holders);
    free(ranked);
}

static bool is_inside_beside(side_probe *p, const piece *at, int side) {
    look_beside(p, at, side);
    int64_t sum = 0;
    for (size_t i = 0; i < p->around.count; i++) {
        sum += p->shells->mesh->weights[p->around.items[i]];
    }
    return sum > 0;
}

// What a region's pieces are, as bits. They face as its patch does, or against it.
enum { FACES_WITH_PATCH = 1, FACES_AGAINST_PATCH = 2, THIN = 4, INNER = 8 };

static uint8_t classify(side_probe *p, const piece *at) {
    const shells *s = p->shells;
    bool in_front = is_inside_beside(p, at, 1);
    bool behind = is_inside_beside(p, at, -1);
    if (in_front != behind) {
        return behind == (s->triangles[at->triangle].turn > 0) ? FACES_WITH_PATCH : FACES_AGAINST_PATCH;
    }
    return behind || s->mesh->weights[body_of(s, at->triangle)] < 0 ? INNER : THIN;
}

static void give_role(shells *s, uint32_t triangle, const uint8_t *kinds) {
    uint32_t original = s->triangles[triangle].original;
    triangle_role *role = &s->mesh->roles[triangle];
    if (original == NONE) {
        return;
    }
    int kind = kinds[s->regions[original]];
    int with_patch = ((kind & ~INNER) == FACES_WITH_PATCH) - ((kind & ~INNER) == FACES_AGAINST_PATCH);
    role->outward = (int8_t)(with_patch * s->triangles[triangle].turn);
    role->is_partly_inner = kind & INNER;
    role->is_partition = s->bodies.items[role->body].has_open_edge &&
                         !s->patches.items[s->triangles[triangle].patch].has_surface;
}

static void make_boundary(shells *s) {
    LIST(rg_vec3) vertices = {0};
    for (uint32_t i = 0; i < 3 * s->arrays->triangle_count; i++) {
        if (is_original(s, i / 3) && !s->mesh->roles[i / 3].is_partly_inner) {
            APPEND(s, vertices, corner_of_triangle(s->arrays, i / 3, i % 3));
        }
    }
    for (size_t i = 0; i < 3 * s->pieces.count; i++) {
        const piece *at = &s->pieces.items[i / 3];
        if (!at->is_inner && s->mesh->roles[at->triangle].is_partly_inner) {
            APPEND(s, vertices, at->corners[i % 3]);
        }
    }
    uint32_t *corners = rg_new_array(s, vertices.count, sizeof *corners);
    if (!s->problem) {
        for (uint32_t i = 0; i < vertices.count; i++) {
            corners[i] = i;
        }
        rg_shape boundary =
            rg_make_mesh(&(rg_mesh_arrays){vertices.items, vertices.count, corners, vertices.count / 3}, 1);
        s->mesh->boundary = boundary.as.mesh;
        s->problem = boundary.problem ? NO_ROOM : nullptr;
    }
    free(corners);
    free(vertices.items);
}

void rg_find_sides(shells *s) {
    side_probe p = new_probe(s);
    uint8_t *kinds = rg_new_array(s, s->arrays->triangle_count, sizeof *kinds);
    s->mesh->weights = rg_new_array(s, s->bodies.count, sizeof *s->mesh->weights);
    weigh_bodies(s, &p);
    unsigned all_kinds = 0;
    for (piece *at = s->pieces.items; at < s->pieces.items + s->pieces.count && !s->problem; at++) {
        uint8_t kind = classify(&p, at);
        at->is_inner = kind == INNER;
        s->patches.items[s->triangles[at->triangle].patch].has_surface |= !at->is_inner;
        kinds[at->triangle] |= kind;
        all_kinds |= kind;
    }
    if (!s->problem && !(all_kinds & (FACES_WITH_PATCH | FACES_AGAINST_PATCH))) {
        s->problem = NO_VOLUME;
    }
    for (uint32_t i = 0; i < s->arrays->triangle_count && !s->problem; i++) {
        give_role(s, i, kinds);
    }
    if (!s->problem && all_kinds & INNER) {
        make_boundary(s);
    }
    free(kinds);
    free_probe(&p);
}
