#include "plan.h"

#include "base/text.h"
#include "formats/scene.h"
#include "subjects/plugins/plugin.h"
#include "subjects/plugins/symbols.h"
#include "suites/rays/views.h"

#include <inttypes.h>
#include <omp.h>

verify_plan default_verify_plan(const subject *s) {
    return (verify_plan){.config.query = {.subject = s, .march = rg_default_march_options()},
                         .rays = 100000,
                         .seed = 1,
                         .range = FULL_RANGE,
                         .jobs = omp_get_num_procs()};
}

static bool is_selected(unsigned selection, unsigned bit) {
    return selection == 0 || (selection >> bit & 1);
}

bool plan_has_shape(const verify_plan *plan, rg_kind kind) {
    const query *q = &plan->config.query;
    // Judging a march on a mesh takes fifty times as long as on other shapes, so that waits to be asked for.
    if (kind == RG_MESH && is_march(q->method) && !plan->scene && plan->shapes == 0) {
        return false;
    }
    // The library's own transformed shapes wait to be asked for too.
    bool draws_transformed = q->subject->transformed_kinds && (q->subject->plugin || plan->shapes != 0);
    return (plan->scene ? plan->scene->kind == kind
                        : kind != RG_COMPOSITION || is_sampled(q, kind) || draws_transformed) &&
           is_selected(plan->shapes, kind) && find_routine(q->subject, q->method, kind) &&
           (!plan->config.rival ||
            (find_routine(plan->config.rival, q->method, kind) && !is_sampled(q, kind) &&
             (kind != RG_COMPOSITION || plan->scene ||
              (q->subject->transformed_kinds & plan->config.rival->transformed_kinds))));
}

ray_source source_for(const verify_plan *plan, rg_kind kind, family f) {
    const query *q = &plan->config.query;
    return (ray_source){plan->seed,
                        f,
                        kind,
                        is_sampled(q, kind) ? &q->subject->own_shape : plan->scene,
                        plan->range,
                        is_march(q->method),
                        rays_taken(&plan->config, kind).no_degenerate,
                        q->subject->transformed_kinds &
                            (plan->config.rival ? plan->config.rival->transformed_kinds : ~0U)};
}

static bool takes_batches(const query *q, rg_kind kind) {
    const routine *r = find_routine(q->subject, q->method, kind);
    return r && !is_sampled(q, kind) && (r->forms[BATCH_HIT] || r->forms[BATCH_T] || r->forms[BATCH_ANY]);
}

const char *source_unfit(const verify_plan *plan, rg_kind kind, int source) {
    if (source == SOURCE_MESHES) {
        return kind == RG_TRIANGLE && !plan->scene ? nullptr
                                                   : "it makes meshes of its own, for a triangle kernel";
    }
    if (source == FAMILY_NONUNIT && !rays_taken(&plan->config, kind).any_direction) {
        return "the kernel takes only unit directions";
    }
    if (source == FAMILY_INTERVALS && rays_taken(&plan->config, kind).forward_intervals) {
        return "the kernel declares forward-intervals";
    }
    if (source == FAMILY_COHERENT && !takes_batches(&plan->config.query, kind)) {
        return "the kernel has no batch form";
    }
    ray_source rays = source_for(plan, kind, (family)source);
    return family_unfit(&rays);
}

bool plan_has_source(const verify_plan *plan, rg_kind kind, int source) {
    // Views are run when they are asked for, and are all that the raster method is run on otherwise.
    if (plan->families == 0 && is_view((family)source) != (plan->config.query.method == METHOD_RASTER)) {
        return false;
    }
    return !plan->input && !(plan->left_out >> source & 1) && is_selected(plan->families, (unsigned)source) &&
           plan_has_shape(plan, kind) && !source_unfit(plan, kind, source);
}

uint64_t rays_for(const verify_plan *plan, rg_kind kind) {
    enum { SAMPLED_RAYS = 10000 };
    bool fewer = is_sampled(&plan->config.query, kind) && !plan->rays_are_given && plan->rays > SAMPLED_RAYS;
    return fewer ? SAMPLED_RAYS : plan->rays;
}

static bool has_restart(const subject *s) {
    return s->plugin && s->plugin->inventory.has_restart;
}

static bool wants_walks(const verify_plan *plan) {
    return plan->walks || has_restart(plan->config.query.subject);
}

// Only through a closed solid, and only if the kernel reports where a ray leaves it.
bool plan_walks(const verify_plan *plan, const shape_info *s) {
    const query *q = &plan->config.query;
    rg_kind kind = s->shape.kind;
    bool is_closed =
        s->has_inside && check_inside(&s->shape, &(problem){""}) && s->shape.prepared.diagonal > 0;
    bool can_go_on = q->method == METHOD_EXACT && conventions_for(&plan->config, kind)->inside == INSIDE_EXIT;
    return wants_walks(plan) && !is_sampled(q, kind) && !plan->answers && is_closed && can_go_on;
}

