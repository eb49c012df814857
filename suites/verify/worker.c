#include "worker.h"

#include "base/memory.h"
#include "suites/rays/drawing.h"
#include "suites/rays/views.h"

#include <stdio.h>
#include <stdlib.h>

static_assert((size_t)BLOCK_RAYS == (size_t)RAYS_PER_SHAPE, "a block has one shape");

verify_worker *open_worker(const verify_config *e) {
    verify_worker *x = zeroed(1, sizeof *x);
    x->config = e;
    x->oracle = open_oracle();
    x->runner = open_runner(&e->query);
    x->blocks = runner_blocks(x->runner);
    x->results = new_results((run_settings){0});
    if (e->rival) {
        x->rival_config = (verify_config){e->query, e->bound, e->mpfr_only};
        x->rival_config.query.subject = e->rival;
        x->rival = open_worker(&x->rival_config);
    }
    return x;
}

void close_worker(verify_worker *x, results *total) {
    if (total) {
#pragma omp critical(adding)
        add_results(total, x->results);
    }
    if (x->rival) {
        close_worker(x->rival, nullptr);
    }
    close_runner(x->runner);
    close_oracle(x->oracle);
    free_results(x->results);
    free(x);
}

void choose_batches(const verify_config *e, block *b, uint64_t first_index) {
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

void draw_block(verify_worker *x, size_t which, const ray_source *source, uint64_t first, size_t count) {
    block *b = &x->blocks[which];
    provenance *from = &x->from[which];
    from->source = (int)source->family;
    from->first_index = first;
    from->info = draw_shape_info(source, first);
    begin_block(b, &from->info.shape, count);
    draw_rays(source, &from->info, first, count, b->rays, from->gaps);
    if (is_view(source->family)) {
        b->view = view_holding(source, &from->info, first, &b->first_pixel);
    }
    b->coherent = is_coherent(source->family);
    choose_batches(x->config, b, first);
    // Long batches cost a kernel as much as a family does, so only these get them.
    if (source->family != FAMILY_AIMED && !b->coherent && b->lengths == SHORT_AND_LONG_BATCHES) {
        b->lengths = SHORT_BATCHES;
    }
    conventions taken = rays_taken(x->config, source->kind);
    for (size_t i = 0;
         i < count && (taken.no_tmin || is_view(source->family) || source->family == FAMILY_INTERVALS); i++) {
        adapt_ray(&taken, &b->rays[i]);
    }
}

void begin_walks(verify_worker *x, size_t which) {
    x->from[which].source = SOURCE_WALK;
    x->blocks[which].walking = true;
    x->blocks[which].lengths = NO_FURTHER_BATCHES;
    for (size_t i = 0; i < x->blocks[which].count; i++) {
        x->blocks[which].rays[i].tmax = INFINITY;
        x->from[which].gaps[i] = 0;
    }
}

finding finding_at(const verify_worker *x, size_t which, size_t ray) {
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
                 .features = features_of(&from->info, &b->rays[ray], judged->verdicts[ray].start)};
    f.batch = judged->batches[ray];
    f.features.traits |= (unsigned)f.batch.is_further << TRAIT_FURTHER_BATCH |
                         (unsigned)(b->coherent && is_batch(f.form) && x->config->query.subject->plugin)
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

finding finding_of_incident(verify_worker *x, size_t which, const incident *what) {
    judged_block *judged = &x->judged[which];
    judged->answers[what->ray] = (answer){.hit = {.status = RG_INVALID, .t = NAN}};
    judged->verdicts[what->ray] = (verdict){INFINITY, .fault = what->fault};
    judged->forms[what->ray] = what->form;
    judged->batches[what->ray] = what->batch;
    finding f = finding_at(x, which, what->ray);
    snprintf(f.detail, sizeof f.detail, "%s", what->words);
    return f;
}

void examine_again(verify_worker *x, finding *f) {
    block *b = &x->blocks[0];
    begin_block(b, &f->shape, 1);
    b->walking = f->source == SOURCE_WALK;
    b->coherent = f->features.traits >> TRAIT_COHERENT & 1;
    if (f->batch.is_further) {
        b->lengths = f->batch.length > LONGEST_SHORT_BATCH ? SHORT_AND_LONG_BATCHES : SHORT_BATCHES;
    }
    b->rays[0] = f->ray;
    x->from[0] =
        (provenance){f->source, f->index, describe_sized_shape(&f->shape, f->features.size), .mesh = nullptr};
    incident what;
    if (run_blocks(x->runner, 1, &what) == 0) {
        *f = finding_of_incident(x, 0, &what);
    } else {
        judge_block(x->oracle, x->config, b, &x->judged[0]);
        *f = finding_at(x, 0, 0);
    }
}
