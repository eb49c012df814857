// Judging the answers of the very call that is timed.
#include "cases.h"

#include "base/hash.h"
#include "suites/verify/judging.h"

#include <fenv.h>

// Verdicts on marches and compositions take a hundred times as long as others, so only this many are drawn
// for answers that repeat the full form's.
enum { SLOW_VERDICTS = 256 };

// The raster method answers in rows, where the rays lie in tiles.
static rg_ray ray_answered(const bench_case *c, const call *arguments, size_t i) {
    const rg_view *view = arguments->view;
    return c->method == METHOD_RASTER
               ? rg_view_ray(view, (uint32_t)(i % view->width), (uint32_t)(i / view->width))
               : arguments->rays[i];
}

// Rays that are waiting for their verdicts.
typedef struct pending {
    const bench_case *of;
    oracle *oracle;
    rules how;
    shape_info info;
    size_t count, indices[BLOCK_RAYS];
    rg_ray rays[BLOCK_RAYS];
    answer answers[BLOCK_RAYS];
} pending;

static void judge_pending(pending *p, cell *into) {
    const rg_shape *shape = &p->info.shape;
    bool is_any = p->of->form >= BATCH_ANY;
    verdict verdicts[BLOCK_RAYS];
    judge(p->oracle, &p->how, shape, is_any ? 0 : p->count, p->rays, p->answers, verdicts);
    for (size_t i = 0; i < p->count; i++) {
        verdict v = is_any ? judge_any_hit(p->oracle, &p->how, shape, &p->rays[i], p->answers[i].hit.status)
                           : verdicts[i];
        into->worst.verdict.error = fmax(into->worst.verdict.error, v.error);
        if (v.fault != FAULT_NONE || v.undecided) {
            finding f = {*shape, p->rays[i], p->answers[i], v, p->of->form, (int)p->of->rays.family};
            into->counts[FAULTY]++;
            into->faults[v.fault]++;
            add_faulty_ray(&into->faulty, (faulty_ray){p->indices[i], severity_of(&p->info, &f)});
        }
    }
    p->count = 0;
}

void judge_timed_answers(const bench_case *c, const call *arguments, cell *into) {
    rg_kind kind = arguments->shape->kind;
    size_t count = arguments->columns.count;
    verify_config e = {.query = {c->subject, c->method, c->march, .richest_only = true}};
    pending p = {c, open_oracle(), rules_for(&e, kind), describe_shape(arguments->shape)};

    // As in verify, an answer is NaN until the kernel writes it.
    memset(arguments->out.t, 0xff, count * sizeof(float));
    memset(arguments->out.status, 0xff, count);
    enter_kernel_mode(c);
    c->timed(arguments);
    fesetenv(FE_DFL_ENV);

    // A bare t cannot say that a march is unresolved, so the full form is asked too.
    bool is_slow = p.how.marched || kind == RG_COMPOSITION;
    form full_form = richest_form(&e.query, kind);
    call in_full = *arguments;
    in_full.out = new_hits(is_slow ? count : 1);
    if (is_slow) {
        find_routine(c->subject, c->method, kind)->forms[full_form](&in_full);
    }

    for (size_t i = 0; i < count; i++) {
        bool repeats_full = is_slow && bits_of(in_full.out.t[i]) == bits_of(arguments->out.t[i]);
        if (repeats_full && i % (count / SLOW_VERDICTS + 1) != 0) {
            continue;
        }
        rg_hits given = hits_from(repeats_full ? &in_full.out : &arguments->out, i);
        read_answers(&e.query, kind, repeats_full ? full_form : c->form, &given, 1, &p.answers[p.count]);
        p.rays[p.count] = ray_answered(c, arguments, i);
        p.indices[p.count++] = i;
        if (p.count == BLOCK_RAYS) {
            judge_pending(&p, into);
        }
    }
    judge_pending(&p, into);
    free(in_full.out.t);
    close_oracle(p.oracle);
}
