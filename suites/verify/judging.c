#include "judging.h"

#include "base/hash.h"

const conventions *conventions_for(const verify_config *e, rg_kind kind) {
    const subject *s = e->query.subject;
    return is_march(e->query.method) ? &s->marched[kind].conventions : &s->exact[kind].conventions;
}

conventions rays_taken(const verify_config *e, rg_kind kind) {
    conventions taken = *conventions_for(e, kind);
    const routine *other = e->rival ? find_routine(e->rival, e->query.method, kind) : nullptr;
    if (other) {
        taken.any_direction &= other->conventions.any_direction;
        taken.no_tmin |= other->conventions.no_tmin;
        taken.forward_intervals |= other->conventions.forward_intervals;
        taken.negative_miss |= other->conventions.negative_miss;
        taken.no_degenerate |= other->conventions.no_degenerate;
    }
    return taken;
}

rules rules_for(const verify_config *e, rg_kind kind) {
    const conventions *declared = conventions_for(e, kind);
    const routine *own = e->judges_file ? nullptr : find_routine(e->query.subject, e->query.method, kind);
    return (rules){.bound = e->bound,
                   .marched = is_march(e->query.method),
                   .march = e->query.march,
                   .inside = declared->inside,
                   .culls_back_faces = declared->culls_back_faces,
                   .mpfr_only = e->mpfr_only,
                   .open_interval = own && own->open_interval,
                   .meshes_as_wound = declared->meshes_as_wound || (own && e->query.subject->plugin)};
}

void judge_answers(oracle *o, const verify_config *e, const block *b, judged_block *judged) {
    rules how = rules_for(e, b->shape.kind);
    if (is_sampled(&e->query, b->shape.kind)) {
        for (size_t i = 0; i < b->count; i++) {
            // They come from the plug-in's process, so they are not trusted to be in range.
            verdict v = b->sampled[i];
            judged->verdicts[i] = (verdict){v.fault == FAULT_NONE ? 0 : INFINITY,
                                            (fault)((unsigned)v.fault % FAULT_COUNT),
                                            .forced_hit = v.forced_hit,
                                            .forced_miss = v.forced_miss,
                                            .start = (start_side)((unsigned)v.start % (START_INSIDE + 1)),
                                            .invalid_ray = !is_meaningful(&b->rays[i])};
        }
    } else {
        judge(o, &how, &b->shape, b->count, b->rays, judged->answers, judged->verdicts);
    }
    judged->forms_differ = 0;
    memset(judged->forms, 0, sizeof judged->forms);
    memset(judged->batches, 0, sizeof judged->batches);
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
           a->steps == (other->has & HAS_STEPS ? b->steps : a->steps) &&
           (!(other->has & HAS_PLACE_ON_FACE) ||
            ((first->has & HAS_PLACE_ON_FACE) && a->face == b->face && bits_of(a->u) == bits_of(b->u) &&
             bits_of(a->v) == bits_of(b->v)));
}

// One more set of answers to a block's rays.
typedef struct other_answers {
    form form;
    const block_answers *given;
    const batch_place *batches; // null if they are from the form's own call.
} other_answers;

static void keep_if_worse(judged_block *judged, size_t i, const other_answers *other, const answer *given,
                          const verdict *v) {
    const verdict *kept = &judged->verdicts[i];
    bool is_worse =
        kept->undecided ? v->fault != FAULT_NONE : v->error > kept->error || (v->undecided && !kept->fault);
    if (is_worse) {
        judged->verdicts[i] = *v;
        judged->answers[i] = *given;
        judged->forms[i] = other->form;
        judged->batches[i] = other->batches ? other->batches[i] : (batch_place){0};
    }
}

verdict judge_any_hit(oracle *o, const rules *how, const rg_shape *shape, const rg_ray *ray,
                      rg_status status) {
    verdict v;
    judge(o, how, shape, 1, ray, &(answer){.hit = {.status = status == RG_HIT ? RG_MISS : status}}, &v);
    // A hit with no t is wrong only where every hit would be.
    if (status == RG_HIT) {
        v = (verdict){v.forced_miss ? INFINITY : 0, v.forced_miss ? FAULT_FALSE_HIT : FAULT_NONE,
                      .forced_hit = v.forced_hit, .forced_miss = v.forced_miss, .start = v.start};
    }
    return v;
}

