#include "bench.h"

#include "builds.h"
#include "by_hand.h"
#include "formats/statistics.h"
#include "subjects/plugins/plugin.h"
#include "subjects/runner.h"
#include "suites/examples.h"
#include "suites/views.h"
#include "timer.h"
#include "workload.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

static const size_t RAY_COUNTS[] = {1024, 65536, 4194304};
static const double GAPS[] = {1e-1, 3e-2, 1e-2, 5e-3, 2e-3, 1e-3, 5e-4, 1e-4, 1e-5};
static const float TOLERANCES[] = {1e-2F, 1e-3F, 1e-4F, 1e-5F, 1e-6F};
enum { SWEEP_RAYS = 4096, MOST_EXAMPLES = 8 };

static const char USUAL_CASES[] =
    "/aimed/[^/]*/[a-z-]*/65536$|/build/|/raster/camera/|/(gap|tolerance)-[^/]*/builtin/batch/";

typedef struct session session;

typedef struct bench_case {
    struct bench_case *next;
    session *session;
    workload_key rays;
    const subject *subject;
    rg_march_options march;
    bool sweeps_tolerance;
    entry_point *timed;
    entry_point *counted; // A march's full form, run once for its steps; or NULL.
    bool rehearsed, unsafe;
} bench_case;

struct session {
    const bench_plan *plan;
    regex_t filter;
    bench_case *cases;
    size_t case_count, cases_done;
    workload workload;
    const char *shape_name; // Of the cases being added.
    bool is_example;
    bool *had_incident;
};

// The closed forms for the plain march's steps, past a sphere and along a plane. NaN for other shapes.
static double step_law(const rg_shape *shape, double gap) {
    if (shape->kind == RG_SPHERE) {
        double radius = shape->as.sphere.radius;
        return 2 * sqrt(2 * radius / gap) * atan(fmin(radius, 1) / sqrt(2 * radius * gap));
    }
    return shape->kind == RG_PLANE ? 2 / gap : NAN;
}

// The median distance from a marched hit to the true one, on a sample of the rays.
static void note_error(timer *t, const call *arguments) {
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
        timer_note(t, "error", median(errors, count));
    }
}

static void note_steps(timer *t, const bench_case *c, const call *arguments) {
    c->counted(arguments);
    double steps = 0;
    double unresolved = 0;
    for (size_t i = 0; i < c->rays.count; i++) {
        steps += arguments->out.steps[i];
        unresolved += arguments->out.status[i] == RG_UNRESOLVED;
    }
    timer_note(t, "steps", steps / (double)c->rays.count);
    timer_note(t, "unresolved", unresolved / (double)c->rays.count);
    if (c->sweeps_tolerance) {
        timer_note(t, "tolerance", c->march.tolerance);
        note_error(t, arguments);
    }
    if (c->rays.gap > 0 && c->march.method == RG_MARCH_PLAIN &&
        !isnan(step_law(arguments->shape, c->rays.gap))) {
        timer_note(t, "step_law", step_law(arguments->shape, c->rays.gap));
    }
}

static void note_visits(timer *t, const call *arguments) {
    size_t count = arguments->columns.count < 1024 ? arguments->columns.count : 1024;
    double visits = 0;
    for (size_t i = 0; i < count; i++) {
        visits += rg_count_visits(arguments->shape, &arguments->rays[i]);
    }
    timer_note(t, "nodes", visits / (double)count);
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
            blocks[count].shape = w->shape;
            blocks[count].count = BLOCK_RAYS;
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
        c->unsafe = !survives_rehearsal(c, w) || !load_plugin(c->subject->plugin, &why);
        *c->session->had_incident |= c->unsafe;
    }
    return !c->unsafe;
}

