#include "suites/verify/verify.h"
#include "base/files.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "cli/progress.h"
#include "cli/publish.h"
#include "commands.h"
#include "formats/scene.h"
#include "suites/rays/views.h"
#include "suites/verify/baseline.h"
#include "suites/verify/rival.h"

typedef struct verify_options {
    verify_plan plan;
    kernel_options kernel;
    publish_options output;
    const char *baseline, *record;
    const char *rival, *rival_cflags, *rival_conventions, *disputes;
} verify_options;

static bool add_shape(const value_reader *reader, const char *name, problem *why) {
    rg_kind kind = RG_NO_SHAPE;
    bool found = find_shape(name, &kind, why);
    *(unsigned *)reader->target |= 1U << kind;
    return found;
}

static bool read_shapes(const value_reader *reader, const char *text, problem *why) {
    return read_each((value_reader){add_shape, reader->target}, text, why);
}

static bool read_sizes(const value_reader *reader, const char *text, problem *why) {
    working_range *range = reader->target;
    double least = FULL_RANGE.min_size;
    double most = FULL_RANGE.max_size;
    const value_reader parts[] = {as_number(&range->min_size, least, most),
                                  as_number(&range->max_size, least, most)};
    return (read_parts(text, ":", parts, 2) && range->min_size <= range->max_size) ||
           FAIL(why, "expected MIN:MAX, in order, from %g to %g", least, most);
}

// Shards may be numbered from 0 or from 1: shard 0 is shard N.
static bool read_shard(const value_reader *reader, const char *text, problem *why) {
    verify_plan *plan = reader->target;
    uint64_t shard = 0;
    const value_reader parts[] = {as_count(&shard, 0, MOST_SHARDS), as_positive(&plan->shards, MOST_SHARDS)};
    bool read = read_parts(text, "/", parts, 2) && (int)shard <= plan->shards;
    plan->shard = shard == 0 ? plan->shards : (int)shard;
    return read || FAIL(why, "expected I/N, with I from 1 to N and N up to %d", MOST_SHARDS);
}

static bool read_oracle(const value_reader *reader, const char *text, problem *why) {
    unsigned choice = 0;
    bool read = read_value(as_choice(&choice, (const char *[]){"filtered", "mpfr"}, 2), text, why);
    *(bool *)reader->target = choice == 1;
    return read;
}

static void add_ray_options(command_line *line, verify_plan *plan) {
    add_heading(line, "The rays:");
    ADD_OPTIONS(
        line, {"shape", "NAMES", "only these shapes, separated by commas", {read_shapes, &plan->shapes}},
        family_option(plan, "only these ray families, separated by commas"),
        rays_option(
            plan,
            "rays for each shape and family (default 100000; 10000 for a value function; a whole view for raster)"),
        seed_option(&plan->seed),
        {"sizes", "MIN:MAX", "sizes of the shapes (default 1e-12:1e12)", {read_sizes, &plan->range}},
        max_distance_option(&plan->range),
        {"max-offset", "X", "farthest shape from (0, 0, 0), in its own sizes (default 1e5)",
         as_number(&plan->range.max_offset, 0, FULL_RANGE.max_offset)},
        {"input", "RAYS", "judge the rays in this CSV file in place of the families", as_input(&plan->input)},
        {"answers", "FILE", "judge these answers to --input in place of a kernel", as_input(&plan->answers)},
        {"walk", nullptr, "also follow rays from hit to hit through closed solids", as_switch(&plan->walks)},
        {"search", "SECONDS", "then climb to worse rays, and save each distinct failure in the corpus",
         as_number(&plan->search_seconds, 0.001, 1e7)},
        {"shard", "I/N", "run part I of N; join the parts' --json files with merge", {read_shard, plan}},
        jobs_option(&plan->jobs, "threads (default: every core)"));
}

static void add_verdict_options(command_line *line, verify_options *o) {
    add_heading(line, "The verdict:");
    ADD_OPTIONS(line, bound_option(&o->plan.config.bound),
                {"oracle",
                 "MODE",
                 "filtered (the default: doubles first), or mpfr alone",
                 {read_oracle, &o->plan.config.mpfr_only}},
                {"corpus", "DIR",
                 "replay the failures in DIR first, and save new ones there (default raygauge-corpus)",
                 as_text(&o->plan.corpus), &o->output.saves_reproducers},
                {"record", "FILE", "record today's errors as exceptions", as_output(&o->record)},
                {"baseline", "FILE", "fail only where the errors are worse than those recorded",
                 as_input(&o->baseline)});
    add_heading(line, "A rival:");
    ADD_OPTIONS(
        line,
        {"against", "KERNEL", "run this rival on the same rays, and sort out where the two disagree",
         as_input(&o->rival)},
        {"rival-cflags", "FLAGS", "as --cflags, for the rival", as_text_or_nothing(&o->rival_cflags)},
        {"rival-conventions", "WORDS", "as --conventions, for the rival", as_text(&o->rival_conventions)},
        {"disputes", "FILE", "list every ray on which they disagree, as CSV", as_output(&o->disputes)});
}

