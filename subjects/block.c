#include "block.h"

#include "base/process.h"
#include "formats/scene.h"
#include "oracle/sampled.h"

#include <string.h>

static bool answers_shape(const query *q, method how, rg_kind kind) {
    return find_routine(q->subject, how, kind) && !is_sampled(q, kind);
}

bool check_routine(const query *q, rg_kind kind, problem *why) {
    if (answers_shape(q, q->method, kind)) {
        return true;
    }
    const char *hint = answers_shape(q, METHOD_MARCH, kind) ? "; it has --method march" : "";
    if (q->method == METHOD_RASTER) {
        hint = "; only builtin has, in a build with RAYGAUGE_RASTER on";
    }
    return FAIL(why, "the kernel %s has no %s method for the shape %s%s", q->subject->name,
                METHOD_NAMES[q->method], shape_name(kind), hint);
}

bool check_scene(const query *q, const rg_shape *scene, problem *why) {
    problem cause;
    rg_march_options march = with_method(q->march, q->method);
    const char *refusal =
        q->subject->refusal_of ? q->subject->refusal_of(q->subject, scene, &march) : nullptr;
    return check_routine(q, scene->kind, why) &&
           (!is_march(q->method) || check_inside(scene, &cause) ||
            FAIL(why, "the scene cannot be marched: %s", cause.text)) &&
           (!refusal || FAIL(why, "the kernel %s cannot take this scene: %s", q->subject->name, refusal));
}

bool is_sampled(const query *q, rg_kind kind) {
    return kind == RG_COMPOSITION && q->subject->own_shape.kind == RG_COMPOSITION;
}

unsigned forms_to_run(const query *q, rg_kind kind) {
    const routine *r = find_routine(q->subject, q->method, kind);
    unsigned forms = 0;
    for (form f = 0; f < FORM_COUNT && !(forms && q->richest_only); f++) {
        // A march's bare t cannot tell a hit from an unresolved ray.
        if (r->forms[f] &&
            (is_hit_form(f) || (!is_march(q->method) && (kind != RG_COMPOSITION || q->subject->plugin)))) {
            forms |= 1U << f;
        }
    }
    return forms;
}

form richest_form(const query *q, rg_kind kind) {
    return (form)__builtin_ctz(forms_to_run(q, kind));
}

static void call_in_pieces(entry_point *batch, call c, size_t piece, float columns[8][BLOCK_RAYS]) {
    const call whole = c;
    for (size_t at = 0; at < whole.columns.count; at += piece) {
        size_t left = whole.columns.count - at;
        c.rays = whole.rays + at;
        c.columns = (rg_rays){left < piece ? left : piece,
                              columns[0] + at,
                              columns[1] + at,
                              columns[2] + at,
                              columns[3] + at,
                              columns[4] + at,
                              columns[5] + at,
                              columns[6] + at,
                              columns[7] + at,
                              1};
        c.out = hits_from(&whole.out, at);
        batch(&c);
    }
}

void run_block(const query *q, block *b) {
    float columns[8][BLOCK_RAYS];
    for (size_t i = 0; i < b->count; i++) {
        float numbers[8];
        memcpy(numbers, &b->rays[i], sizeof numbers);
#pragma GCC unroll 8
        for (int column = 0; column < 8; column++) {
            columns[column][i] = numbers[column];
        }
    }
    rg_march_options march = with_method(q->march, q->method);
    call c = {q->subject,
              &b->shape,
              &march,
              b->rays,
              .columns.count = b->count,
              .view = b->view.width ? &b->view : nullptr,
              .first_pixel = b->first_pixel,
              .coherent = b->coherent};
    const routine *r = find_routine(q->subject, q->method, b->shape.kind);
    unsigned forms = forms_to_run(q, b->shape.kind);
    for (form f = 0; f < FORM_COUNT; f++) {
        if (!(forms >> f & 1)) {
            continue;
        }
        // All ones is NaN, so an answer that the kernel leaves unwritten is a fault.
        memset(&b->answers[f], 0xff, sizeof b->answers[f]);
        c.out = arrays_of(&b->answers[f]);
        b->running = f;
        bool goes_further = is_batch(f) && b->lengths != NO_FURTHER_BATCHES;
        double begun = goes_further ? monotonic_seconds() : 0;
        call_in_pieces(r->forms[f], c, is_batch(f) && b->piece > 0 ? b->piece : BLOCK_RAYS, columns);
        if (goes_further) {
            run_further_batches(q, b, f, &c, monotonic_seconds() - begun);
        }
    }
    if (is_sampled(q, b->shape.kind)) {
        answer answers[BLOCK_RAYS];
        read_block_answers(q, b, BATCH_HIT, answers);
        b->proofs = (disproofs){0};
        for (size_t i = 0; i < b->count; i++) {
            b->sampled[i] =
                judge_by_sampling(&march, &q->subject->own_shape, &b->rays[i], &answers[i], &b->proofs);
        }
    }
    if (b->walking) {
        walk_block(q, b);
    }
}

