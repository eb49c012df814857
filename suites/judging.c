#include "judging.h"

const conventions *conventions_for(const exam *e, rg_kind kind) {
    const subject *s = e->query.subject;
    return is_marched(e->query.method, kind) ? &s->marched[kind].conventions : &s->exact[kind].conventions;
}

conventions rays_taken(const exam *e, rg_kind kind) {
    conventions taken = *conventions_for(e, kind);
    const routine *other = e->rival ? find_routine(e->rival, e->query.method, kind) : NULL;
    if (other) {
        taken.any_direction &= other->conventions.any_direction;
        taken.no_tmin |= other->conventions.no_tmin;
    }
    return taken;
}

rules rules_for(const exam *e, rg_kind kind) {
    const conventions *declared = conventions_for(e, kind);
    return (rules){.bound = e->bound,
                   .marched = is_marched(e->query.method, kind),
                   .march = e->query.march,
                   .inside = declared->inside,
                   .culls_back_faces = declared->culls_back_faces,
                   .mpfr_only = e->mpfr_only};
}

void judge_answers(const exam *e, const block *b, judged_block *judged) {
    rules how = rules_for(e, b->shape.kind);
    if (is_sampled(&e->query, b->shape.kind)) {
        for (size_t i = 0; i < b->count; i++) {
            // They come from the plug-in's process, so they are not trusted to be in range.
            verdict v = b->sampled[i];
            judged->verdicts[i] =
                (verdict){v.fault == FAULT_NONE ? 0 : INFINITY, (fault)((unsigned)v.fault % FAULT_COUNT),
                          .forced_hit = v.forced_hit, .forced_miss = v.forced_miss,
                          .start = (start_side)((unsigned)v.start % (START_INSIDE + 1))};
        }
    } else {
        judge(&how, &b->shape, b->count, b->rays, judged->answers, judged->verdicts);
    }
    judged->forms_differ = 0;
    memset(judged->forms, 0, sizeof judged->forms);
}

// Whether `other` says nothing that `first` did not.
static bool repeats(const answer *first, const answer *other) {
    const rg_hit *a = &first->hit;
    const rg_hit *b = &other->hit;
    return a->status == b->status &&
           a->primitive == (other->has & HAS_PRIMITIVE ? b->primitive : a->primitive) &&
           bits_of(a->t) == bits_of(b->t) &&
           (!(other->has & HAS_NORMAL) ||
            (bits_of(a->normal.x) == bits_of(b->normal.x) && bits_of(a->normal.y) == bits_of(b->normal.y) &&
             bits_of(a->normal.z) == bits_of(b->normal.z))) &&
           (!(other->has & HAS_ENTERING) || a->entering == b->entering) &&
           a->steps == (other->has & HAS_STEPS ? b->steps : a->steps);
}

static void judge_other_form(const exam *e, const block *b, form first, form other, judged_block *judged) {
    if (answers_are_identical(b, first, other)) {
        return;
    }
    answer firsts[BLOCK_RAYS];
    answer others[BLOCK_RAYS];
    verdict verdicts[BLOCK_RAYS];
    read_block_answers(&e->query, b, first, firsts);
    read_block_answers(&e->query, b, other, others);
    rules how = rules_for(e, b->shape.kind);
    judge(&how, &b->shape, b->count, b->rays, others, verdicts);
    for (size_t i = 0; i < b->count; i++) {
        judged->forms_differ += !repeats(&firsts[i], &others[i]);
        verdict *kept = &judged->verdicts[i];
        if (kept->undecided ? verdicts[i].fault != FAULT_NONE
                            : verdicts[i].error > kept->error || (verdicts[i].undecided && !kept->fault)) {
            *kept = verdicts[i];
            judged->answers[i] = others[i];
            judged->forms[i] = other;
        }
    }
}

