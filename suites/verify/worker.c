#include "worker.h"

#include "base/hash.h"
#include "base/memory.h"
#include "rival.h"
#include "suites/rays/views.h"

#include <stdio.h>
#include <stdlib.h>

// MPFR checks the filter's verdict on one ray in this many.
enum { AUDIT_PERIOD = 16384 };

_Static_assert((int)BLOCK_RAYS == (int)RAYS_PER_SHAPE, "a block has one shape");

examiner *open_examiner(const exam *e) {
    examiner *x = zeroed(1, sizeof *x);
    x->exam = e;
    x->runner = open_runner(&e->query);
    x->blocks = runner_blocks(x->runner);
    x->results = new_results(NULL);
    if (e->rival) {
        x->rival_exam = (exam){e->query, e->bound, e->mpfr_only};
        x->rival_exam.query.subject = e->rival;
        x->rival = open_examiner(&x->rival_exam);
    }
    return x;
}

void close_examiner(examiner *x, results *total) {
    if (total) {
#pragma omp critical(adding)
        add_results(total, x->results);
    }
    if (x->rival) {
        close_examiner(x->rival, NULL);
    }
    close_runner(x->runner);
    free_results(x->results);
    free(x);
    release_oracle();
}

void choose_batches(const exam *e, block *b, uint64_t first_index) {
    // One block in this many is run again at every short length, and the first at the long ones too.
    enum { PERIOD = 256 };
    const subject *s = e->query.subject;
    // What calls a user's value, or a user's function on a device, is a batch of ours.
    if (is_sampled(&e->query, b->shape.kind) || (s->plugin && *s->device) ||
        e->query.method == METHOD_RASTER) {
        return;
    }
    uint64_t number = first_index / BLOCK_RAYS;
    if (number % PERIOD == 0) {
        b->lengths = number == 0 ? SHORT_AND_LONG_BATCHES : SHORT_BATCHES;
    }
    // Every other block goes in pieces, so that the code for a batch's tail meets hard rays too.
    if (number % 2 == 1 && !b->coherent && !*s->device) {
        b->piece = 1 + number / 2 % 31;
    }
}

void draw_block(examiner *x, size_t which, const ray_source *source, uint64_t first, size_t count) {
    block *b = &x->blocks[which];
    provenance *from = &x->from[which];
    from->source = (int)source->family;
    from->first_index = first;
    from->specimen = draw_specimen(source, first);
    begin_block(b, &from->specimen.shape, count);
    draw_rays(source, &from->specimen, first, count, b->rays, from->gaps);
    if (is_view(source->family)) {
        b->view = view_holding(source, &from->specimen, first, &b->first_pixel);
    }
    b->coherent = is_coherent(source->family);
    choose_batches(x->exam, b, first);
    // Long batches cost a kernel as much as a family does, so only these get them.
    if (source->family != FAMILY_AIMED && !b->coherent && b->lengths == SHORT_AND_LONG_BATCHES) {
        b->lengths = SHORT_BATCHES;
    }
    conventions taken = rays_taken(x->exam, source->kind);
    for (size_t i = 0;
         i < count && (taken.no_tmin || is_view(source->family) || source->family == FAMILY_INTERVALS); i++) {
        adapt_ray(&taken, &b->rays[i]);
    }
}

void begin_walks(examiner *x, size_t which) {
    x->from[which].source = SOURCE_WALK;
    x->blocks[which].walking = true;
    x->blocks[which].lengths = NO_FURTHER_BATCHES;
    for (size_t i = 0; i < x->blocks[which].count; i++) {
        x->blocks[which].rays[i].tmax = INFINITY;
        x->from[which].gaps[i] = 0;
    }
}

finding finding_at(const examiner *x, size_t which, size_t ray) {
    const block *b = &x->blocks[which];
    const provenance *from = &x->from[which];
    const judged_block *judged = &x->judged[which];
    finding f = {b->shape,
                 b->rays[ray],
                 judged->answers[ray],
                 judged->verdicts[ray],
                 judged->forms[ray],
                 from->source,
                 from->first_index + ray,
                 .setting = setting_of(&from->specimen, &b->rays[ray], judged->verdicts[ray].start)};
    f.batch = judged->batches[ray];
    f.setting.traits |= (unsigned)f.batch.is_further << TRAIT_FURTHER_BATCH |
                        (unsigned)(b->coherent && is_batch(f.form) && x->exam->query.subject->plugin)
                            << TRAIT_COHERENT;
    if (f.batch.is_further) {
        describe_batch(&f.batch, f.verdict.fault != FAULT_OVERRUN, f.detail, sizeof f.detail);
    } else if (f.verdict.fault == FAULT_QUALITY || f.verdict.fault == FAULT_OUTSIDE_BOX) {
        snprintf(f.detail, sizeof f.detail, "%.159s",
                 f.verdict.fault == FAULT_QUALITY ? b->proofs.of_quality : b->proofs.of_box);
    }
    if (from->mesh && f.verdict.fault == FAULT_LEAK) {
        f.mesh = *from->mesh;
    }
    return f;
}