static answer answer_in_form(form f, unsigned has, const rg_hits *given, size_t i) {
    if (is_hit_form(f)) {
        return (answer){{.status = given->status[i] < RG_INVALID ? (rg_status)given->status[i] : RG_INVALID,
                         .t = given->t[i],
                         .normal = {given->nx[i], given->ny[i], given->nz[i]},
                         .primitive = given->primitive[i],
                         .steps = has & HAS_STEPS ? given->steps[i] : 0,
                         .entering = given->entering[i] != 0,
                         .face = given->face[i],
                         .u = given->u[i],
                         .v = given->v[i]},
                        f == FACE_HIT ? HAS_PLACE_ON_FACE : has};
    }
    if (f >= BATCH_ANY) {
        return (answer){
            .hit = {.status = given->status[i] <= RG_HIT ? (rg_status)given->status[i] : RG_INVALID,
                    .t = given->status[i] == RG_MISS ? INFINITY : NAN}};
    }
    return (answer){.hit = {.status = status_of_t(given->t[i]), .t = given->t[i]}};
}

void read_answers(const query *q, rg_kind kind, form f, const rg_hits *given, size_t count, answer *answers) {
    const routine *r = find_routine(q->subject, q->method, kind);
    bool exact = !is_march(q->method);
    for (size_t i = 0; i < count; i++) {
        answer *a = &answers[i];
        *a = answer_in_form(f, r->has, given, i);
        if (q->subject->plugin) {
            recognise_miss(&r->conventions, &a->hit);
        }
        a->hit.exact = a->has & HAS_PRIMITIVE ? given->exact[i] != 0 : exact & (a->hit.status == RG_HIT);
        a->marches_parts = kind == RG_COMPOSITION && (a->has & HAS_STEPS);
    }
}

void read_block_answers(const query *q, const block *b, form f, answer *answers) {
    rg_hits given = arrays_of(&b->answers[f]);
    read_answers(q, b->shape.kind, f, &given, b->count, answers);
}

bool answers_are_identical(const block *b, form earlier, form later) {
    const block_answers *first = &b->answers[earlier];
    // Bits are what is compared, so NaN equals itself and 0 differs from -0.
    bool same = memcmp((const void *)first, (const void *)&b->answers[later],
                       is_hit_form(later) ? sizeof *first : sizeof first->t) == 0;
    for (size_t i = 0; i < b->count && is_hit_form(earlier) && !is_hit_form(later); i++) {
        same &= first->status[i] == status_of_t(first->t[i]);
    }
    return same;
}

adaptation adapt_ray(const conventions *declared, rg_ray *ray) {
    adaptation change = {0, 1};
    rg_vec3 o = ray->origin;
    rg_vec3 d = ray->direction;
    bool needs_no_negative_t = declared->negative_miss || declared->forward_intervals;
    if ((declared->no_tmin && ray->tmin != 0) || (needs_no_negative_t && ray->tmin < 0)) {
        double start = change.start = ray->tmin;
        ray->origin =
            (rg_vec3){(float)(o.x + start * d.x), (float)(o.y + start * d.y), (float)(o.z + start * d.z)};
        ray->tmax -= ray->tmin;
        ray->tmin = 0;
    }
    double length2 = (double)d.x * d.x + (double)d.y * d.y + (double)d.z * d.z;
    // Rounding a unit vector leaves its squared length within 2u of 1.
    if (!declared->any_direction && fabs(length2 - 1) > 0x1p-23 && length2 > 0 && isfinite(length2)) {
        double speed = change.speed = sqrt(length2);
        ray->direction = (rg_vec3){(float)(d.x / speed), (float)(d.y / speed), (float)(d.z / speed)};
        ray->tmin = (float)(ray->tmin * speed);
        ray->tmax = (float)(ray->tmax * speed);
    }
    return change;
}