// null, or why the options do not go together.
static const char *conflict_in(const verify_options *o, const char *scene) {
    const verify_plan *plan = &o->plan;
    bool searches = plan->search_seconds > 0;
    bool gates = o->baseline || o->record;
    if (plan->answers && (!plan->input || o->kernel.names[0] || searches)) {
        return "--answers needs --input, the rays that were answered, and takes no --kernel or --search";
    }
    if (plan->input && (!scene || plan->families)) {
        return "--input needs a SCENE, and takes no --family";
    }
    if (gates && searches) {
        return "a search meets other rays each time, so it cannot go with --baseline or --record";
    }
    if (o->record && (o->baseline || plan->shards > 0)) {
        return "--record takes a whole run, with no --baseline or --shard";
    }
    if (o->rival && (plan->answers || searches || gates)) {
        return "--against takes no --answers, --search, --baseline or --record";
    }
    if (!o->rival && (o->rival_cflags || o->rival_conventions || o->disputes)) {
        return "--rival-cflags, --rival-conventions and --disputes need --against";
    }
    int piped =
        is_standard_stream(plan->input) + is_standard_stream(plan->answers) + is_standard_stream(scene);
    return piped > 1 ? "only one file can be standard input" : nullptr;
}

static bool check_usage(const command_line *line, const verify_options *o, problem *why) {
    const char *conflict = conflict_in(o, line->files[0]);
    if (conflict) {
        return FAIL(why, "%s", conflict);
    }
    return check_writable(o->output.json, why) && check_writable(o->output.junit, why) &&
           check_writable(o->record, why) && (!o->output.history || make_folders(o->output.history, why));
}

static results *verify_listing_disputes(verify_plan plan, const char *path, problem *why) {
    output listing;
    if (!open_output(&listing, path, why)) {
        return nullptr;
    }
    plan.config.listing = listing.file;
    write_listing_header(listing.file);
    results *r = verify(&plan, why);
    if (r && !finish_output(&listing, why)) {
        free_results(r);
        return nullptr;
    }
    abandon_output(&listing);
    return r;
}

static int verify_and_publish(const command_line *line, const verify_options *o, problem *why) {
    results *r = o->disputes ? verify_listing_disputes(o->plan, o->disputes, why) : verify(&o->plan, why);
    end_progress();
    // The corpus has been read by now, and is an input too.
    bool ready = r && check_outputs(line, why) && (!o->record || record_baseline(r, o->record, why));
    int status = ready ? publish(&o->output, &o->plan, r, why) : EXIT_BAD_INPUT;
    free_results(r);
    return status;
}

// The baseline is read first, so that a wrong one does not waste the run.
static int verify_with_baseline(const command_line *line, verify_options *o, problem *why) {
    results *baseline = apply_baseline(&o->plan, o->baseline, why);
    int status = baseline ? verify_and_publish(line, o, why) : EXIT_BAD_INPUT;
    free_results(baseline);
    return status;
}

// The further sources are the rival's too if it is the same kernel under other flags.
static subject *open_rival(const verify_options *o, problem *why) {
    bool is_same_source = o->kernel.names[0] && strcmp(o->rival, o->kernel.names[0]) == 0;
    return open_kernel(o->rival,
                       &(compilation){o->rival_cflags, is_same_source ? o->kernel.sources : nullptr},
                       o->rival_conventions, why);
}

static int verify_kernels(const command_line *line, verify_options *o, problem *why) {
    subject *kernel = open_chosen_kernel(&o->kernel, why);
    subject *rival = kernel && o->rival ? open_rival(o, why) : nullptr;
    o->plan.config.query.subject = kernel;
    o->plan.config.rival = rival;
    int status = EXIT_BAD_INPUT;
    if (kernel && (rival || !o->rival)) {
        status = o->baseline ? verify_with_baseline(line, o, why) : verify_and_publish(line, o, why);
    }
    close_subject(kernel);
    close_subject(rival);
    return status;
}

// What follows from the options taken together.
static void complete(verify_options *o) {
    verify_plan *plan = &o->plan;
    plan->config.judges_file = plan->answers != nullptr;
    plan->config.lists_faults = o->record != nullptr;
    if (plan->config.query.method == METHOD_RASTER && !plan->rays_are_given) {
        plan->rays = VIEW_RAYS;
    }
    o->output.cflags = o->kernel.cflags;
    o->output.saves_reproducers |= plan->search_seconds > 0;
    o->output.stdout_is_taken = is_standard_stream(o->record) || is_standard_stream(o->disputes);
}

static int run(command_line *line, problem *why) {
    verify_options o = {default_verify_plan(nullptr)};
    o.plan.corpus = "raygauge-corpus";
    o.plan.progress = show_progress;
    add_kernel_options(line, &o.kernel);
    add_method_options(line, &o.plan.config.query, nullptr);
    add_ray_options(line, &o.plan);
    add_verdict_options(line, &o);
    add_publish_options(line, &o.output);
    if (!parse(line, why) || !check_usage(line, &o, why)) {
        return EXIT_BAD_INPUT;
    }
    complete(&o);
    scene_argument scene;
    bool opened = open_scene(line, &scene, why);
    o.plan.scene = scene.name ? &scene.shape : nullptr;
    o.plan.scene_name = scene.name;
    int status = opened ? verify_kernels(line, &o, why) : EXIT_BAD_INPUT;
    close_scene(&scene);
    return status;
}

const command VERIFY_COMMAND = {
    .name = "verify",
    .arguments = "[SCENE]",
    .purpose =
        "Judge a kernel against the oracle.\nWithout a scene, the shapes are drawn at random: thin, flat, long and tilted ones too.",
    .most_files = 1,
    .run = run,
};