static void compare_with_record(const exam *e, cell *c, const specimen *s, const finding *f) {
    faulty_ray listed = {f->index, severity_of(s, f)};
    if (e->lists_faults) {
        add_faulty_ray(&c->faulty, listed);
    }
    const exception *recorded = e->baseline ? &e->baseline->exceptions[f->shape.kind][f->source] : NULL;
    if (recorded && !recorded->lacks_rays) {
        c->counts[APPEARED] += !find_faulty_ray(&recorded->rays, f->index);
        if (is_newly_gross(&recorded->rays, listed)) {
            c->counts[NEWLY_GROSS]++;
            c->first_newly_gross = is_earlier(f, &c->first_newly_gross) ? *f : c->first_newly_gross;
        }
    }
}

// For a ray that is a fault, undecided, or may be the cell's worst.
static void note_finding(examiner *x, const specimen *s, const finding *f) {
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
    if (x->exam->lists_faults || x->exam->baseline) {
        compare_with_record(x->exam, c, s, f);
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

void count_block(examiner *x, size_t which) {
    const block *b = &x->blocks[which];
    const provenance *from = &x->from[which];
    judged_block *judged = &x->judged[which];
    cell *c = &x->results->cells[b->shape.kind][from->source];
    if (from->first_index % AUDIT_PERIOD == 0) {
        finding audited = finding_at(x, which, 0);
        confirm(x->exam, &audited);
        judged->verdicts[0] = audited.verdict;
    }
    c->counts[RAYS] += b->count;
    c->counts[FORMS_DIFFER] += judged->forms_differ;
    double per_thinnest2 = 1 / (from->specimen.thinnest * from->specimen.thinnest);
    for (size_t i = 0; i < b->count; i++) {
        const verdict *v = &judged->verdicts[i];
        rg_status status = judged->answers[i].hit.status;
        c->counts[FORCED_HITS] += v->forced_hit;
        c->counts[FORCED_MISSES] += v->forced_miss;
        c->counts[UNRESOLVED] += status == RG_UNRESOLVED;
        c->counts[INVALID] += status == RG_INVALID;
        c->counts[INVALID_RAYS] += v->invalid_ray;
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
        if (v->fault != FAULT_NONE || v->undecided || v->error > c->worst.verdict.error ||
            from->first_index + i < c->worst.index || !is_finding(&c->worst)) {
            finding f = finding_at(x, which, i);
            note_finding(x, &from->specimen, &f);
        }
    }
}

finding finding_of_incident(examiner *x, size_t which, const incident *what) {
    judged_block *judged = &x->judged[which];
    judged->answers[what->ray] = (answer){.hit = {.status = RG_INVALID, .t = NAN}};
    judged->verdicts[what->ray] = (verdict){INFINITY, .fault = what->fault};
    judged->forms[what->ray] = what->form;
    judged->batches[what->ray] = what->batch;
    finding f = finding_at(x, which, what->ray);
    snprintf(f.detail, sizeof f.detail, "%s", what->words);
    return f;
}

size_t run_counting_incidents(examiner *x, size_t count, fault *trouble) {
    incident what;
    size_t answered = run_blocks(x->runner, count, &what);
    if (answered < count) {
        *trouble = what.fault;
        finding f = finding_of_incident(x, answered, &what);
        x->results->cells[f.shape.kind][f.source].counts[RAYS]++;
        note_finding(x, &x->from[answered].specimen, &f);
    }
    return answered;
}

size_t examine_blocks(examiner *x, size_t count, fault *trouble) {
    size_t answered = run_counting_incidents(x, count, trouble);
    for (size_t i = 0; i < answered; i++) {
        judge_block(x->exam, &x->blocks[i], &x->judged[i]);
        count_block(x, i);
    }
    if (x->rival && answered > 0 && !x->blocks[0].walking) {
        contest_blocks(x, answered, trouble);
    }
    return answered;
}

void examine_again(examiner *x, finding *f) {
    block *b = &x->blocks[0];
    begin_block(b, &f->shape, 1);
    b->walking = f->source == SOURCE_WALK;
    b->coherent = f->setting.traits >> TRAIT_COHERENT & 1;
    if (f->batch.is_further) {
        b->lengths = f->batch.length > LONGEST_SHORT_BATCH ? SHORT_AND_LONG_BATCHES : SHORT_BATCHES;
    }
    b->rays[0] = f->ray;
    x->from[0] =
        (provenance){f->source, f->index, describe_sized_shape(&f->shape, f->setting.size), .mesh = NULL};
    incident what;
    if (run_blocks(x->runner, 1, &what) == 0) {
        *f = finding_of_incident(x, 0, &what);
    } else {
        judge_block(x->exam, b, &x->judged[0]);
        *f = finding_at(x, 0, 0);
    }
}
