#include "formats/ray_files.h"
#include "formats/scene.h"
#include "options.h"

static int run(options *o, problem *why) {
    rg_shape scene;
    if (!read_scene(o->files[0], &scene, why)) {
        return EXIT_BAD_INPUT;
    }
    verify_plan plan = o->plan;
    plan.scene = &scene;
    plan.families = plan.families ? plan.families : 1U << FAMILY_AIMED;
    for (family f = 0; f < FAMILY_COUNT; f++) {
        ray_source source = source_for(&plan, scene.kind, f);
        if ((plan.families >> f & 1) && family_unfit(&source)) {
            describe_problem(why, "the family %s has no rays for %s: %s", FAMILIES[f].name, o->files[0],
                             family_unfit(&source));
            return EXIT_BAD_INPUT;
        }
    }
    specimen s = describe_shape(&scene);
    write_ray_header(stdout);
    for (family f = 0; f < FAMILY_COUNT; f++) {
        ray_source source = source_for(&plan, scene.kind, f);
        for (uint64_t i = 0; i < plan.rays && (plan.families >> f & 1) && !ferror(stdout); i++) {
            rg_ray ray = draw_ray(&source, &s, i);
            write_ray(stdout, &ray, o->hex);
        }
    }
    return EXIT_PASSED;
}

const command RAYS_COMMAND = {
    "rays",
    "SCENE",
    "Print a family's rays for a scene, as CSV.\nThe default family is aimed. They are the rays that verify draws.",
    1,
    1,
    "family rays seed max-distance hex",
    run};
