// A composition as the pieces that a ray hits wherever they lie: its solid, its joined sheets, and each
// instance. A hit must be right on one of them, and the others must let the ray get that far.
//
// An instance is judged in its own frame, as its shape would be alone. From outside them all, the solids of a
// union can be taken so too.
#include "enclose.h"
#include "oracle/internal.h"
#include "oracle/rules/ray_check.h"

typedef struct piece {
    const part *leaf; // Of an instance; otherwise null.
    rg_shape shape;
    own_view view;
} piece;

typedef struct piece_walk {
    const ray_check *whole;
    const assembly *assembly;
    double to; // Pieces that the ray is clear of until this t may be left out.
    bool solids_are_instances;
    void (*visit)(const piece *, void *);
    void *context;
} piece_walk;

// The margin is many times the epsilon of any leaf below: each transform adds at most twice these lengths to
// its L, and a matrix stretches that.
static bool may_come_near(const piece_walk *w, const bounding_ball *ball, const own_view *view) {
    if (isinf(ball->radius)) {
        return true;
    }
    double along = 0;
    double lengths = ball->radius + estimate(view->lengths);
    double from[3];
    double step[3];
    for (int i = 0; i < 3; i++) {
        from[i] = estimate(component(view->ray.origin, i)) - ball->centre[i];
        step[i] = estimate(component(view->ray.direction, i));
        along -= from[i] * step[i];
        lengths += fabs(from[i]) + 2 * fabs(ball->centre[i]);
    }
    double t =
        fmin(fmax(along / (step[0] * step[0] + step[1] * step[1] + step[2] * step[2]), w->whole->given->tmin),
             w->to);
    double margin = 8 * ERROR_LIMIT * unit_roundoff() * (1 + w->assembly->transforms) * w->assembly->stretch *
                    (lengths + w->assembly->offsets);
    return isfinite(t) && hypot(hypot(from[0] + t * step[0], from[1] + t * step[1]), from[2] + t * step[2]) <=
                              ball->radius + margin;
}

static own_view view_within(const part *p, const own_view *outer) {
    body room;
    const body *matrix = has_matrix(p) ? body_of(p, &room) : nullptr;
    own_view inner = {
        {point_within(p, matrix, outer->ray.origin), direction_within(p, matrix, outer->ray.direction)}};
    num above = p->op == SCALE || p->op == AFFINE ? divide(outer->lengths, exact(p->amount)) : outer->lengths;
    inner.lengths = add(add(above, norm(direction_within(p, matrix, offset_of(p)))), norm(inner.ray.origin));
    return inner;
}

// The mesh's rules need exact numbers. Those within 2^-16 u of the ray's will do, as no error shows that.
static vec as_doubles(vec v, num length) {
    double width = high(sub(v.x, v.x)) + high(sub(v.y, v.y)) + high(sub(v.z, v.z));
    if (width > 0x1p-16 * unit_roundoff() * high(length)) {
        give_up();
    }
    return (vec){exact(estimate(v.x)), exact(estimate(v.y)), exact(estimate(v.z))};
}

static void visit_instances(const piece_walk *w, const part *p, const own_view *view) {
    if (!p->has_instance || (p->op == LEAF && !w->solids_are_instances) ||
        !may_come_near(w, &p->reach, view)) {
        return;
    }
    number_mark mark = mark_numbers();
    own_view inner = is_map(p) ? view_within(p, view) : *view;
    for (size_t i = 0; i < p->count; i++) {
        visit_instances(w, &p->children[i], &inner);
    }
    if (p->count == 0) {
        inner.ray.origin = as_doubles(inner.ray.origin, inner.lengths);
        inner.ray.direction = as_doubles(inner.ray.direction, norm(inner.ray.direction));
        inner.ray.speed = norm(inner.ray.direction);
        w->visit(&(piece){p, {p->node->kind, .as = p->node->as.leaf}, inner}, w->context);
    }
    rewind_numbers(mark);
}

