#include "formats/files.h"
#include "formats/scene.h"
#include "options.h"
#include "suites/results_json.h"
#include "suites/summary.h"

static bool is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool check_usage(const options *o, problem *why) {
    const verify_plan *plan = &o->plan;
    if (plan->answers && (!plan->input || o->kernel_count > 0)) {
        return FAIL(why, "--answers needs --input, the rays that were answered, and takes no --kernel");
    }
    if (plan->input && (o->file_count == 0 || plan->families)) {
        return FAIL(why, "--input needs a SCENE, and takes no --family");
    }
    if (is_dash(plan->input) + is_dash(plan->answers) + (o->file_count > 0 && is_dash(o->files[0])) > 1) {
        return FAIL(why, "only one file can be standard input");
    }
    return check_writable(o->json, why) && check_writable(o->junit, why);
}

static int publish(const options *o, const results *r, problem *why) {
    cell first = total_of(r, RG_NO_SHAPE);
    bool one_shape = total_of(r, first.worst.shape.kind).counts[RAYS] == first.counts[RAYS];
    write_summary(is_dash(o->json) || is_dash(o->junit) ? stderr : stdout, r, o->verbose || one_shape);
    json_t *document = results_to_json(r);
    bool written =
        (!o->json || write_json(o->json, document, why)) && (!o->junit || write_junit(o->junit, r, why));
    json_decref(document);
    return !written ? EXIT_BAD_INPUT : results_pass(r) ? EXIT_PASSED : EXIT_FAULT;
}

static int run(options *o, problem *why) {
    rg_shape scene;
    if (!check_usage(o, why) || (o->file_count > 0 && !read_scene(o->files[0], &scene, why))) {
        return EXIT_BAD_INPUT;
    }
    subject *kernel = open_chosen_kernel(o, why);
    verify_plan plan = o->plan;
    plan.scene = o->file_count > 0 ? &scene : NULL;
    plan.exam.query.subject = kernel;
    plan.progress = show_progress;
    results *r = kernel ? verify(&plan, why) : NULL;
    end_progress();
    int status = r ? publish(o, r, why) : EXIT_BAD_INPUT;
    free_results(r);
    close_subject(kernel);
    return status;
}

const command VERIFY_COMMAND = {
    "verify",
    "[SCENE]",
    "Judge a kernel against the oracle.\nWithout a scene, the shapes are drawn at random: thin, flat, long and tilted ones too.",
    0,
    1,
    "kernel method isa tolerance scale max-steps step shape family rays seed sizes max-distance max-offset bound "
    "oracle input answers jobs verbose json junit",
    run};