// Only those that differ from the first form's are judged.
static void judge_other_answers(oracle *o, const verify_config *e, const block *b, const answer *firsts,
                                const other_answers *other, judged_block *judged) {
    answer answers[BLOCK_RAYS];
    rg_hits arrays = arrays_of(other->given);
    read_answers(&e->query, b->shape.kind, other->form, &arrays, b->count, answers);
    rules how = rules_for(e, b->shape.kind);
    bool is_any = other->form >= BATCH_ANY;
    for (size_t i = 0; i < b->count; i++) {
        if (is_any ? answers[i].hit.status == firsts[i].hit.status : repeats(&firsts[i], &answers[i])) {
            continue;
        }
        judged->forms_differ += !other->batches;
        verdict v;
        if (is_any) {
            v = judge_any_hit(o, &how, &b->shape, &b->rays[i], answers[i].hit.status);
        } else {
            judge(o, &how, &b->shape, 1, &b->rays[i], &answers[i], &v);
        }
        keep_if_worse(judged, i, other, &answers[i], &v);
    }
}

static void judge_further_batches(oracle *o, const verify_config *e, const block *b, const answer *firsts,
                                  form f, judged_block *judged) {
    const further_answers *further = &b->further[f];
    judge_other_answers(o, e, b, firsts, &(other_answers){f, &further->answers, further->places}, judged);
    if (further->overrun.is_further) {
        judged->verdicts[0] = (verdict){INFINITY, FAULT_OVERRUN, .start = judged->verdicts[0].start};
        judged->forms[0] = f;
        judged->batches[0] = further->overrun;
    }
}

// Each answer is all ones until the kernel writes it.
static bool is_unwritten(const block *b, size_t i, const judged_block *judged) {
    form f = judged->forms[i];
    if (f >= FORM_COUNT || !is_batch(f)) {
        return false;
    }
    const block_answers *given = judged->batches[i].is_further ? &b->further[f].answers : &b->answers[f];
    return f == BATCH_ANY ? given->status[i] == UINT8_MAX : bits_of(given->t[i]) == UINT32_MAX;
}

void judge_block(oracle *o, const verify_config *e, const block *b, judged_block *judged) {
    unsigned forms = forms_to_run(&e->query, b->shape.kind);
    form first = richest_form(&e->query, b->shape.kind);
    answer firsts[BLOCK_RAYS];
    read_block_answers(&e->query, b, first, firsts);
    memcpy(judged->answers, firsts, b->count * sizeof *firsts);
    judge_answers(o, e, b, judged);
    for (size_t i = 0; i < b->count; i++) {
        judged->forms[i] = first;
    }
    for (form f = first; f < FORM_COUNT; f++) {
        if (f != first && (forms >> f & 1) && (f >= BATCH_ANY || !answers_are_identical(b, first, f))) {
            judge_other_answers(o, e, b, firsts, &(other_answers){f, &b->answers[f], nullptr}, judged);
        }
        if ((forms >> f & 1) && is_batch(f) && b->lengths != NO_FURTHER_BATCHES) {
            judge_further_batches(o, e, b, firsts, f, judged);
        }
    }
    for (size_t i = 0; i < b->count; i++) {
        if (judged->verdicts[i].fault == FAULT_NAN && is_unwritten(b, i, judged)) {
            judged->verdicts[i].fault = FAULT_UNANSWERED;
        }
    }
    if (b->walking) {
        judge_walks(o, e, b, judged);
    }
}

void confirm(oracle *o, const verify_config *e, finding *f) {
    if (f->shape.kind == RG_NO_SHAPE || f->verdict.bits != FILTER_BITS) {
        return;
    }
    rules how = rules_for(e, f->shape.kind);
    how.mpfr_only = true;
    verdict again;
    judge(o, &how, &f->shape, 1, &f->ray, &f->given, &again);
    f->verdict.bits = again.bits;
    // On a composition, what is forced goes uncounted where it is in doubt, and that depends on the
    // precision.
    bool counts_differ = rg_is_simple(f->shape.kind) && (again.forced_hit != f->verdict.forced_hit ||
                                                         again.forced_miss != f->verdict.forced_miss);
    f->verdict.undecided =
        again.undecided || (again.fault == FAULT_NONE) != (f->verdict.fault == FAULT_NONE) || counts_differ;
}
