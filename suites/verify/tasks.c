#include "tasks.h"

#include "formats/scene.h"

static bool check_shape(const verify_plan *plan, const query *q, rg_kind kind, problem *why) {
    if (plan->scene && plan->scene->kind == kind) {
        return check_scene(q, plan->scene, why);
    }
    if (!(plan->shapes >> kind & 1)) {
        return true;
    }
    if (plan->scene) {
        return FAIL(why, "--shape %s: the scene is a %s", shape_name(kind), shape_name(plan->scene->kind));
    }
    return check_routine(q, kind, why);
}

static bool check_shapes(const verify_plan *plan, const subject *kernel, problem *why) {
    const query *q = &(query){kernel, plan->config.query.method, plan->config.query.march};
    bool any = false;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (!check_shape(plan, q, kind, why)) {
            return false;
        }
        any |= plan_has_shape(plan, kind);
    }
    if (!any && plan->config.rival) {
        return FAIL(why, "the two kernels share no shape by the %s method", METHOD_NAMES[q->method]);
    }
    return any || FAIL(why, "the kernel %s has no %s method", kernel->name, METHOD_NAMES[q->method]);
}

static void add_task(task_list *list, const verify_plan *plan, rg_kind kind, int source) {
    family f = source < FAMILY_COUNT ? (family)source : FAMILY_AIMED;
    list->tasks[list->count++] = (task){source, source_for(plan, kind, f), rays_for(plan, kind)};
}

static bool add_source(task_list *list, const verify_plan *plan, int source, problem *why) {
    size_t before = list->count;
    const char *unfit = nullptr;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (plan_has_source(plan, kind, source)) {
            add_task(list, plan, kind, source);
        } else if (plan_has_shape(plan, kind)) {
            unfit = source_unfit(plan, kind, source);
        }
    }
    return list->count > before || !(plan->families >> source & 1) ||
           FAIL(why, "the family %s cannot be run here: %s", source_name(source), unfit);
}

// Rays from a file are walked as they are read.
static bool add_walks(task_list *list, const verify_plan *plan, problem *why) {
    bool any = false;
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        bool walks = plan_walks_kind(plan, kind);
        if (walks && !plan->input) {
            add_task(list, plan, kind, SOURCE_WALK);
        }
        any |= walks;
    }
    return any || !plan->walks ||
           FAIL(why, "--walk needs a closed solid, and an exact kernel that reports where a ray leaves it");
}

bool resolve_plan(const verify_plan *plan, task_list *list, problem *why) {
    list->count = 0;
    bool fit = check_shapes(plan, plan->config.query.subject, why) &&
               (!plan->config.rival || check_shapes(plan, plan->config.rival, why));
    for (int source = 0; source <= SOURCE_MESHES && fit; source++) {
        fit = add_source(list, plan, source, why);
    }
    return fit && add_walks(list, plan, why);
}
