// One ray on one body, while its answer is being judged.
#ifndef ORACLE_RAY_CHECK_H
#define ORACLE_RAY_CHECK_H

#include "oracle/geometry.h"
#include "oracle/oracle.h"

// Stands for an infinite t: no binary32 answer lies beyond it.
#define T_LIMIT 0x1p128

// Stands for an error that has no upper bound.
#define UNBOUNDED_ERROR 1e100

// u L as a function of t: base + growth |t|. Errors are lengths divided by this.
typedef struct gauge {
    num base, growth;
    bool grows;
    bool adds_position; // For a march, L also includes |o + t d|.
} gauge;

// A point of the ray with its value.
typedef struct sample {
    num t;
    vec point;
    num value;
} sample;

// A ray and a hit as an instance sees them, from a frame that is not the world's.
typedef struct own_view {
    line ray;
    num lengths; // What the transforms above add to L.
    vec normal;  // Holds the one that was given, and all that its rounding in the world could have come from.
} own_view;

typedef struct ray_check {
    const rules *rules;
    const rg_shape *shape;
    const body *body;
    const rg_ray *given;
    const own_view *view; // If set, it stands for the given origin, direction and normal.
    line ray;
    gauge gauge;
    num tolerance;  // A march's, in world units; otherwise 0.
    num tmin, tmax; // Cut to where the body can matter.
    num horizon;    // The greatest |t| that can.
    num nearest;    // See geometry.nearest.
    sample start;   // At tmin.
    int side;       // The sign of the start's value, where it has one.

    num error;   // The greatest so far,
    fault fault; // and the rule that gave it.
} ray_check;

static inline sample sample_at(const ray_check *c, num t) {
    sample s = {.t = t, .point = point_at(&c->ray, t)};
    s.value = c->body->geometry->value(c->body, &s.point);
    return s;
}

static inline vec given_normal(const ray_check *c, const answer *given) {
    return c->view ? c->view->normal : exact3(given->hit.normal);
}

// The figure of a claim about given_normal(), which holds if it does for any normal that this may be.
static inline num at_best(const ray_check *c, num figure) {
    return c->view ? low_end(figure) : figure;
}

static inline num affine_unit(const gauge *g, num t) {
    return g->grows ? add(g->base, mul(g->growth, absolute(t))) : g->base;
}

static inline num position_unit(const ray_check *c, num t) {
    return scaled(norm(plus(exact3(c->given->origin), times(exact3(c->given->direction), t))),
                  unit_roundoff());
}

static inline num unit_without_slack(const ray_check *c, const gauge *g, num t) {
    return g->adds_position ? add(affine_unit(g, t), position_unit(c, t)) : affine_unit(g, t);
}

// u L at t, and as far as u of each coefficient moves a surface that is given by those.
static inline num unit_at(const ray_check *c, const gauge *g, num t) {
    num unit = unit_without_slack(c, g, t);
    if (!c->body->geometry->slack) {
        return unit;
    }
    vec point = point_at(&c->ray, t);
    return add(unit,
               scaled(c->body->geometry->slack(c->body, &point, scaled(unit, ERROR_LIMIT)), unit_roundoff()));
}

static inline num in_units(const ray_check *c, num length, num t) {
    return divide(length, unit_at(c, &c->gauge, t));
}

static inline void record_error(ray_check *c, fault kind, num error) {
    if (high(error) > high(c->error)) {
        c->fault = kind;
    }
    c->error = most(c->error, error);
}

static inline void record_fault(ray_check *c, fault kind) {
    record_error(c, kind, exact(UNBOUNDED_ERROR));
}

// For a rule that is checked only at the limit: its figure counts if the rule is broken, and not otherwise.
static inline void record_if_broken(ray_check *c, fault kind, num figure) {
    if (!within(figure, ERROR_LIMIT)) {
        record_error(c, kind, figure);
    }
}

static inline bool is_in_interval(const ray_check *c, float t) {
    const rg_ray *ray = c->given;
    return c->rules->open_interval ? ray->tmin < t && t < ray->tmax
                                   : ray->tmin <= t && t <= ray->tmax && isfinite(t);
}

// For a shape that is no composition, whose faces are its primitives.
static inline bool names_face(const answer *given, uint32_t index) {
    return (!(given->has & HAS_PRIMITIVE) || given->hit.primitive == index) &&
           (!(given->has & HAS_FACE) || given->hit.face == index);
}

// Whether it is the answer that `inside-zero` gives for a ray that starts inside.
static inline bool hits_at_once(const rules *how, const rg_ray *ray, const answer *given) {
    return how->inside == INSIDE_ZERO && given->hit.status == RG_HIT &&
           (given->hit.t == ray->tmin || given->hit.t == 0);
}

// Halves the number of binades where the ends are far apart, and the length otherwise.
static inline double split_between(double from, double to, double least_scale) {
    double near = fmax(fmin(fabs(from), fabs(to)), least_scale);
    double far = fmax(fabs(from), fabs(to));
    if (from < 0 && to > 0) {
        return 0;
    }
    return far > 64 * near ? copysign(sqrt(near) * sqrt(far), from + to) : from / 2 + to / 2;
}

