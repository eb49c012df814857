#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "commands.h"
#include "formats/ray_files.h"

static void print_rays(const verify_plan *plan, bool in_hex) {
    verify_worker *x = open_worker(&plan->config);
    write_ray_header(stdout);
    for (family f = 0; f < FAMILY_COUNT; f++) {
        ray_source source = source_for(plan, plan->scene->kind, f);
        for (uint64_t first = 0; first < plan->rays && (plan->families >> f & 1) && !ferror(stdout);
             first += BLOCK_RAYS) {
            draw_block(x, 0, &source, first,
                       plan->rays - first < BLOCK_RAYS ? plan->rays - first : BLOCK_RAYS);
            for (size_t i = 0; i < x->blocks[0].count; i++) {
                write_ray(stdout, &x->blocks[0].rays[i], in_hex);
            }
        }
    }
    close_worker(x, nullptr);
}

static bool check_families(const verify_plan *plan, const char *scene_path, problem *why) {
    for (int source = 0; source <= SOURCE_MESHES; source++) {
        const char *unfit =
            plan->families >> source & 1 ? source_unfit(plan, plan->scene->kind, source) : nullptr;
        if (unfit) {
            return FAIL(why, "the family %s has no rays for %s: %s", source_name(source), scene_path, unfit);
        }
    }
    return true;
}

static int run(command_line *line, problem *why) {
    verify_plan plan = default_verify_plan(nullptr);
    kernel_options options = {0};
    bool in_hex = false;
    ADD_OPTIONS(line, family_option(&plan, "these families, separated by commas (default aimed)"),
                rays_option(&plan, "rays of each family (default 100000)"), seed_option(&plan.seed),
                max_distance_option(&plan.range), conventions_option(&options),
                {"hex", nullptr, "print hex floats", as_switch(&in_hex)});
    if (!parse(line, why)) {
        return EXIT_BAD_INPUT;
    }
    scene_argument scene;
    subject *kernel = open_scene(line, &scene, why) ? open_chosen_kernel(&options, why) : nullptr;
    plan.scene = &scene.shape;
    plan.families = plan.families ? plan.families : 1U << FAMILY_AIMED;
    plan.config.query.subject = kernel;
    bool fit = kernel && check_families(&plan, line->files[0], why);
    if (fit) {
        print_rays(&plan, in_hex);
    }
    close_subject(kernel);
    close_scene(&scene);
    return fit ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const command RAYS_COMMAND = {
    .name = "rays",
    .arguments = "SCENE",
    .purpose = "Print a family's rays for a scene, as CSV.\nThey are the rays that verify draws.",
    .least_files = 1,
    .most_files = 1,
    .run = run,
};