// A kernel may take a start that is within epsilon of a solid for one inside it. The composition's L is no
// less than a quarter of any part's.
static bool starts_outside_all(const ray_check *c, const assembly *a) {
    return a->solids == 1 ||
           exceeds(c->start.value, 4 * ERROR_LIMIT * high(affine_unit(&c->gauge, c->start.t)));
}

static void visit_pieces(const ray_check *c, double to, void (*visit)(const piece *, void *), void *context) {
    const assembly *a = assembly_of(c->shape);
    piece_walk w = {c, a, to, a->has_solid_instances && starts_outside_all(c, a), visit, context};
    if (c->shape->as.composition->sheets) {
        visit(&(piece){.shape = {RG_MESH, .as.mesh = c->shape->as.composition->sheets}}, context);
    }
    if (a->root.has_solid && !w.solids_are_instances) {
        visit(&(piece){.shape = *c->shape}, context);
    }
    visit_instances(&w, &a->root,
                    &(own_view){{exact3(c->given->origin), exact3(c->given->direction)}, exact(0)});
}

// In doubles, since each piece's numbers are given back.
typedef struct finding {
    double least, most; // The error's ends.
    fault fault;
    bool is_hit_forced, is_miss_forced;
} finding;

static finding judge_piece(const ray_check *whole, const piece *on, answer given, float tmax) {
    rg_ray ray = *whole->given;
    ray.tmax = tmax;
    own_view view = on->view;
    if (on->leaf && (given.has & HAS_NORMAL)) {
        view.normal = blurred_normal(on->leaf, given.hit.normal, 1);
    }
    bool is_named = !on->leaf || !(given.has & HAS_PRIMITIVE) || given.hit.primitive == on->leaf->primitive;
    given.has &= on->leaf ? ~(unsigned)HAS_PRIMITIVE : ~0U;
    body b;
    make_body(&b, &on->shape);
    ray_check c;
    begin_check_in_view(&c, whole->rules, &on->shape, &b, &ray, on->leaf ? &view : nullptr);
    forcing forced;
    if (on->shape.kind == RG_COMPOSITION) {
        forced = judge_composition(&c, &given);
    } else {
        forced =
            b.geometry->sheet ? judge_under_convention(&c, &given, judge_by_kind) : judge_by_kind(&c, &given);
    }
    judge_normal_length(&c, &given);
    if (!is_named && !exceeds(c.error, ERROR_LIMIT)) {
        record_fault(&c, FAULT_PRIMITIVE);
    }
    return (finding){low(c.error), high(c.error), c.fault, exceeds(forced.hit, ERROR_LIMIT),
                     exceeds(forced.miss, ERROR_LIMIT)};
}

typedef struct trial {
    ray_check *whole;
    const answer *given;
    finding best;       // The hit on the piece that suits it best, and then also the way past the others.
    const void *hit_on; // That piece.
} trial;

static const void *identity_of(const piece *p) {
    return p->leaf ? (const void *)p->leaf : (const void *)p->shape.as.mesh;
}

// Where no piece is right, the fault is that of one whose surface the hit is on, if there is one.
static bool is_closer(const finding *a, const finding *b) {
    if (a->least > ERROR_LIMIT && b->least > ERROR_LIMIT &&
        (a->fault == FAULT_OFF_SURFACE) != (b->fault == FAULT_OFF_SURFACE)) {
        return b->fault == FAULT_OFF_SURFACE;
    }
    return a->least < b->least;
}

static void try_as_hit_on(const piece *p, void *context) {
    trial *all = context;
    // A march stops only on the solid.
    bool may_stop_here = all->given->hit.status == RG_HIT || p->shape.kind == RG_COMPOSITION;
    if (all->best.most > ERROR_LIMIT && may_stop_here) {
        finding found = judge_piece(all->whole, p, *all->given, all->whole->given->tmax);
        if (!all->hit_on || found.most <= ERROR_LIMIT || is_closer(&found, &all->best)) {
            all->best = found;
            all->hit_on = identity_of(p);
        }
    }
}

