#include "rival.h"

#include "formats/ray_files.h"
#include "formats/scene.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_wrong(const verdict *v) {
    return v->fault != FAULT_NONE || v->undecided;
}

// Only what both report is compared. Signed zeros are equal.
static bool agree(const answer *first, const answer *second) {
    const rg_hit *a = &first->hit;
    const rg_hit *b = &second->hit;
    unsigned both = first->has & second->has;
    return a->status == b->status && (a->status == RG_INVALID || a->t == b->t) &&
           (!(both & HAS_NORMAL) ||
            (a->normal.x == b->normal.x && a->normal.y == b->normal.y && a->normal.z == b->normal.z)) &&
           (!(both & HAS_ENTERING) || a->entering == b->entering);
}

static dispute dispute_at(const judged_block *first, const judged_block *second, size_t i) {
    bool wrong[] = {is_wrong(&first->verdicts[i]), is_wrong(&second->verdicts[i])};
    if (wrong[0] != wrong[1]) {
        return wrong[0] ? FIRST_WRONG : RIVAL_WRONG;
    }
    if (agree(&first->answers[i], &second->answers[i])) {
        return NO_DISPUTE;
    }
    if (wrong[0]) {
        return BOTH_WRONG;
    }
    return first->answers[i].hit.status == second->answers[i].hit.status ? EXCUSED_VALUES : EXCUSED_STATUS;
}

void write_listing_header(FILE *file) {
    fputs("dispute,shape,family,index,gap,status,t,rival_status,rival_t,scene,", file);
    write_ray_header(file);
}

static void list_dispute(FILE *file, dispute kind, const disagreement *q, double gap) {
    const finding *f = &q->first;
    char *scene = rg_is_simple(f->shape.kind) ? scene_text(&f->shape) : nullptr;
    flockfile(file);
    fprintf(file, "%s,%s,%s,%" PRIu64 ",%.3g,%s,%.9g,%s,%.9g,", DISPUTE_KEYS[kind], shape_name(f->shape.kind),
            source_name(f->source), f->index, gap, status_name(f->given.hit.status), f->given.hit.t,
            status_name(q->rival.given.hit.status), q->rival.given.hit.t);
    write_quoted_cell(file, scene ? scene : "");
    fputc(',', file);
    write_ray(file, &f->ray, false);
    funlockfile(file);
    free(scene);
}

static void note_dispute(verify_worker *x, dispute kind, const disagreement *q, double gap) {
    disagreement *example = &x->results->rival_by_shape[q->first.shape.kind].examples[kind];
    if (is_earlier(&q->first, &example->first)) {
        *example = *q;
    }
    if (x->config->listing) {
        list_dispute(x->config->listing, kind, q, gap);
    }
}

static void compare_with_rival(verify_worker *x, size_t which) {
    const provenance *from = &x->from[which];
    rival_stats *c = &x->results->rival_by_shape[x->blocks[which].shape.kind];
    judge_block(x->oracle, x->rival->config, &x->rival->blocks[which], &x->rival->judged[which]);
    for (size_t i = 0; i < x->blocks[which].count; i++) {
        dispute kind = dispute_at(&x->judged[which], &x->rival->judged[which], i);
        c->counts[kind]++;
        if (from->gaps[i] > 0) {
            c->by_gap[bin_of(from->gaps[i], 1, FIRST_GAP_POWER)][kind]++;
        }
        if (kind != NO_DISPUTE) {
            note_dispute(x, kind, &(disagreement){finding_at(x, which, i), finding_at(x->rival, which, i)},
                         from->gaps[i]);
        }
    }
}

void run_rival(verify_worker *x, size_t count, fault *trouble) {
    verify_worker *rival = x->rival;
    for (size_t i = 0; i < count; i++) {
        memcpy(&rival->blocks[i], &x->blocks[i], offsetof(block, answers));
        rival->from[i] = x->from[i];
    }
    incident what;
    size_t answered = run_blocks(rival->runner, count, &what);
    for (size_t i = 0; i < answered; i++) {
        compare_with_rival(x, i);
    }
    if (answered < count) {
        *trouble = what.fault;
        x->results->rival_by_shape[x->blocks[answered].shape.kind].counts[RIVAL_WRONG]++;
        note_dispute(
            x, RIVAL_WRONG,
            &(disagreement){finding_at(x, answered, what.ray), finding_of_incident(rival, answered, &what)},
            0);
    }
}
