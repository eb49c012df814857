#include "signals.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "builds.h"
#include "suites/verify/verify.h"

// Google Benchmark writes an infinite counter as no JSON.
static double as_counter(double x) {
    return fmin(x, 1e30);
}

// The closed forms for the plain march's steps, past a sphere and along a plane. NaN for other shapes.
static double step_law(const rg_shape *shape, double gap) {
    if (shape->kind == RG_SPHERE) {
        double radius = shape->as.sphere.radius;
        return 2 * sqrt(2 * radius / gap) * atan(fmin(radius, 1) / sqrt(2 * radius * gap));
    }
    return shape->kind == RG_PLANE ? 2 / gap : NAN;
}

// The median distance from a marched hit to the true one, on a sample of the rays.
static void note_error(case_signals *signals, const call *arguments) {
    enum { SAMPLE = 48 };
    double errors[SAMPLE];
    oracle *o = open_oracle();
    size_t count = 0;
    for (size_t i = 0; i < arguments->columns.count && count < SAMPLE; i++) {
        rg_hit truth = arguments->out.status[i] == RG_HIT ? true_hit(o, arguments->shape, &arguments->rays[i])
                                                          : (rg_hit){0};
        errors[count] = fabs((double)arguments->out.t[i] - truth.t);
        count += truth.status == RG_HIT;
    }
    close_oracle(o);
    if (count > 0) {
        signals->error = as_counter(median(errors, count));
    }
}

static void note_steps(case_signals *signals, const bench_case *c, const call *arguments) {
    c->counted(arguments);
    double steps = 0;
    double unresolved = 0;
    for (size_t i = 0; i < c->rays.count; i++) {
        steps += arguments->out.steps[i];
        unresolved += arguments->out.status[i] == RG_UNRESOLVED;
    }
    signals->steps = as_counter(steps / (double)c->rays.count);
    signals->unresolved = as_counter(unresolved / (double)c->rays.count);
    if (c->sweeps_tolerance) {
        signals->tolerance = as_counter(c->march.tolerance);
        note_error(signals, arguments);
    }
    if (c->rays.gap > 0 && c->march.method == RG_MARCH_PLAIN &&
        !isnan(step_law(arguments->shape, c->rays.gap))) {
        signals->step_law = as_counter(step_law(arguments->shape, c->rays.gap));
    }
}

static void note_visits(case_signals *signals, const call *arguments) {
    size_t count = arguments->columns.count < 1024 ? arguments->columns.count : 1024;
    double visits = 0;
    for (size_t i = 0; i < count; i++) {
        visits += rg_count_visits(arguments->shape, &arguments->rays[i]);
    }
    signals->nodes = as_counter(visits / (double)count);
}

static uint64_t rays_to_verify(const bench_case *c) {
    rg_kind kind = c->rays.shape.kind;
    if (rg_is_simple(kind)) {
        return c->subject->plugin ? 8192 : 960;
    }
    return kind == RG_MESH && c->method == METHOD_EXACT ? 960 : 16;
}

// A short verify of the case's shape on every family, so that a kernel cannot get faster by getting wrong
// unseen.
static cell verify_briefly(const bench_case *c) {
    const bench_plan *timed = c->session->plan;
    rg_kind kind = c->rays.shape.kind;
    verify_plan plan = default_verify_plan(c->subject);
    plan.config.query.method = c->method;
    plan.config.query.march = timed->march;
    plan.config.lists_faults = true;
    plan.scene = timed->scene || kind == RG_COMPOSITION ? &c->rays.shape : nullptr;
    plan.shapes = 1U << kind;
    plan.rays = rays_to_verify(c);
    plan.jobs = 1;
    results *r = verify(&plan, &(problem){""});
    cell found = r ? total_of(r, kind) : (cell){0};

    for (int source = 0; source < SOURCE_COUNT && r; source++) {
        const fault_list *listed = &r->cells[kind][source].faulty;
        for (size_t i = 0; i < listed->count; i++) {
            add_faulty_ray(&found.faulty,
                           (faulty_ray){((uint64_t)source + 1) * FIRST_UNTIMED_RAY + listed->rays[i].index,
                                        listed->rays[i].severity});
        }
    }
    free_results(r);
    return found;
}

static const cell *accuracy_of(const bench_case *c) {
    session *s = c->session;
    for (const accuracy *known = s->accuracies; known && known < s->accuracies + s->accuracy_count; known++) {
        if (known->shape_name == c->shape_name && known->subject == c->subject &&
            known->method == c->method) {
            return &known->found;
        }
    }
    s->accuracies = with_room(s->accuracies, s->accuracy_count, sizeof *s->accuracies);
    s->accuracies[s->accuracy_count] = (accuracy){c->shape_name, c->subject, c->method, verify_briefly(c)};
    return &s->accuracies[s->accuracy_count++].found;
}

// Those of the timed answers, and of a short verify unless the case is part of a sweep.
static void note_faults(case_signals *signals, const bench_case *c, const call *arguments) {
    cell timed = {0};
    if (c->form != FORM_COUNT) {
        judge_timed_answers(c, arguments, &timed);
        signals->timed_faults = as_counter((double)timed.counts[FAULTY]);
    }
    const cell *verified = c->rays.gap > 0 || c->sweeps_tolerance ? &(cell){0} : accuracy_of(c);
    for (size_t i = 0; i < verified->faulty.count; i++) {
        add_faulty_ray(&timed.faulty, verified->faulty.rays[i]);
    }
    signals->worst_error = as_counter(fmax(timed.worst.verdict.error, verified->worst.verdict.error));
    signals->faults =
        as_counter((double)(timed.counts[FAULTY] + verified->counts[FAULTY] + verified->counts[UNDECIDED]));
    signals->fault_kinds = as_counter(summarise_faults(&timed).kinds | summarise_faults(verified).kinds);
    signals->answer_hash = as_counter((double)(verified->answer_hash >> 16));
    signals->faulty_rays = fault_list_text(&timed.faulty);
    free(timed.faulty.rays);
}

const case_signals *signals_of(bench_case *c, const call *arguments) {
    case_signals *signals = &c->signals;
    if (c->has_signals) {
        return signals;
    }
    c->has_signals = true;
    *signals = no_signals();
    if (c->timed == build_once) {
        signals->bytes = as_counter(bytes_held(arguments));
    } else if (c->rays.shape.kind == RG_MESH && c->method == METHOD_EXACT && c->subject->next_hit) {
        note_visits(signals, arguments);
    }
    if (c->counted) {
        note_steps(signals, c, arguments);
    }
    if (c->rays.gap > 0) {
        signals->gap = as_counter(c->rays.gap);
    }
    if (c->subject && find_routine(c->subject, c->method, c->rays.shape.kind)) {
        note_faults(signals, c, arguments);
    }
    return signals;
}