// A hit with no t is wrong only where every hit would be.
static void judge_any_form(const exam *e, const block *b, form f, judged_block *judged) {
    answer answers[BLOCK_RAYS];
    read_block_answers(&e->query, b, f, answers);
    rules how = rules_for(e, b->shape.kind);
    for (size_t i = 0; i < b->count; i++) {
        if (answers[i].hit.status == judged->answers[i].hit.status ||
            judged->verdicts[i].fault != FAULT_NONE) {
            continue;
        }
        judged->forms_differ++;
        verdict v = judged->verdicts[i];
        if (answers[i].hit.status != RG_HIT) {
            judge(&how, &b->shape, 1, &b->rays[i], &answers[i], &v);
        } else if (v.forced_miss) {
            v = (verdict){INFINITY, FAULT_FALSE_HIT, .forced_miss = true, .start = v.start};
        }
        if (v.fault != FAULT_NONE || v.undecided) {
            judged->verdicts[i] = v;
            judged->answers[i] = answers[i];
            judged->forms[i] = f;
        }
    }
}

// A ray ends outside, so from a known start the number of its hits is known to be odd or even.
static fault walk_fault(const walk *w, start_side from) {
    if (w->ending == RG_HIT) {
        return FAULT_STUCK;
    }
    int first_wanted = from == START_INSIDE ? 1 : -1;
    if (w->repeats || (from != START_ON_SURFACE && w->first_facing == -first_wanted)) {
        return FAULT_NOT_ALTERNATING;
    }
    bool inside = w->last_facing != 0
                      ? w->last_facing < 0
                      : from != START_ON_SURFACE && (from == START_INSIDE) != (w->hits % 2 == 1);
    return w->ending == RG_INVALID || (inside && w->ending == RG_MISS) ? FAULT_ENDS_INSIDE : FAULT_NONE;
}

// The first hit's verdict has told where each ray starts, except on a mesh, where one at a silhouette may
// face either way.
static void judge_walks(const block *b, judged_block *judged) {
    for (size_t i = 0; i < b->count; i++) {
        verdict *v = &judged->verdicts[i];
        fault kind = is_meaningful(&b->rays[i])
                         ? walk_fault(&b->walks[i], b->shape.kind == RG_MESH ? START_ON_SURFACE : v->start)
                         : FAULT_NONE;
        *v = (verdict){kind == FAULT_NONE ? 0 : INFINITY, kind, .forced_hit = v->forced_hit,
                       .forced_miss = v->forced_miss, .start = v->start};
    }
}

void judge_block(const exam *e, const block *b, judged_block *judged) {
    unsigned forms = forms_to_run(&e->query, b->shape.kind);
    form first = richest_form(&e->query, b->shape.kind);
    read_block_answers(&e->query, b, first, judged->answers);
    judge_answers(e, b, judged);
    for (size_t i = 0; i < b->count; i++) {
        judged->forms[i] = first;
    }
    for (form other = first + 1; other < FORM_COUNT; other++) {
        if ((forms >> other & 1) && other >= BATCH_ANY) {
            judge_any_form(e, b, other, judged);
        } else if (forms >> other & 1) {
            judge_other_form(e, b, first, other, judged);
        }
    }
    if (b->walking) {
        judge_walks(b, judged);
    }
}

void confirm(const exam *e, finding *f) {
    if (f->shape.kind == RG_NO_SHAPE || f->verdict.bits != FILTER_BITS) {
        return;
    }
    rules how = rules_for(e, f->shape.kind);
    how.mpfr_only = true;
    verdict again;
    judge(&how, &f->shape, 1, &f->ray, &f->given, &again);
    f->verdict.bits = again.bits;
    // On a composition, what is forced goes uncounted where it is in doubt, and that depends on the
    // precision.
    bool counts_differ = f->shape.kind <= RG_LAST_SIMPLE && (again.forced_hit != f->verdict.forced_hit ||
                                                             again.forced_miss != f->verdict.forced_miss);
    f->verdict.undecided =
        again.undecided || (again.fault == FAULT_NONE) != (f->verdict.fault == FAULT_NONE) || counts_differ;
}
