// What a case does, apart from how long it takes.
#include "cases.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "builds.h"
#include "suites/verify/verify.h"

// Google Benchmark writes an infinite counter as no JSON.
static void note(json_t *signals, const char *name, double figure) {
    json_object_set_new(signals, name, json_real(fmin(figure, 1e30)));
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
static void note_error(json_t *t, const call *arguments) {
    enum { SAMPLE = 48 };
    double errors[SAMPLE];
    size_t count = 0;
    for (size_t i = 0; i < arguments->columns.count && count < SAMPLE; i++) {
        rg_hit truth = arguments->out.status[i] == RG_HIT ? true_hit(arguments->shape, &arguments->rays[i])
                                                          : (rg_hit){0};
        errors[count] = fabs((double)arguments->out.t[i] - truth.t);
        count += truth.status == RG_HIT;
    }
    release_oracle();
    if (count > 0) {
        note(t, "error", median(errors, count));
    }
}

static void note_steps(json_t *t, const bench_case *c, const call *arguments) {
    c->counted(arguments);
    double steps = 0;
    double unresolved = 0;
    for (size_t i = 0; i < c->rays.count; i++) {
        steps += arguments->out.steps[i];
        unresolved += arguments->out.status[i] == RG_UNRESOLVED;
    }
    note(t, "steps", steps / (double)c->rays.count);
    note(t, "unresolved", unresolved / (double)c->rays.count);
    if (c->sweeps_tolerance) {
        note(t, "tolerance", c->march.tolerance);
        note_error(t, arguments);
    }
    if (c->rays.gap > 0 && c->march.method == RG_MARCH_PLAIN &&
        !isnan(step_law(arguments->shape, c->rays.gap))) {
        note(t, "step_law", step_law(arguments->shape, c->rays.gap));
    }
}

static void note_visits(json_t *t, const call *arguments) {
    size_t count = arguments->columns.count < 1024 ? arguments->columns.count : 1024;
    double visits = 0;
    for (size_t i = 0; i < count; i++) {
        visits += rg_count_visits(arguments->shape, &arguments->rays[i]);
    }
    note(t, "nodes", visits / (double)count);
}

// A short verify of the case's shape on every family, so that a kernel cannot get faster by getting wrong
// unseen.
static cell verify_briefly(const bench_case *c) {
    const bench_plan *timing = c->session->plan;
    rg_kind kind = c->rays.shape.kind;
    verify_plan plan = default_verify_plan(c->subject);
    plan.exam.query.method = c->method;
    plan.exam.query.march = timing->march;
    plan.exam.lists_faults = true;
    plan.scene = timing->scene || kind == RG_COMPOSITION ? &c->rays.shape : NULL;
    plan.shapes = 1U << kind;
    plan.rays = kind <= RG_LAST_SIMPLE || (kind == RG_MESH && c->method == METHOD_EXACT) ? 960 : 16;
    plan.rays = kind <= RG_LAST_SIMPLE && c->subject->plugin ? 8192 : plan.rays;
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
static void note_faults(json_t *signals, const bench_case *c, const call *arguments) {
    cell timed = {0};
    if (c->form != FORM_COUNT) {
        judge_timed_answers(c, arguments, &timed);
        note(signals, "timed_faults", (double)timed.counts[FAULTY]);
    }
    const cell *verified = c->rays.gap > 0 || c->sweeps_tolerance ? &(cell){0} : accuracy_of(c);
    for (size_t i = 0; i < verified->faulty.count; i++) {
        add_faulty_ray(&timed.faulty, verified->faulty.rays[i]);
    }
    note(signals, "worst_error", fmax(timed.worst.verdict.error, verified->worst.verdict.error));
    note(signals, "faults",
         (double)(timed.counts[FAULTY] + verified->counts[FAULTY] + verified->counts[UNDECIDED]));
    note(signals, "fault_kinds", summarise_faults(&timed).kinds | summarise_faults(verified).kinds);
    note(signals, "answers", (double)(verified->answer_hash >> 16));
    char *text = fault_list_text(&timed.faulty);
    json_object_set_new(signals, "faulty_rays", json_string(text));
    free(text);
    free(timed.faulty.rays);
}

json_t *signals_of(bench_case *c, const call *arguments) {
    if (c->signals) {
        return c->signals;
    }
    json_t *signals = c->signals = json_object();
    if (c->timed == build_once) {
        note(signals, "bytes", bytes_held(arguments));
    } else if (c->rays.shape.kind == RG_MESH && c->method == METHOD_EXACT && c->subject->next_hit) {
        note_visits(signals, arguments);
    }
    if (c->counted) {
        note_steps(signals, c, arguments);
    }
    if (c->rays.gap > 0) {
        note(signals, "gap", c->rays.gap);
    }
    if (c->subject && find_routine(c->subject, c->method, c->rays.shape.kind)) {
        note_faults(signals, c, arguments);
    }
    return signals;
}
