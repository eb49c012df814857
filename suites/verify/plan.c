#include "plan.h"

#include "formats/scene.h"
#include "subjects/plugins/plugin.h"
#include "subjects/plugins/symbols.h"
#include "suites/rays/views.h"

#include <inttypes.h>
#include <omp.h>

verify_plan default_verify_plan(const subject *s) {
    return (verify_plan){.exam.query = {.subject = s, .march = rg_default_march_options()},
                         .rays = 100000,
                         .seed = 1,
                         .range = FULL_RANGE,
                         .jobs = omp_get_num_procs()};
}

static bool is_selected(unsigned selection, unsigned bit) {
    return selection == 0 || (selection >> bit & 1);
}

bool plan_has_shape(const verify_plan *plan, rg_kind kind) {
    const query *q = &plan->exam.query;
    // Judging a march on a mesh takes fifty times as long as on other shapes, so that waits to be asked for.
    if (kind == RG_MESH && is_march(q->method) && !plan->scene && plan->shapes == 0) {
        return false;
    }
    return (plan->scene ? plan->scene->kind == kind : kind != RG_COMPOSITION || is_sampled(q, kind)) &&
           is_selected(plan->shapes, kind) && find_routine(q->subject, q->method, kind) &&
           (!plan->exam.rival || (find_routine(plan->exam.rival, q->method, kind) && !is_sampled(q, kind)));
}

ray_source source_for(const verify_plan *plan, rg_kind kind, family f) {
    const query *q = &plan->exam.query;
    return (ray_source){plan->seed,
                        f,
                        kind,
                        is_sampled(q, kind) ? &q->subject->own_shape : plan->scene,
                        plan->range,
                        is_march(q->method),
                        rays_taken(&plan->exam, kind).no_degenerate};
}

static bool takes_batches(const query *q, rg_kind kind) {
    const routine *r = find_routine(q->subject, q->method, kind);
    return r && !is_sampled(q, kind) && (r->forms[BATCH_HIT] || r->forms[BATCH_T] || r->forms[BATCH_ANY]);
}

const char *source_unfit(const verify_plan *plan, rg_kind kind, int source) {
    if (source == SOURCE_MESHES) {
        return kind == RG_TRIANGLE && !plan->scene ? NULL
                                                   : "it makes meshes of its own, for a triangle kernel";
    }
    if (source == FAMILY_NONUNIT && !rays_taken(&plan->exam, kind).any_direction) {
        return "the kernel takes only unit directions";
    }
    if (source == FAMILY_INTERVALS && rays_taken(&plan->exam, kind).forward_intervals) {
        return "the kernel declares forward-intervals";
    }
    if (source == FAMILY_COHERENT && !takes_batches(&plan->exam.query, kind)) {
        return "the kernel has no batch form";
    }
    ray_source rays = source_for(plan, kind, (family)source);
    return family_unfit(&rays);
}

bool plan_has_source(const verify_plan *plan, rg_kind kind, int source) {
    // Views are run when they are asked for, and are all that the raster method is run on otherwise.
    if (plan->families == 0 && is_view((family)source) != (plan->exam.query.method == METHOD_RASTER)) {
        return false;
    }
    return !plan->input && !(plan->left_out >> source & 1) && is_selected(plan->families, (unsigned)source) &&
           plan_has_shape(plan, kind) && !source_unfit(plan, kind, source);
}

uint64_t rays_for(const verify_plan *plan, rg_kind kind) {
    enum { SAMPLED_RAYS = 10000 };
    bool fewer = is_sampled(&plan->exam.query, kind) && !plan->rays_are_given && plan->rays > SAMPLED_RAYS;
    return fewer ? SAMPLED_RAYS : plan->rays;
}

static bool has_restart(const subject *s) {
    return s->plugin && s->plugin->inventory.has_restart;
}

static bool wants_walks(const verify_plan *plan) {
    return plan->walks || has_restart(plan->exam.query.subject);
}

// Only through a closed solid, and only if the kernel reports where a ray leaves it.
bool plan_walks(const verify_plan *plan, const specimen *s) {
    const query *q = &plan->exam.query;
    rg_kind kind = s->shape.kind;
    bool is_closed =
        s->has_inside && check_inside(&s->shape, &(problem){""}) && s->shape.prepared.diagonal > 0;
    bool can_go_on = q->method == METHOD_EXACT &&
                     (!is_marched(q->subject, q->method, kind) || q->subject->next_hit) &&
                     conventions_for(&plan->exam, kind)->inside == INSIDE_EXIT;
    return wants_walks(plan) && !is_sampled(q, kind) && !plan->answers && is_closed && can_go_on;
}

bool plan_walks_kind(const verify_plan *plan, rg_kind kind) {
    if (!wants_walks(plan) || !plan_has_shape(plan, kind) || (kind == RG_COMPOSITION && !plan->scene)) {
        return false;
    }
    rg_shape shape = plan->scene ? *plan->scene : standard_shape(kind);
    specimen sample = describe_shape(&shape);
    return plan_walks(plan, &sample);
}

