#include "cases.h"

#include "base/memory.h"
#include "base/text.h"
#include "builds.h"
#include "handwritten_marches.h"
#include "subjects/plugins/plugin.h"
#include "subjects/runner.h"
#include "suites/rays/views.h"
#include "suites/scenes/examples.h"

#include <stdio.h>
#include <stdlib.h>

static const size_t RAY_COUNTS[] = {1024, 65536, 4194304};
static const double GAPS[] = {1e-1, 3e-2, 1e-2, 5e-3, 2e-3, 1e-3, 5e-4, 1e-4, 1e-5};
static const float TOLERANCES[] = {1e-2F, 1e-3F, 1e-4F, 1e-5F, 1e-6F};
enum { SWEEP_RAYS = 4096 };

#define USUAL_CASES "/aimed/[^/]*/[a-z-]*/65536$|/build/|/(gap|tolerance)-[^/]*/builtin/batch/"
static const char SCENE_CASES[] = USUAL_CASES "|/raster/camera/";
// The raster method hands the other shapes on to their ordinary query.
static const char CATALOGUE_CASES[] = USUAL_CASES "|^(sphere|triangle|mesh|balls)/raster/camera/";

static void add_case(session *s, bench_case c, method how, const char *kernel, const char *call_name) {
    char sweep[32];
    snprintf(sweep, sizeof sweep, c.sweeps_tolerance ? "tolerance-%.0e" : "gap-%.0e",
             c.sweeps_tolerance ? c.march.tolerance : c.rays.gap);
    bool is_build = c.timed == build_once;
    const char *rays = c.rays.gap > 0 || c.sweeps_tolerance ? sweep : FAMILIES[c.rays.family].name;
    char *name =
        formatted("%s/%s/%s/%s/%s/%zu", s->shape_name, METHOD_NAMES[how], is_build ? "build" : rays, kernel,
                  call_name, is_build ? c.rays.shape.as.mesh->arrays.triangle_count : c.rays.count);
    if (c.timed && regexec(&s->filter, name, 0, nullptr, 0) == 0) {
        c.session = s;
        c.name = formatted("%s", name);
        c.shape_name = s->shape_name;
        c.method = how;
        s->cases = with_room(s->cases, s->case_count, sizeof c);
        s->cases[s->case_count++] = c;
    }
    free(name);
}

static form either(const routine *r, form preferred, form other) {
    return r->forms[preferred] ? preferred : other;
}

static void add_form_case(session *s, bench_case c, method how, form f, const char *call_name) {
    c.form = f;
    c.timed = find_routine(c.subject, how, c.rays.shape.kind)->forms[f];
    add_case(s, c, how, c.subject->name, call_name);
}

static void add_kernel_cases(session *s, bench_case c, method how) {
    const routine *r = find_routine(c.subject, how, c.rays.shape.kind);
    bool textbook = strcmp(c.subject->name, "textbook") == 0;
    // The textbook has only the plain march.
    if ((textbook && how == METHOD_MARCH) || c.subject->own_shape.kind == c.rays.shape.kind ||
        (c.rays.family == FAMILY_NONUNIT && !(r && r->conventions.any_direction)) ||
        (c.rays.family == FAMILY_INTERVALS && r && r->conventions.forward_intervals)) {
        return;
    }
    if (!r) {
        c.timed =
            textbook && s->is_example && how == METHOD_MARCH_PLAIN ? march_by_hand(s->shape_name) : nullptr;
        add_case(s, c, how, c.subject->name, "single");
        return;
    }
    if (c.subject->refusal_of && c.subject->refusal_of(c.subject, &c.rays.shape, &c.march)) {
        return;
    }
    c.rays.taken = r->conventions;
    c.rays.taken.any_direction |= !is_view(c.rays.family);
    c.counted = is_march(how) && (r->has & HAS_STEPS) ? r->forms[either(r, BATCH_HIT, SINGLE_HIT)] : nullptr;
    if (how != METHOD_RASTER) {
        add_form_case(s, c, how, either(r, SINGLE_T, SINGLE_HIT), "single");
    }
    add_form_case(s, c, how, either(r, BATCH_T, BATCH_HIT), "batch");
    add_form_case(s, c, how, SINGLE_ANY, "single-any");
    add_form_case(s, c, how, BATCH_ANY, "batch-any");
    if (c.rays.shape.kind == RG_MESH && how == METHOD_EXACT && c.rays.family == FAMILY_AIMED &&
        c.rays.count == RAY_COUNTS[0]) {
        c.timed = build_once;
        add_case(s, c, how, c.subject->name, "batch");
    }
}

