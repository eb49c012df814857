#include "base/files.h"
#include "publish.h"
#include "suites/rays/views.h"
#include "suites/verify/baseline.h"
#include "suites/verify/rival.h"

static const char USUAL_CORPUS[] = "raygauge-corpus";

static bool check_usage(const options *o, problem *why) {
    const verify_plan *plan = &o->plan;
    if (plan->answers && (!plan->input || o->kernel_count > 0 || plan->search_seconds > 0)) {
        return FAIL(
            why, "--answers needs --input, the rays that were answered, and takes no --kernel or --search");
    }
    if (plan->input && (o->file_count == 0 || plan->families)) {
        return FAIL(why, "--input needs a SCENE, and takes no --family");
    }
    if ((o->baseline || o->record) && plan->search_seconds > 0) {
        return FAIL(why, "a search meets other rays each time, so it cannot go with --baseline or --record");
    }
    if (o->record && (o->baseline || plan->shards > 0)) {
        return FAIL(why, "--record takes a whole run, with no --baseline or --shard");
    }
    if (o->rival ? plan->answers || plan->search_seconds > 0 || o->baseline || o->record
                 : o->rival_cflags || o->rival_conventions || o->listing) {
        return FAIL(why, o->rival ? "--against takes no --answers, --search, --baseline or --record"
                                  : "--rival-cflags, --rival-conventions and --disputes need --against");
    }
    if (is_standard_stream(plan->input) + is_standard_stream(plan->answers) +
            (o->file_count > 0 && is_standard_stream(o->files[0])) >
        1) {
        return FAIL(why, "only one file can be standard input");
    }
    return check_writable(o->json, why) && check_writable(o->junit, why) && check_writable(o->record, why) &&
           (!o->history || make_folders(o->history, why));
}

static results *verify_and_list(const options *o, verify_plan plan, problem *why) {
    output listing = {0};
    if (o->listing && !open_output(&listing, o->listing, why)) {
        return NULL;
    }
    plan.exam.listing = listing.file;
    if (o->listing) {
        write_listing_header(listing.file);
    }
    results *r = verify(&plan, why);
    if (r && o->listing && !finish_output(&listing, why)) {
        free_results(r);
        return NULL;
    }
    abandon_output(&listing);
    return r;
}

static int run_plan(const options *o, verify_plan *plan, problem *why) {
    // The baseline is read first, so that a wrong one does not waste the run.
    results *baseline = o->baseline ? apply_baseline(plan, o->baseline, why) : NULL;
    results *r = baseline || !o->baseline ? verify_and_list(o, *plan, why) : NULL;
    end_progress();
    // The corpus has been read by now, and is an input too.
    bool ready = r && check_outputs(o, why) && (!o->record || record_baseline(r, o->record, why));
    int status = ready ? publish(o, plan, r, why) : EXIT_BAD_INPUT;
    free_results(r);
    free_results(baseline);
    return status;
}

// The further sources are the rival's too if it is the same kernel under other flags.
static subject *open_rival(const options *o, problem *why) {
    bool is_same_source = o->kernel_count > 0 && strcmp(o->rival, o->kernels[0]) == 0;
    return open_kernel(o->rival, &(compilation){o->rival_cflags, is_same_source ? o->sources : NULL},
                       o->rival_conventions, why);
}

static int run(options *o, problem *why) {
    if (!check_usage(o, why) || (o->file_count > 0 && !open_scene(o, why))) {
        return EXIT_BAD_INPUT;
    }
    subject *kernel = open_chosen_kernel(o, why);
    subject *rival = kernel && o->rival ? open_rival(o, why) : NULL;
    verify_plan plan = o->plan;
    plan.exam.rival = rival;
    plan.exam.judges_file = plan.answers != NULL;
    plan.exam.lists_faults = o->record != NULL;
    plan.scene = o->file_count > 0 ? &o->scene : NULL;
    plan.scene_name = o->scene_name;
    plan.exam.query.subject = kernel;
    plan.corpus = plan.corpus ? plan.corpus : USUAL_CORPUS;
    plan.progress = show_progress;
    plan.rays = plan.exam.query.method == METHOD_RASTER && !plan.rays_are_given ? VIEW_RAYS : plan.rays;
    int status = kernel && (rival || !o->rival) ? run_plan(o, &plan, why) : EXIT_BAD_INPUT;
    close_subject(kernel);
    close_subject(rival);
    return status;
}

const command VERIFY_COMMAND = {
    "verify",
    "[SCENE]",
    "Judge a kernel against the oracle.\nWithout a scene, the shapes are drawn at random: thin, flat, long and tilted ones too.",
    0,
    1,
    "kernel cflags source build device conventions method isa tolerance scale max-steps step shape family rays seed sizes max-distance "
    "max-offset bound oracle input answers against rival-cflags rival-conventions disputes walk search corpus record baseline shard jobs verbose json junit history",
    run};