bool plan_walks_kind(const verify_plan *plan, rg_kind kind) {
    if (!wants_walks(plan) || !plan_has_shape(plan, kind) || (kind == RG_COMPOSITION && !plan->scene)) {
        return false;
    }
    rg_shape shape = plan->scene ? *plan->scene : standard_shape(kind);
    shape_info sample = describe_shape(&shape);
    return plan_walks(plan, &sample);
}

bool is_in_shard(const verify_plan *plan, uint64_t chunk) {
    return plan->shards == 0 || chunk % (uint64_t)plan->shards == (uint64_t)plan->shard - 1;
}

// For each shape of the run, its convention words.
static void list_shapes(const verify_plan *plan, run_settings *run) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        char words[256] = "";
        if (plan_has_shape(plan, kind)) {
            describe_conventions(conventions_for(&plan->config, kind), words, sizeof words);
            APPEND(run->shapes, (shape_conventions){utf8_copy(shape_name(kind)), utf8_copy(words)});
        }
    }
}

static char *fingerprint_of(const subject *s) {
    return s->plugin ? formatted("%016" PRIx64, s->plugin->fingerprint) : nullptr;
}

static text_list source_names(unsigned sources) {
    text_list names = {0};
    for (int source = 0; source < SOURCE_COUNT; source++) {
        if (sources >> source & 1) {
            APPEND(names, utf8_copy(source_name(source)));
        }
    }
    return names;
}

// Every function that a plug-in defines, as judged in this run or not.
static void list_functions(const verify_plan *plan, run_settings *run) {
    const subject *s = plan->config.query.subject;
    bool walks = false;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT && s->plugin; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            // On a device, the single functions are run as batches.
            form on_device = f == BATCH_HIT ? SINGLE_HIT : SINGLE_T;
            form defined = *s->device ? on_device : f;
            if (s->plugin->inventory.has_form[kind][f]) {
                symbol function = function_symbol(kind, defined);
                list_as_judged(run, function.name, plan_has_shape(plan, kind));
            }
            if (s->plugin->inventory.transformed_kinds[f] >> kind & 1) {
                symbol function = transformed_symbol(kind, f);
                const rg_node *leaf = plan->scene ? transformed_leaf(plan->scene) : nullptr;
                list_as_judged(run, function.name,
                               plan_has_shape(plan, RG_COMPOSITION) && (!leaf || leaf->kind == kind));
            }
        }
        walks |= has_restart(s) && plan_walks_kind(plan, kind);
    }
    if (s->plugin && s->plugin->inventory.has_value) {
        list_as_judged(run, "raygauge_value", plan_has_shape(plan, RG_COMPOSITION));
    }
    if (has_restart(s)) {
        list_as_judged(run, "raygauge_restart", walks);
    }
}

run_settings describe_run(const verify_plan *plan) {
    const query *q = &plan->config.query;
    const plugin *p = q->subject->plugin;
    run_settings run = {
        .kernel = utf8_copy(plan->answers ? plan->answers : q->subject->name),
        .method = utf8_copy(METHOD_NAMES[q->method]),
        .bound = utf8_copy(plan->config.bound == BOUND_FORMULA ? "formula" : "surface"),
        .oracle = utf8_copy(plan->config.mpfr_only ? "mpfr" : "filtered"),
        .isa = utf8_copy(rg_isa_name(rg_get_isa())),
        .flags = utf8_copy(q->subject->flags),
        .fingerprint = fingerprint_of(q->subject),
        .input = utf8_copy(plan->input),
        .scene_name = utf8_copy(plan->scene_name),
        .scene = plan->scene ? scene_to_json(plan->scene) : nullptr,
        .flushes_subnormals = p && p->inventory.flushes_subnormals,
        .is_sampled = !plan->scene && is_sampled(q, RG_COMPOSITION) && plan_has_shape(plan, RG_COMPOSITION),
        .walks = plan->walks,
        .seed = plan->seed,
        .rays = plan->input ? 0 : plan->rays,
        .families = source_names(plan->families),
        .left_out = source_names(plan->left_out),
        .range = plan->range,
        .march = {q->march.tolerance, q->march.scale, q->march.max_steps, q->march.step},
    };
    if (plan->config.rival) {
        run.rival = utf8_copy(plan->config.rival->name);
        run.rival_fingerprint = fingerprint_of(plan->config.rival);
    }
    if (*q->subject->device) {
        run.device = utf8_copy(q->subject->device);
        run.device_options = utf8_copy(q->subject->device_options);
    }
    list_shapes(plan, &run);
    list_functions(plan, &run);
    return run;
}