static void try_as_passed(const piece *p, void *context) {
    trial *all = context;
    const answer *given = all->given;
    if (identity_of(p) == all->hit_on) {
        return;
    }
    bool misses = given->hit.status == RG_MISS;
    finding found =
        judge_piece(all->whole, p, (answer){.hit.status = RG_MISS, .marches_parts = given->marches_parts},
                    misses ? all->whole->given->tmax : given->hit.t);
    finding *best = &all->best;
    if (found.most > best->most) {
        best->fault = !misses && found.fault == FAULT_MISSED ? FAULT_SKIPPED : found.fault;
    }
    *best =
        (finding){fmax(best->least, found.least), fmax(best->most, found.most), best->fault,
                  best->is_hit_forced || found.is_hit_forced, best->is_miss_forced && found.is_miss_forced};
}

forcing judge_in_pieces(ray_check *c, const answer *given) {
    const assembly *a = assembly_of(c->shape);
    if (!a->root.has_instance && !c->shape->as.composition->sheets) {
        return judge_composition(c, given);
    }
    bool stopped = given->hit.status != RG_MISS;
    if (stopped && !is_in_interval(c, given->hit.t)) {
        record_fault(c, FAULT_INTERVAL);
        return (forcing){exact(0), exact(0)};
    }
    trial all = {c, given, {UNBOUNDED_ERROR, UNBOUNDED_ERROR, FAULT_OFF_SURFACE}};
    double to = stopped ? given->hit.t : c->given->tmax;
    if (stopped) {
        visit_pieces(c, to, try_as_hit_on, &all);
    } else {
        all.best = (finding){.is_miss_forced = true};
    }
    if (all.best.least <= ERROR_LIMIT) {
        visit_pieces(c, to, try_as_passed, &all);
    }
    record_error(c, all.best.fault, hull(exact(all.best.least), exact(all.best.most)));
    return (forcing){exact(all.best.is_hit_forced ? UNBOUNDED_ERROR : 0),
                     exact(all.best.is_miss_forced && !stopped ? UNBOUNDED_ERROR : 0)};
}

#ifdef ORACLE_MPFR
typedef struct nearest_hit {
    const rg_ray *ray;
    rg_hit hit;
} nearest_hit;

static void take_if_nearer(const piece *p, void *context) {
    nearest_hit *so_far = context;
    rg_hit hit = p->shape.kind == RG_COMPOSITION
                     ? true_hit_on_composition(&p->shape, so_far->ray)
                     : true_hit_in_view(&p->shape, so_far->ray, p->leaf ? &p->view : nullptr);
    if (hit.t < so_far->hit.t && p->leaf) {
        vec normal = normal_in_world(p->leaf, exact3(hit.normal));
        normal = direction_of(normal, norm(normal));
        hit.normal = (rg_vec3){tidy_component(estimate(normal.x)), tidy_component(estimate(normal.y)),
                               tidy_component(estimate(normal.z))};
        hit.primitive = p->leaf->primitive;
    }
    so_far->hit = hit.t < so_far->hit.t ? hit : so_far->hit;
}

rg_hit true_hit_in_pieces(const rg_shape *composition, const rg_ray *ray) {
    if (!composition->as.composition->has_sheets && !assembly_of(composition)->has_solid_instances) {
        return true_hit_on_composition(composition, ray);
    }
    body b;
    make_body(&b, composition);
    ray_check c;
    const rules exactly = {0};
    begin_check_in_view(&c, &exactly, composition, &b, ray, nullptr);
    nearest_hit found = {ray, {.status = RG_MISS, .t = INFINITY}};
    visit_pieces(&c, ray->tmax, take_if_nearer, &found);
    has_given_up();
    return found.hit;
}
#endif
