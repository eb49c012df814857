#include "shrink.h"

#include "formats/scene.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct shrinking {
    const verify_plan *plan;
    verify_worker *verify_worker;
    finding *best;
} shrinking;

// A case is not traded for one that is only just a fault, or whose right answer is less clear.
static bool try_case(const shrinking *s, rg_shape shape, rg_ray ray, double size) {
    const finding *best = s->best;
    if (shape.problem || !is_meaningful(&ray)) {
        return false;
    }
    adapt_ray(conventions_for(&s->plan->config, shape.kind), &ray);
    finding tried = *best;
    tried.shape = shape;
    tried.ray = ray;
    tried.features.size = size;
    examine_again(s->verify_worker, &tried);
    const verdict *v = &tried.verdict;
    // Round numbers bring these traits with them. Any other that is new would make it another failure.
    const unsigned harmless =
        1U << TRAIT_ZERO_COMPONENT | 1U << TRAIT_ALONG_AXIS | 1U << TRAIT_FROM_INSIDE | ~0U << TRAIT_SIGNS;
    bool kept =
        v->fault == best->verdict.fault && v->error >= fmin(best->verdict.error, 2 * ERROR_LIMIT) &&
        (v->forced_hit || v->forced_miss || !(best->verdict.forced_hit || best->verdict.forced_miss)) &&
        (tried.features.traits & ~best->features.traits & ~harmless) == 0 &&
        (s->plan->scene || is_within(&tried.features, &s->plan->range));
    if (kept) {
        *s->best = tried;
    }
    return kept;
}

static void try_moving(const shrinking *s, double factor, v3 by) {
    try_case(s, moved_shape(&s->best->shape, factor, by), moved_ray(&s->best->ray, factor, by),
             s->best->features.size * factor);
}

static float to_digits(float x, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, x);
    return digits == 0 ? 0 : strtof(text, nullptr);
}

// The numbers of the shape come first, and then the ray's.
static void try_rounding(const shrinking *s, int which) {
    for (int digits = 0; digits < 7; digits++) {
        rg_definition definition = s->best->shape.as;
        float ray_numbers[8];
        memcpy(ray_numbers, &s->best->ray, sizeof ray_numbers);
        float *number =
            which < RG_MAX_NUMBERS ? &definition.numbers[which] : &ray_numbers[which - RG_MAX_NUMBERS];
        if (!isfinite(*number) || to_digits(*number, digits) == *number) {
            return;
        }
        *number = to_digits(*number, digits);
        rg_ray ray;
        memcpy(&ray, ray_numbers, sizeof ray);
        if (try_case(
                s, which < RG_MAX_NUMBERS ? rg_make_shape(s->best->shape.kind, &definition) : s->best->shape,
                ray, s->best->features.size)) {
            return;
        }
    }
}

// The same ray and sphere, turned so that the ray runs along x: a sphere looks the same from every side.
static void try_straightening(const shrinking *s) {
    const finding *f = s->best;
    v3 centre = v3_from(f->shape.as.sphere.centre);
    v3 d = v3_from(f->ray.direction);
    v3 offset = v3_sub(v3_from(f->ray.origin), centre);
    v3 turned = {v3_dot(offset, v3_unit(d)), v3_length(v3_cross(offset, v3_unit(d))), 0};
    float speed = f->features.traits >> TRAIT_NONUNIT & 1 ? (float)v3_length(d) : 1;
    try_case(s, f->shape,
             (rg_ray){v3_rounded(v3_add(centre, turned)), {speed, 0, 0}, f->ray.tmin, f->ray.tmax},
             f->features.size);
}

bool isolate(verify_worker *x, finding *f) {
    if (!x->config->query.subject->plugin || !is_batch(f->form) ||
        is_sampled(&x->config->query, f->shape.kind) || f->mesh.face_count > 0 ||
        f->verdict.fault == FAULT_HUNG) {
        return true;
    }
    for (int further = f->batch.is_further; further < 2; further++) {
        finding alone = *f;
        alone.batch.is_further = further;
        examine_again(x, &alone);
        if (alone.verdict.fault != FAULT_NONE) {
            *f = alone;
            return true;
        }
    }
    return false;
}

