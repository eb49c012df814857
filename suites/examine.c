#include "examine.h"

// MPFR checks the filter's verdict on one ray in this many.
enum { AUDIT_PERIOD = 16384 };

const conventions *conventions_for(const exam *e, rg_kind kind) {
    const subject *s = e->query.subject;
    return is_marched(e->query.method, kind) ? &s->marched[kind].conventions : &s->exact[kind].conventions;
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
    judge(&how, &b->shape, b->count, b->rays, judged->answers, judged->verdicts);
    judged->forms_differ = 0;
    memset(judged->forms, 0, sizeof judged->forms);
}

static uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

// Whether `other` says nothing that `first` did not.
static bool repeats(const answer *first, const answer *other) {
    const rg_hit *a = &first->hit;
    const rg_hit *b = &other->hit;
    return a->status == b->status && bits_of(a->t) == bits_of(b->t) &&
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

void judge_block(const exam *e, const block *b, judged_block *judged) {
    unsigned forms = forms_to_run(&e->query, b->shape.kind);
    form first = (form)__builtin_ctz(forms);
    read_block_answers(&e->query, b, first, judged->answers);
    judge_answers(e, b, judged);
    for (size_t i = 0; i < b->count; i++) {
        judged->forms[i] = first;
    }
    for (form other = first + 1; other < FORM_COUNT; other++) {
        if (forms >> other & 1) {
            judge_other_form(e, b, first, other, judged);
        }
    }
}

finding finding_in(const block *b, const judged_block *judged, size_t i) {
    return (finding){b->shape, b->rays[i], judged->answers[i], judged->verdicts[i], .form = judged->forms[i]};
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
    f->verdict.undecided =
        again.undecided || (again.fault == FAULT_NONE) != (f->verdict.fault == FAULT_NONE) ||
        again.forced_hit != f->verdict.forced_hit || again.forced_miss != f->verdict.forced_miss;
}

static uint64_t mixed_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static uint64_t hash_of_answer(uint64_t seed, const answer *given) {
    const rg_hit *hit = &given->hit;
    uint64_t hash = mixed_in(seed, (uint64_t)bits_of(hit->t) << 32 | hit->steps << 3 |
                                       (unsigned)hit->status << 1 | hit->entering);
    hash = mixed_in(hash, (uint64_t)bits_of(hit->normal.x) << 32 | bits_of(hit->normal.y));
    return mixed_in(hash, bits_of(hit->normal.z));
}

// Bins by the exponent of x, or of its square root if `root` is 2.
static void note_error(double *bins, double x, int root, int first_power, double error) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int bin = ((int)(bits >> 52) - 1023 - root * first_power) / root;
    bin = bin < 0 ? 0 : bin >= BINS ? BINS - 1 : bin;
    bins[bin] = error > bins[bin] ? error : bins[bin];
}

static finding finding_from(const block *b, const provenance *from, const judged_block *judged, size_t i) {
    finding f = finding_in(b, judged, i);
    f.source = from->source;
    f.index = from->first_index + i;
    return f;
}

void count_block(const exam *e, const block *b, const provenance *from, judged_block *judged, results *r) {
    cell *c = &r->cells[b->shape.kind][from->source];
    if (from->first_index % AUDIT_PERIOD == 0) {
        finding audited = finding_in(b, judged, 0);
        confirm(e, &audited);
        judged->verdicts[0] = audited.verdict;
    }
    c->counts[RAYS] += b->count;
    c->counts[FORMS_DIFFER] += judged->forms_differ;
    double per_thinnest2 = 1 / (from->specimen.thinnest * from->specimen.thinnest);
    for (size_t i = 0; i < b->count; i++) {
        const verdict *v = &judged->verdicts[i];
        rg_status status = judged->answers[i].hit.status;
        c->counts[FAULTY] += v->fault != FAULT_NONE;
        c->counts[FORCED_HITS] += v->forced_hit;
        c->counts[FORCED_MISSES] += v->forced_miss;
        c->counts[UNRESOLVED] += status == RG_UNRESOLVED;
        c->counts[INVALID] += status == RG_INVALID;
        c->counts[BY_MPFR] += v->bits > FILTER_BITS;
        uint64_t seed =
            mixed_in((uint64_t)from->source << 56 | (uint64_t)b->shape.kind << 48, from->first_index + i);
        c->answer_hash += hash_of_answer(seed, &judged->answers[i]);
        c->verdict_hash += mixed_in(seed, (v->fault != FAULT_NONE) * 8U + v->undecided * 4U +
                                              v->forced_hit * 2U + v->forced_miss);

        v3 offset = v3_sub(v3_from(b->rays[i].origin), from->specimen.centre);
        note_error(c->by_distance, v3_dot(offset, offset) * per_thinnest2, 2, FIRST_DISTANCE_POWER, v->error);
        if (from->gaps[i] > 0) {
            note_error(c->by_gap, from->gaps[i], 1, FIRST_GAP_POWER, v->error);
        }
        if (v->undecided || v->error > c->worst.verdict.error || from->first_index + i < c->worst.index ||
            c->worst.shape.kind == RG_NO_SHAPE) {
            finding f = finding_from(b, from, judged, i);
            c->worst = is_worse(&f, &c->worst) ? f : c->worst;
            if (v->undecided) {
                c->counts[UNDECIDED]++;
                keep_first(&c->first_undecided, &f);
            }
        }
    }
}
