#include "leaks.h"

#include "suites/rays/drawing.h"
#include "tally.h"

// Two pyramids on one ring, or the upper alone as an open fan. It is convex, and holds a ball of a quarter of
// its radius about its centre.
typedef struct spindle {
    v3 centre, ring[MOST_FACES / 2], tips[2];
    double radius;
    int sides;
    bool open;
    bool tidy; // Symmetric about (0, 0, 0), so that rays can meet its edges with no rounding at all.
} spindle;

static v3 representable(v3 v) {
    return v3_from(v3_rounded(v));
}

// The corners of a square at multiples of 45 degrees, or points that are about evenly spaced on the circle.
static v3 ring_direction(const spindle *s, int index, bool diagonal) {
    static const v3 EIGHTHS[] = {{1, 0, 0},  {1, 1, 0},   {0, 1, 0},  {-1, 1, 0},
                                 {-1, 0, 0}, {-1, -1, 0}, {0, -1, 0}, {1, -1, 0}};
    if (s->tidy) {
        return EIGHTHS[2 * index + diagonal];
    }
    double turn = 8.0 * index / s->sides;
    int eighth = (int)turn;
    return v3_unit(v3_between(v3_unit(EIGHTHS[eighth]), v3_unit(EIGHTHS[(eighth + 1) % 8]), turn - eighth));
}

static spindle draw_spindle(const shape_info *ball, rng *d) {
    spindle s = {.radius = ball->size / 2};
    s.tidy = one_in(d, 3);
    s.open = one_in(d, 3);
    s.sides = s.tidy ? 4 : 3 + one_of(d, MOST_FACES / 2 - 2);
    s.centre = s.tidy ? (v3){0} : ball->centre;
    v3 up = s.tidy ? v3_axis(one_of(d, 3)) : on_sphere(d);
    v3 across = v3_across(up);
    bool diagonal = one_in(d, 2);
    for (int i = 0; i < s.sides + 2; i++) {
        v3 flat = i < s.sides ? ring_direction(&s, i, diagonal) : (v3){0};
        v3 outward = i < s.sides ? v3_along(v3_scaled(across, flat.x), v3_cross(up, across), flat.y)
                                 : v3_scaled(up, i == s.sides ? 1 : -1);
        v3 *vertex = i < s.sides ? &s.ring[i] : &s.tips[i - s.sides];
        *vertex = representable(v3_along(s.centre, outward, s.radius * (s.tidy ? 1 : uniform(d, 0.85, 1))));
    }
    return s;
}

// The faces are wound to face the rays, for kernels that cull the others.
static small_mesh faces_of(const spindle *s, bool from_inside, rng *d) {
    small_mesh mesh = {.face_count = s->open ? s->sides : 2 * s->sides};
    for (int i = 0; i < mesh.face_count; i++) {
        bool reversed = (i >= s->sides) != from_inside;
        v3 corners[] = {s->tips[i / s->sides], s->ring[(i + reversed) % s->sides],
                        s->ring[(i + !reversed) % s->sides]};
        int first = one_of(d, 3);
        for (size_t k = 0; k < FACE_NUMBERS; k++) {
            mesh.faces[i][k] = (float)v3_at(corners[((size_t)first + k / 3) % 3], (int)(k % 3));
        }
    }
    return mesh;
}

// A segment between a point well inside and one well outside, through a shared edge or vertex.
static rg_ray draw_crossing(const spindle *s, bool from_inside, double reach, rng *d) {
    int side = one_of(d, s->sides);
    v3 tip = s->tips[s->open ? 0 : one_of(d, 2)];
    v3 other = !s->open && one_in(d, 3) ? s->ring[(side + 1) % s->sides] : tip;
    double least_share = s->open ? 0.3 : 0;
    double share = one_in(d, 3) ? s->open || one_in(d, 2) : uniform(d, least_share, 1);
    v3 target = v3_between(s->ring[side], other, share);
    // A tidy ray stays in the plane of the centre and the edge.
    v3 inner = v3_between(s->centre, one_in(d, 2) ? other : s->ring[side], uniform(d, -0.15, 0.15));
    inner = s->tidy ? inner : v3_along(s->centre, on_sphere(d), 0.15 * s->radius);
    v3 outer = v3_between(inner, target, 1 + any_magnitude(d, 0.25, reach));
    v3 origin = representable(from_inside ? inner : outer);
    return (rg_ray){v3_rounded(origin), v3_rounded(v3_unit(v3_sub(target, origin))), 0,
                    from_inside ? INFINITY : (float)v3_length(v3_sub(inner, origin))};
}

// A ray leaks if, in any one of the kernel's forms, it hits no face.
static void judge_leaks(verify_worker *x, const small_mesh *mesh) {
    const query *q = &x->config->query;
    judged_block *judged = &x->judged[0];
    *judged = (judged_block){0};
    for (form f = 0; f < FORM_COUNT; f++) {
        bool stopped[BLOCK_RAYS] = {false};
        for (int face = 0; face < mesh->face_count && (forms_to_run(q, RG_TRIANGLE) >> f & 1); face++) {
            answer answers[BLOCK_RAYS];
            read_block_answers(q, &x->blocks[face], f, answers);
            for (size_t i = 0; i < x->blocks[0].count; i++) {
                const rg_ray *ray = &x->blocks[0].rays[i];
                stopped[i] |= answers[i].hit.status == RG_HIT && answers[i].hit.t >= ray->tmin &&
                              answers[i].hit.t <= ray->tmax;
                judged->verdicts[i].forced_hit = true;
                if (face == mesh->face_count - 1 && !stopped[i]) {
                    judged->verdicts[i] = (verdict){INFINITY, FAULT_LEAK, .forced_hit = true};
                    judged->answers[i].hit.t = INFINITY;
                    judged->forms[i] = f;
                }
            }
        }
    }
}

fault examine_mesh(verify_worker *x, uint64_t seed, const working_range *range, uint64_t first,
                   size_t count) {
    rng d = make_rng(seed, UINT64_MAX, first);
    ray_source balls = {seed, one_in(&d, 2) ? FAMILY_SCALED : FAMILY_AIMED, RG_SPHERE, nullptr, *range};
    shape_info ball = draw_shape_info(&balls, first);
    spindle s = draw_spindle(&ball, &d);
    bool from_inside = one_in(&d, 2);
    small_mesh mesh = faces_of(&s, from_inside, &d);
    block *b = &x->blocks[0];
    for (size_t i = 0; i < count; i++) {
        b->rays[i] = draw_crossing(&s, from_inside, fmin(range->max_distance / 4, 100), &d);
    }
    for (int face = 0; face < mesh.face_count; face++) {
        block *each = &x->blocks[face];
        memmove(each->rays, b->rays, sizeof b->rays);
        rg_shape triangle = face_of(&mesh, face);
        begin_block(each, &triangle, count);
        x->from[face] = (provenance){SOURCE_MESHES, first, ball, .mesh = nullptr};
    }
    fault trouble = FAULT_NONE;
    if (run_counting_incidents(x, (size_t)mesh.face_count, &trouble) == (size_t)mesh.face_count) {
        judge_leaks(x, &mesh);
        x->from[0].mesh = &mesh;
        count_block(x, 0);
        x->from[0].mesh = nullptr;
    }
    return trouble;
}