void shrink(const verify_plan *plan, verify_worker *x, finding *f) {
    if (f->mesh.face_count > 0 || f->verdict.fault == FAULT_HUNG || f->batch.length > LONGEST_SHORT_BATCH) {
        return;
    }
    shrinking s = {plan, x, f};
    for (int pass = 0; pass < 2; pass++) {
        try_case(&s, f->shape, (rg_ray){f->ray.origin, f->ray.direction, f->ray.tmin, INFINITY},
                 f->features.size);
        bool fixed = plan->scene || !rg_is_simple(f->shape.kind);
        if (!fixed) {
            try_moving(&s, 1, v3_scaled(describe_shape(&f->shape).centre, -1));
            try_moving(&s, 2 / f->features.size, (v3){0});
        }
        if (f->shape.kind == RG_SPHERE) {
            try_straightening(&s);
        }
        for (int which = fixed ? RG_MAX_NUMBERS : 0; which < RG_MAX_NUMBERS + 8; which++) {
            try_rounding(&s, which);
        }
    }
    confirm(x->oracle, &plan->config, f);
}

static bool passes_under(rules how, const finding *f) {
    verdict v;
    judge(nullptr, &how, &f->shape, 1, &f->ray, &f->given, &v);
    return v.fault == FAULT_NONE && !v.undecided;
}

// A convention shows in a good share of a family's rays; a rare failure is something else.
static bool is_rare_in(const results *r, rg_kind kind, family f) {
    const cell *c = &r->cells[kind][f];
    return 10 * c->counts[FAULTY] < c->counts[RAYS];
}

const char *fitting_convention(const verify_config *e, const results *r, const group *g) {
    const finding *f = &g->plainest;
    rules how = rules_for(e, f->shape.kind);
    if (how.marched || f->verdict.fault >= FAULT_LEAK) {
        return nullptr;
    }
    // A kernel that returns -1 for a miss seems to hit behind the ray, where a miss is right.
    finding as_miss = *f;
    as_miss.given.hit = (rg_hit){.status = RG_MISS, .t = INFINITY};
    if (f->verdict.fault == FAULT_INTERVAL && f->given.hit.t < 0 &&
        !is_rare_in(r, f->shape.kind, FAMILY_GRAZING) && passes_under(how, &as_miss)) {
        return "negative-miss";
    }
    if (g->always >> TRAIT_NEGATIVE_TMIN & 1 || g->always >> TRAIT_REVERSED & 1) {
        return "forward-intervals";
    }
    if (g->always >> TRAIT_DEGENERATE & 1) {
        return "no-degenerate";
    }
    bool is_sheet = rg_is_simple_sheet(f->shape.kind) || f->shape.kind == RG_MESH;
    // An ignored t_min leaves the answer that is right from 0.
    finding from_zero = *f;
    from_zero.ray.tmin = 0;
    if ((g->always >> TRAIT_TMIN & 1) && !is_rare_in(r, f->shape.kind, FAMILY_SHORT) &&
        passes_under(how, &from_zero)) {
        return "no-tmin";
    }
    family starts_inside = is_sheet ? FAMILY_SURFACE : FAMILY_INSIDE;
    if (!(g->always >> TRAIT_FROM_INSIDE & 1) ||
        is_rare_in(r, f->shape.kind, rg_is_simple_sheet(f->shape.kind) ? FAMILY_AIMED : starts_inside)) {
        return nullptr;
    }
    if (is_sheet) {
        how.culls_back_faces = true;
        return passes_under(how, f) ? "cull-back-faces" : nullptr;
    }
    for (how.inside = INSIDE_EXIT; how.inside <= INSIDE_ZERO; how.inside++) {
        if (passes_under(how, f)) {
            return INSIDE_WORDS[how.inside];
        }
    }
    return nullptr;
}