static void run_case(timer *t, void *context) {
    bench_case *c = context;
    const bench_plan *plan = c->session->plan;
    workload *w = &c->session->workload;
    load_workload(w, &c->rays, plan->seed);
    call arguments = {c->subject,
                      &w->shape,
                      &c->march,
                      w->rays,
                      w->columns,
                      w->out,
                      w->view.width ? &w->view : NULL,
                      .coherent = w->view.width > 0};
    if (!is_safe_to_time(c, w)) {
        timer_skip(t);
        return;
    }
    fenv_t ours;
    fegetenv(&ours);
    fesetenv(c->subject && c->subject->plugin ? &c->subject->plugin->mode : &ours);
    // A kernel builds what it needs for a shape on its first call, which is not the query's cost.
    arguments.columns.count = arguments.view ? c->rays.count : 1;
    c->timed(&arguments);
    arguments.columns.count = c->rays.count;
    arguments.columns.threads = plan->threads;
    while (timer_running(t)) {
        c->timed(&arguments);
    }
    fesetenv(&ours);
    timer_count_items(t, c->timed == build_once ? w->shape.as.mesh->arrays.triangle_count : c->rays.count);
    if (c->timed == build_once) {
        timer_note(t, "bytes", bytes_held(&arguments));
    } else if (w->shape.kind == RG_MESH && c->march.method == RG_EXACT && c->subject &&
               c->subject->next_hit && !arguments.view) {
        note_visits(t, &arguments);
    }
    if (c->rays.gap > 0) {
        timer_note(t, "gap", c->rays.gap);
    }
    if (c->counted) {
        note_steps(t, c, &arguments);
    }
}

static void add_case(session *s, bench_case c, method how, const char *kernel, const char *call_name) {
    char sweep[32];
    snprintf(sweep, sizeof sweep, c.sweeps_tolerance ? "tolerance-%.0e" : "gap-%.0e",
             c.sweeps_tolerance ? c.march.tolerance : c.rays.gap);
    char *name =
        formatted("%s/%s/%s/%s/%s/%zu", s->shape_name, METHOD_NAMES[how],
                  c.timed == build_once                  ? "build"
                  : c.rays.gap > 0 || c.sweeps_tolerance ? sweep
                                                         : FAMILIES[c.rays.family].name,
                  kernel, call_name,
                  c.timed == build_once ? c.rays.shape.as.mesh->arrays.triangle_count : c.rays.count);
    if (c.timed && regexec(&s->filter, name, 0, NULL, 0) == 0) {
        c.next = s->cases;
        c.session = s;
        s->cases = zeroed(1, sizeof c);
        *s->cases = c;
        s->case_count++;
        if (s->plan->only_list) {
            s->plan->on_case(name, NAN, 0);
        } else {
            timer_add_case(name, run_case, s->cases);
        }
    }
    free(name);
}

static entry_point *either(entry_point *preferred, entry_point *other) {
    return preferred ? preferred : other;
}

static void add_kernel_cases(session *s, bench_case c, method how) {
    const routine *r = find_routine(c.subject, how, c.rays.shape.kind);
    bool textbook = strcmp(c.subject->name, "textbook") == 0;
    // The textbook has only the plain march.
    if ((textbook && how == METHOD_MARCH) || c.subject->own_shape.kind == c.rays.shape.kind ||
        (c.rays.family == FAMILY_NONUNIT && !(r && r->conventions.any_direction))) {
        return;
    }
    if (!r) {
        c.timed =
            textbook && s->is_example && how == METHOD_MARCH_PLAIN ? march_by_hand(s->shape_name) : NULL;
        add_case(s, c, how, c.subject->name, "single");
        return;
    }
    c.rays.taken = (conventions){.any_direction = r->conventions.any_direction || !is_view(c.rays.family),
                                 .no_tmin = r->conventions.no_tmin};
    c.counted = is_marched(how, RG_MESH) && (r->has & HAS_STEPS)
                    ? either(r->forms[BATCH_HIT], r->forms[SINGLE_HIT])
                    : NULL;
    c.timed = how == METHOD_RASTER ? NULL : either(r->forms[SINGLE_T], r->forms[SINGLE_HIT]);
    add_case(s, c, how, c.subject->name, "single");
    c.timed = either(r->forms[BATCH_T], r->forms[BATCH_HIT]);
    add_case(s, c, how, c.subject->name, "batch");
    c.timed = r->forms[SINGLE_ANY];
    add_case(s, c, how, c.subject->name, "single-any");
    c.timed = r->forms[BATCH_ANY];
    add_case(s, c, how, c.subject->name, "batch-any");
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
            (how == METHOD_EXACT && (tolerance > 0 || is_marched(how, rays.shape.kind)))) {
            continue;
        }
        rays.taken.any_direction = true;
        bench_case c = {
            .rays = rays, .march = with_method(s->plan->march, how), .sweeps_tolerance = tolerance > 0};
        c.march.tolerance = tolerance > 0 ? tolerance : c.march.tolerance;
        for (const subject *const *kernel = s->plan->subjects; *kernel; kernel++) {
            c.subject = *kernel;
            add_kernel_cases(s, c, how);
        }
        if (how == METHOD_EXACT && rays.family == FAMILY_AIMED && rays.gap == 0 &&
            rays.shape.kind <= RG_LAST_SIMPLE) {
            add_case(s, (bench_case){.rays = rays, .timed = read_loop}, how, "read-loop", "batch");
        }
    }
}

