#include "tally.h"

#include "base/hash.h"
#include "rival.h"

// MPFR checks the filter's verdict on one ray in this many.
enum { AUDIT_PERIOD = 16384 };

static void compare_with_record(const verify_config *e, cell *c, const shape_info *s, const finding *f) {
    faulty_ray listed = {f->index, severity_of(s, f)};
    if (e->lists_faults) {
        add_faulty_ray(&c->faulty, listed);
    }
    const exception *recorded = e->baseline ? &e->baseline->exceptions[f->shape.kind][f->source] : nullptr;
    if (recorded && !recorded->lacks_rays) {
        c->counts[APPEARED] += !find_faulty_ray(&recorded->rays, f->index);
        if (is_newly_gross(&recorded->rays, listed)) {
            c->counts[NEWLY_GROSS]++;
            c->first_newly_gross = is_earlier(f, &c->first_newly_gross) ? *f : c->first_newly_gross;
        }
    }
}

// For a ray that is a fault, undecided, or may be the cell's worst.
static void note_finding(verify_worker *x, const shape_info *s, const finding *f) {
    cell *c = &x->results->cells[f->shape.kind][f->source];
    if (is_worse(f, &c->worst)) {
        c->worst = *f;
    }
    if (f->verdict.undecided) {
        c->counts[UNDECIDED]++;
        c->first_undecided = is_earlier(f, &c->first_undecided) ? *f : c->first_undecided;
    }
    if (f->verdict.fault == FAULT_NONE) {
        return;
    }
    c->counts[FAULTY]++;
    c->faults[f->verdict.fault]++;
    group alone = group_of(f);
    add_group(&x->results->groups, &alone);
    if (x->config->lists_faults || x->config->baseline) {
        compare_with_record(x->config, c, s, f);
    }
}

static uint64_t hash_of_answer(uint64_t seed, const answer *given) {
    const rg_hit *hit = &given->hit;
    uint64_t hash = mixed_in(seed, (uint64_t)bits_of(hit->t) << 32 | hit->steps << 3 |
                                       (unsigned)hit->status << 1 | hit->entering);
    hash = mixed_in(hash, (uint64_t)bits_of(hit->normal.x) << 32 | bits_of(hit->normal.y));
    return mixed_in(hash, bits_of(hit->normal.z));
}

static void note_error(double *bins, double x, int root, int first_power, double error) {
    int bin = bin_of(x, root, first_power);
    bins[bin] = error > bins[bin] ? error : bins[bin];
}

void count_block(verify_worker *x, size_t which) {
    const block *b = &x->blocks[which];
    const provenance *from = &x->from[which];
    judged_block *judged = &x->judged[which];
    cell *c = &x->results->cells[b->shape.kind][from->source];
    if (from->first_index % AUDIT_PERIOD == 0) {
        finding audited = finding_at(x, which, 0);
        confirm(x->oracle, x->config, &audited);
        judged->verdicts[0] = audited.verdict;
    }
    c->counts[RAYS] += b->count;
    c->counts[FORMS_DIFFER] += judged->forms_differ;
    double per_thinnest2 = 1 / (from->info.thinnest * from->info.thinnest);
    for (size_t i = 0; i < b->count; i++) {
        const verdict *v = &judged->verdicts[i];
        rg_status status = judged->answers[i].hit.status;
        c->counts[FORCED_HITS] += v->forced_hit;
        c->counts[FORCED_MISSES] += v->forced_miss;
        c->counts[UNRESOLVED] += status == RG_UNRESOLVED;
        c->counts[INVALID] += status == RG_INVALID;
        c->counts[INVALID_RAYS] += v->invalid_ray;
        c->counts[BY_MPFR] += v->bits > FILTER_BITS;
        uint64_t seed = mixed_in(lasting_number(from->source) << 56 | entry_of(b->shape.kind)->stream << 48,
                                 from->first_index + i);
        c->answer_hash += hash_of_answer(seed, &judged->answers[i]);
        c->verdict_hash += mixed_in(seed, (v->fault != FAULT_NONE) * 8U + v->undecided * 4U +
                                              v->forced_hit * 2U + v->forced_miss);

        v3 offset = v3_sub(v3_from(b->rays[i].origin), from->info.centre);
        note_error(c->by_distance, v3_dot(offset, offset) * per_thinnest2, 2, FIRST_DISTANCE_POWER, v->error);
        if (from->gaps[i] > 0) {
            note_error(c->by_gap, from->gaps[i], 1, FIRST_GAP_POWER, v->error);
        }
        if (v->fault != FAULT_NONE || v->undecided || v->error > c->worst.verdict.error ||
            from->first_index + i < c->worst.index || !is_finding(&c->worst)) {
            finding f = finding_at(x, which, i);
            note_finding(x, &from->info, &f);
        }
    }
}

size_t run_counting_incidents(verify_worker *x, size_t count, fault *trouble) {
    incident what;
    size_t answered = run_blocks(x->runner, count, &what);
    if (answered < count) {
        *trouble = what.fault;
        finding f = finding_of_incident(x, answered, &what);
        x->results->cells[f.shape.kind][f.source].counts[RAYS]++;
        note_finding(x, &x->from[answered].info, &f);
    }
    return answered;
}

size_t examine_blocks(verify_worker *x, size_t count, fault *trouble) {
    size_t answered = run_counting_incidents(x, count, trouble);
    for (size_t i = 0; i < answered; i++) {
        judge_block(x->oracle, x->config, &x->blocks[i], &x->judged[i]);
        count_block(x, i);
    }
    if (x->rival && answered > 0 && !x->blocks[0].walking) {
        run_rival(x, answered, trouble);
    }
    return answered;
}