// Cases on the same rays follow each other, so the rays are drawn once. A tolerance of 0 is the plan's.
static void add_cases_on(session *s, workload_key rays, float tolerance) {
    for (method how = 0; how < METHOD_COUNT; how++) {
        if (!(s->plan->methods >> how & 1) ||
            (how == METHOD_RASTER ? !is_view(rays.family)
                                  : how != METHOD_EXACT && !check_inside(&rays.shape, &(problem){""})) ||
            (how == METHOD_EXACT && tolerance > 0)) {
            continue;
        }
        rays.taken.any_direction = true;
        bench_case c = {.form = FORM_COUNT,
                        .rays = rays,
                        .march = with_method(s->plan->march, how),
                        .sweeps_tolerance = tolerance > 0};
        c.march.tolerance = tolerance > 0 ? tolerance : c.march.tolerance;
        for (const subject *const *kernel = s->plan->subjects; *kernel; kernel++) {
            c.subject = *kernel;
            add_kernel_cases(s, c, how);
        }
        if (how == METHOD_EXACT && rays.family == FAMILY_AIMED && rays.gap == 0 &&
            rg_is_simple(rays.shape.kind)) {
            add_case(s, (bench_case){.rays = rays, .timed = read_loop, .form = FORM_COUNT}, how, "read-loop",
                     "batch");
        }
    }
}

static void add_shape_cases(session *s, rg_shape shape, const char *name) {
    s->shape_name = name;
    for (family f = 0; f < FAMILY_COUNT; f++) {
        ray_source source = {.family = f,
                             .kind = shape.kind,
                             .scene = !rg_is_simple(shape.kind) || s->plan->scene ? &shape : nullptr};
        // A batch has one shape, and these three families are nothing but their shapes.
        bool fits =
            f != FAMILY_DEGENERATE && f != FAMILY_TREES && f != FAMILY_SCALED_SEAMS && !family_unfit(&source);
        for (size_t i = 0; i < (is_view(f) ? 1 : COUNT_OF(RAY_COUNTS)) && fits; i++) {
            size_t view_rays = f == FAMILY_LIDAR ? VIEW_RAYS / 2 : VIEW_RAYS;
            add_cases_on(s, (workload_key){shape, f, .count = is_view(f) ? view_rays : RAY_COUNTS[i]}, 0);
        }
    }
    for (size_t i = 0; i < COUNT_OF(GAPS) && rg_can_march(shape.kind); i++) {
        add_cases_on(s, (workload_key){shape, .gap = GAPS[i], .count = SWEEP_RAYS}, 0);
    }
    bool sweeps_tolerance =
        s->plan->scene || shape.kind == RG_SPHERE || shape.kind == RG_TORUS || strcmp(name, "csg") == 0;
    for (size_t i = 0; i < COUNT_OF(TOLERANCES) && sweeps_tolerance; i++) {
        add_cases_on(s, (workload_key){shape, .count = SWEEP_RAYS}, TOLERANCES[i]);
    }
}

static void add_all_cases(session *s) {
    if (s->plan->scene) {
        add_shape_cases(s, *s->plan->scene, s->plan->scene_name);
        return;
    }
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (kind != RG_COMPOSITION) {
            add_shape_cases(s, standard_shape(kind), shape_name(kind));
        }
    }
    s->is_example = true;
    problem why;
    for (size_t count = 0;
         EXAMPLE_NAMES[count] && make_example(EXAMPLE_NAMES[count], &s->examples[count], &why); count++) {
        add_shape_cases(s, s->examples[count], EXAMPLE_NAMES[count]);
    }
}