bool is_in_shard(const verify_plan *plan, uint64_t chunk) {
    return plan->shards == 0 || chunk % (uint64_t)plan->shards == (uint64_t)plan->shard - 1;
}

// For each shape of the run, its convention words.
static json_t *describe_shapes(const verify_plan *plan) {
    json_t *shapes = json_object();
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        char words[256] = "";
        if (plan_has_shape(plan, kind)) {
            describe_conventions(conventions_for(&plan->exam, kind), words, sizeof words);
            json_object_set_new(shapes, shape_name(kind), json_string(words));
        }
    }
    return shapes;
}

static json_t *fingerprint_of(const subject *s) {
    return s->plugin ? json_sprintf("%016" PRIx64, s->plugin->fingerprint) : json_null();
}

static json_t *source_names(unsigned sources) {
    json_t *names = json_array();
    for (int source = 0; source < SOURCE_COUNT; source++) {
        if (sources >> source & 1) {
            json_array_append_new(names, json_string(source_name(source)));
        }
    }
    return names;
}

// Every function that a plug-in defines, as judged in this run or not.
static void list_functions(const verify_plan *plan, json_t *run) {
    const subject *s = plan->exam.query.subject;
    json_t *lists[] = {json_array(), json_array()};
    bool walks = false;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT && s->plugin; kind++) {
        for (form f = 0; f < FORM_COUNT; f++) {
            // On a device, the single functions are run as batches.
            form defined = *s->device ? (f == BATCH_HIT ? SINGLE_HIT : SINGLE_T) : f;
            if (s->plugin->inventory.has_form[kind][f]) {
                symbol function = function_symbol(kind, defined);
                json_array_append_new(lists[plan_has_shape(plan, kind)], json_string(function.name));
            }
        }
        walks |= has_restart(s) && plan_walks_kind(plan, kind);
    }
    if (s->plugin && s->plugin->inventory.has_value) {
        json_array_append_new(lists[plan_has_shape(plan, RG_COMPOSITION)], json_string("raygauge_value"));
    }
    if (has_restart(s)) {
        json_array_append_new(lists[walks], json_string("raygauge_restart"));
    }
    json_object_set_new(run, "judged", lists[1]);
    json_object_set_new(run, "not_judged", lists[0]);
}

json_t *describe_run(const verify_plan *plan) {
    const query *q = &plan->exam.query;
    const working_range *range = &plan->range;
    const plugin *p = q->subject->plugin;
    json_t *run = json_pack(
        "{so ss ss ss}", "kernel", json_text(plan->answers ? plan->answers : q->subject->name), "method",
        METHOD_NAMES[q->method], "bound", plan->exam.bound == BOUND_FORMULA ? "formula" : "surface", "oracle",
        plan->exam.mpfr_only ? "mpfr" : "filtered");
    json_object_set_new(run, "isa", json_string(rg_isa_name(rg_get_isa())));
    const subject *rival = plan->exam.rival;
    if (rival) {
        json_object_set_new(run, "against", json_text(rival->name));
        json_object_set_new(run, "rival_fingerprint", fingerprint_of(rival));
    }
    if (*q->subject->device) {
        json_object_set_new(run, "device", json_text(q->subject->device));
        json_object_set_new(run, "device_options", json_text(q->subject->device_options));
    }
    if (q->subject->flags) {
        json_object_set_new(run, "flags", json_text(q->subject->flags));
    }
    json_object_set_new(run, "fingerprint", fingerprint_of(q->subject));
    json_object_set_new(run, "flushes_subnormals", json_boolean(p && p->inventory.flushes_subnormals));
    json_object_set_new(run, "sampled", json_boolean(!plan->scene && plan_has_shape(plan, RG_COMPOSITION)));
    json_object_set_new(run, "seed", json_integer((json_int_t)plan->seed));
    json_object_set_new(run, "rays", json_integer(plan->input ? 0 : (json_int_t)plan->rays));
    json_object_set_new(run, "input", plan->input ? json_text(plan->input) : json_null());
    json_object_set_new(run, "scene", plan->scene ? scene_to_json(plan->scene) : json_null());
    json_object_set_new(run, "scene_name", plan->scene_name ? json_text(plan->scene_name) : json_null());
    json_object_set_new(run, "shapes", describe_shapes(plan));
    list_functions(plan, run);
    json_object_set_new(run, "families", source_names(plan->families));
    json_object_set_new(run, "left_out", source_names(plan->left_out));
    json_object_set_new(run, "walk", json_boolean(plan->walks));
    json_object_set_new(run, "range",
                        json_pack("{sf sf sf sf}", "min_size", range->min_size, "max_size", range->max_size,
                                  "max_distance", range->max_distance, "max_offset", range->max_offset));
    json_object_set_new(run, "march",
                        json_pack("{sf sf sI sf}", "tolerance", q->march.tolerance, "scale", q->march.scale,
                                  "max_steps", (json_int_t)q->march.max_steps, "step", q->march.step));
    return run;
}
