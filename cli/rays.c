#include "formats/ray_files.h"
#include "options.h"

static void print_rays(const verify_plan *plan, bool in_hex) {
    examiner *x = open_examiner(&plan->exam);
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
    close_examiner(x, NULL);
}

static int run(options *o, problem *why) {
    if (!open_scene(o, why)) {
        return EXIT_BAD_INPUT;
    }
    verify_plan plan = o->plan;
    plan.scene = &o->scene;
    plan.families = plan.families ? plan.families : 1U << FAMILY_AIMED;
    subject *kernel = open_chosen_kernel(o, why);
    plan.exam.query.subject = kernel;
    bool fit = kernel != NULL;
    for (int source = 0; source <= SOURCE_MESHES && fit; source++) {
        const char *unfit = plan.families >> source & 1 ? source_unfit(&plan, o->scene.kind, source) : NULL;
        fit = !unfit ||
              FAIL(why, "the family %s has no rays for %s: %s", source_name(source), o->files[0], unfit);
    }
    if (fit) {
        print_rays(&plan, o->hex);
    }
    close_subject(kernel);
    return fit ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const command RAYS_COMMAND = {
    "rays",
    "SCENE",
    "Print a family's rays for a scene, as CSV.\nThe default family is aimed. They are the rays that verify draws.",
    1,
    1,
    "family rays seed max-distance conventions hex",
    run};