// How much of an answer a search needs. It may stop once the result is below `floor` or above `ample`.
typedef struct goal {
    double floor, ample;
    double threshold; // The value that the result will be compared with.
} goal;

typedef struct dip {
    num depth; // The greatest (level - side * value) / (u L) on a stretch of the ray.
    num t;     // Where it comes closest to that.
} dip;

#define deepest TYPED(deepest)
#define quadric_dip TYPED(quadric_dip)
#define judge_curved_sheet TYPED(judge_curved_sheet)
#define skip_error TYPED(skip_error)
#define judge_exact TYPED(judge_exact)
#define judge_claim TYPED(judge_claim)
#define judge_under_convention TYPED(judge_under_convention)
#define barycentric_distance TYPED(barycentric_distance)
#define normal_length_figure TYPED(normal_length_figure)
#define judge_by_formula TYPED(judge_by_formula)
#define judge_march TYPED(judge_march)
#define march_tolerance TYPED(march_tolerance)
#define judge_local_claim TYPED(judge_local_claim)
#define judge_difference_normal TYPED(judge_difference_normal)
#define judge_composition TYPED(judge_composition)
#define judge_mesh TYPED(judge_mesh)
#define judge_in_pieces TYPED(judge_in_pieces)
#define judge_by_kind TYPED(judge_by_kind)
#define begin_check_in_view TYPED(begin_check_in_view)
#define locate_on_triangle TYPED(locate_on_triangle)
#define fixed_step TYPED(fixed_step)
#define missed_stretch_error TYPED(missed_stretch_error)
#define sign_change_error TYPED(sign_change_error)
#define begin_ray_check TYPED(begin_ray_check)

// Whether the other answer would be a fault: each is so if it exceeds the limit.
typedef struct forcing {
    num hit, miss;
} forcing;

void begin_ray_check(ray_check *c, const rules *how, const rg_shape *shape, const body *b, const rg_ray *ray,
                     num tolerance);

// For an exact answer. With no view, the frame is the world's.
void begin_check_in_view(ray_check *c, const rules *how, const rg_shape *shape, const body *b,
                         const rg_ray *ray, const own_view *view);

// Searches the stretch from the start to `end`.
dip deepest(const ray_check *c, const gauge *g, const sample *end, int side, num level, goal wanted);
dip quadric_dip(const ray_check *c, const gauge *g, const sample *end, int side, num level, double threshold);

// Rule 2: the error of passing from the start to `end` with no hit. Above `ample` it may be left unbounded.
num skip_error(const ray_check *c, const gauge *g, const sample *end, double ample);

// Each of these records the answer's errors in the check.
forcing judge_exact(ray_check *c, const answer *given);
forcing judge_curved_sheet(ray_check *c, const answer *given);
forcing judge_by_formula(ray_check *c, const answer *given);
forcing judge_composition(ray_check *c, const answer *given);
forcing judge_in_pieces(ray_check *c, const answer *given); // For any composition: see composite/pieces.c.
forcing judge_by_kind(ray_check *c, const answer *given);   // Chooses among them.
forcing judge_mesh(ray_check *c, const answer *given);
forcing judge_march(ray_check *c, const answer *given);

// Applies the kernel's declared convention, if it has one, on top of the rules that `judge_plainly` applies.
forcing judge_under_convention(ray_check *c, const answer *given,
                               forcing (*judge_plainly)(ray_check *, const answer *));

// From a point to the one of the triangle that the hit's u and v name.
num barycentric_distance(const rg_vec3 corners[3], const vec *point, const rg_hit *hit);

// Sets u and v for a point that is on the triangle.
void locate_on_triangle(const rg_vec3 corners[3], const vec *point, rg_hit *hit);

// Not in the body's frame, but in that of the shape's numbers.
static inline vec given_point_at(const ray_check *c, num t) {
    return c->view ? point_at(&c->view->ray, t)
                   : plus(exact3(c->given->origin), times(exact3(c->given->direction), t));
}

#ifdef ORACLE_MPFR
// The true first crossing of a simple shape or a mesh. Its normal is in the view's frame.
rg_hit true_hit_in_view(const rg_shape *shape, const rg_ray *ray, const own_view *view);
rg_hit true_hit_on_mesh(const rg_mesh *mesh, const rg_ray *ray, const own_view *view);
#endif

// Rule 3, for a hit at `point` that may lie `reach` from the surface point it describes.
void judge_claim(ray_check *c, const answer *given, const vec *point, num reach);

void judge_local_claim(ray_check *c, claim claimed, const vec *point, num reach);

// A marched normal against half the central difference, where `unit` is u L.
void judge_difference_normal(ray_check *c, const answer *given, vec rise, num unit);

// For a value that is not a distance: one step in t; the error of passing from the start to `end` with no
// hit; and the error of a hit at t.
num fixed_step(const ray_check *c);
num missed_stretch_error(const ray_check *c, const sample *end);
num sign_change_error(const ray_check *c, num t);

num normal_length_figure(vec normal);

static inline void judge_normal_length(ray_check *c, const answer *given) {
    if (given->has & HAS_NORMAL) {
        record_if_broken(c, FAULT_NORMAL, normal_length_figure(exact3(given->hit.normal)));
    }
}

num march_tolerance(const body *b, const rg_march_options *options);

#endif