static void add_shape_cases(session *s, rg_shape shape, const char *name) {
    s->shape_name = name;
    for (family f = 0; f < FAMILY_COUNT; f++) {
        ray_source source = {.family = f,
                             .kind = shape.kind,
                             .scene = shape.kind > RG_LAST_SIMPLE || s->plan->scene ? &shape : NULL};
        for (size_t i = 0; i < (is_view(f) ? 1 : COUNT_OF(RAY_COUNTS)) && !family_unfit(&source); i++) {
            add_cases_on(s,
                         (workload_key){shape, f,
                                        .count = !is_view(f)         ? RAY_COUNTS[i]
                                                 : f == FAMILY_LIDAR ? VIEW_RAYS / 2
                                                                     : VIEW_RAYS},
                         0);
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

// Returns how many examples it made.
static size_t add_all_cases(session *s, rg_shape examples[MOST_EXAMPLES]) {
    if (s->plan->scene) {
        add_shape_cases(s, *s->plan->scene, s->plan->scene_name);
        return 0;
    }
    for (rg_kind kind = RG_SPHERE; kind < RG_COMPOSITION; kind++) {
        add_shape_cases(s, standard_shape(kind), shape_name(kind));
    }
    add_shape_cases(s, standard_shape(RG_MESH), shape_name(RG_MESH));
    s->is_example = true;
    size_t count = 0;
    problem why;
    for (; EXAMPLE_NAMES[count] && make_example(EXAMPLE_NAMES[count], &examples[count], &why); count++) {
        add_shape_cases(s, examples[count], EXAMPLE_NAMES[count]);
    }
    return count;
}

static void case_done(const char *name, double ns_per_ray, void *context) {
    session *s = context;
    s->plan->on_case(name, ns_per_ray, (double)++s->cases_done / (double)s->case_count);
}

static void add_cpu_model(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    char model[256] = "unknown";
    while (file && fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", model) != 1) {
    }
    if (file) {
        fclose(file);
    }
    timer_add_context("cpu_model", model);
}

static void add_context(const bench_plan *plan) {
    char number[16];
    snprintf(number, sizeof number, "%d", RESULT_FORMAT_VERSION);
    timer_add_context("raygauge_format_version", number);
    snprintf(number, sizeof number, "%d", plan->threads);
    timer_add_context("batch_threads", number);
    timer_add_context("isa", rg_isa_name(rg_get_isa()));
    timer_add_context("compiler", COMPILER_NAME);
    add_cpu_model();
}

static json_t *run_cases(session *s, problem *why) {
    add_context(s->plan);
    char *text =
        must_have(timer_run_all(&(timer_settings){s->plan->seconds, s->plan->repetitions, case_done, s}));
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    free(text);
    if (!document) {
        describe_problem(why, "the timings are not valid JSON: %s", error.text);
    }
    return document;
}

json_t *bench(const bench_plan *plan, bool *had_incident, problem *why) {
    *had_incident = false;
    session s = {.plan = plan, .had_incident = had_incident};
    const char *filter = plan->filter ? plan->filter : USUAL_CASES;
    int error = regcomp(&s.filter, filter, REG_EXTENDED | REG_NOSUB);
    if (error) {
        char cause[128];
        regerror(error, &s.filter, cause, sizeof cause);
        describe_problem(why, "--filter %s: %s", filter, cause);
        return NULL;
    }
    rg_shape examples[MOST_EXAMPLES];
    size_t example_count = add_all_cases(&s, examples);
    json_t *document = NULL;
    if (s.case_count == 0) {
        describe_problem(why, "no case matches %s; `raygauge bench --list --filter .` shows them all",
                         filter);
    } else {
        document = plan->only_list ? json_object() : run_cases(&s, why);
    }
    while (s.cases) {
        bench_case *done = s.cases;
        s.cases = done->next;
        free(done);
    }
    while (example_count > 0) {
        rg_free_shape(&examples[--example_count]);
    }
    free_workload(&s.workload);
    regfree(&s.filter);
    return document;
}