bool open_session(session *s, const bench_plan *plan, problem *why) {
    *s = (session){.plan = plan};
    const char *usual = plan->scene ? SCENE_CASES : CATALOGUE_CASES;
    const char *filter = plan->filter ? plan->filter : usual;
    int error = regcomp(&s->filter, filter, REG_EXTENDED | REG_NOSUB);
    if (error) {
        char cause[128];
        regerror(error, &s->filter, cause, sizeof cause);
        return FAIL(why, "--filter %s: %s", filter, cause);
    }
    add_all_cases(s);
    regfree(&s->filter);
    return s->case_count > 0 ||
           FAIL(why, "no case matches %s; `raygauge bench --list --filter .` shows them all", filter);
}

void close_session(session *s) {
    for (size_t i = 0; i < s->case_count; i++) {
        free(s->cases[i].name);
        free_signals(&s->cases[i].signals);
    }
    for (size_t i = 0; i < MOST_EXAMPLES; i++) {
        rg_free_shape(&s->examples[i]);
    }
    free(s->cases);
    for (size_t i = 0; i < s->accuracy_count; i++) {
        free(s->accuracies[i].found.faulty.rays);
    }
    free(s->accuracies);
    free_workload(&s->workload);
}

// A plug-in is timed in this process, so it first has to get through the rays in a process of its own.
static bool survives_rehearsal(const bench_case *c, const workload *w) {
    query q = {c->subject, METHOD_EXACT, c->session->plan->march, false};
    runner *apart = open_runner(&q);
    block *blocks = runner_blocks(apart);
    incident what = {FAULT_NONE};
    for (size_t done = 0; done < w->key.count && what.fault == FAULT_NONE;) {
        size_t count = 0;
        for (; count < RUNNER_BLOCKS && done < w->key.count; count++, done += BLOCK_RAYS) {
            begin_block(&blocks[count], &w->shape, BLOCK_RAYS);
            blocks[count].coherent = is_coherent(w->key.family);
            blocks[count].lengths =
                done == 0 && !*c->subject->device ? SHORT_AND_LONG_BATCHES : NO_FURTHER_BATCHES;
            memcpy(blocks[count].rays, w->rays + done, sizeof blocks[count].rays);
        }
        size_t answered = run_blocks(apart, count, &what);
        if (answered < count) {
            report_incident(c->subject, &what, &blocks[answered].rays[what.ray]);
        }
    }
    close_runner(apart);
    return what.fault == FAULT_NONE;
}

static bool is_safe_to_time(bench_case *c, const workload *w) {
    if (c->subject && c->subject->plugin && !c->rehearsed) {
        problem why;
        c->rehearsed = true;
        c->unsafe = (!c->session->plan->is_rehearsed && !survives_rehearsal(c, w)) ||
                    !load_plugin(c->subject->plugin, &why);
        c->session->had_incident |= c->unsafe;
    }
    return !c->unsafe;
}

void enter_kernel_mode(const bench_case *c) {
    fesetenv(c->subject && c->subject->plugin ? &c->subject->plugin->mode : FE_DFL_ENV);
}

bool begin_case(bench_case *c, call *arguments) {
    workload *w = &c->session->workload;
    load_workload(w, &c->rays, c->session->plan->seed);
    *arguments = (call){c->subject,
                        &w->shape,
                        &c->march,
                        w->rays,
                        w->columns,
                        w->out,
                        w->view.width ? &w->view : nullptr,
                        .coherent = is_coherent(c->rays.family)};
    if (!is_safe_to_time(c, w)) {
        return false;
    }
    enter_kernel_mode(c);
    // A kernel builds what it needs for a shape on its first call, which is not the query's cost.
    arguments->columns.count = arguments->view ? c->rays.count : 1;
    c->timed(arguments);
    arguments->columns.count = c->rays.count;
    arguments->columns.threads = c->session->plan->threads;
    return true;
}

size_t items_of(const bench_case *c) {
    return c->timed == build_once ? c->rays.shape.as.mesh->arrays.triangle_count : c->rays.count;
}
