#include "common_options.h"

#include "suites/scenes/examples.h"

#include <stdlib.h>

static bool read_max_steps(const value_reader *reader, const char *text, problem *why) {
    int steps = 0;
    bool read = read_value(as_positive(&steps, RG_MAX_STEPS), text, why);
    *(uint32_t *)reader->target = (uint32_t)steps;
    return read;
}

void add_method_options(command_line *line, query *q, bool *method_is_given) {
    rg_march_options *march = &q->march;
    add_heading(line, "The method:");
    ADD_OPTIONS(line,
                {"method", "METHOD",
                 "exact (the default; marches what has no exact form), march, march-plain or raster",
                 as_choice(&q->method, METHOD_NAMES, METHOD_COUNT), method_is_given},
                {"tolerance", "X", "a march stops within X times the scale of the surface (default 1e-4)",
                 as_float(&march->tolerance, 1e-12, 1)},
                {"scale", "X", "the march's length scale (default 0: the bounding box's diagonal, or 1)",
                 as_float(&march->scale, 0, 1e18)},
                {"max-steps",
                 "N",
                 "steps before a march is unresolved (default 512)",
                 {read_max_steps, &march->max_steps}},
                {"step", "X", "fixed step, in scales, for a value that is not a distance (default 0.005)",
                 as_float(&march->step, 1e-9, 1)});
}

cli_option seed_option(uint64_t *seed) {
    return (cli_option){"seed", "N", "draws other rays (default 1)", as_count(seed, 0, 0x1p53 - 1)};
}

cli_option jobs_option(int *jobs, const char *help) {
    return (cli_option){"jobs", "N", help, as_positive(jobs, 1024)};
}

cli_option bound_option(bound *chosen) {
    static const char *const NAMES[] = {[BOUND_SURFACE] = "surface", [BOUND_FORMULA] = "formula"};
    return (cli_option){"bound", "BOUND", "surface (the default), or formula for spheres",
                        as_choice(chosen, NAMES, 2)};
}

cli_option family_option(verify_plan *plan, const char *help) {
    static const char *names[SOURCE_MESHES + 1];
    for (int source = 0; source <= SOURCE_MESHES; source++) {
        names[source] = source_name(source);
    }
    return (cli_option){"family", "NAMES", help, as_choices(&plan->families, names, SOURCE_MESHES + 1)};
}

cli_option rays_option(verify_plan *plan, const char *help) {
    return (cli_option){"rays", "N", help, as_count(&plan->rays, 1, 1e13), &plan->rays_are_given};
}

cli_option max_distance_option(working_range *range) {
    return (cli_option){"max-distance", "X",
                        "farthest origin, in the shape's smallest dimensions (default 1e5)",
                        as_number(&range->max_distance, 2, FULL_RANGE.max_distance)};
}

cli_option json_option(const char **path) {
    return (cli_option){"json", "FILE", "write the results as JSON", as_output(path)};
}

cli_option history_option(const char **folder) {
    return (cli_option){"history", "DIR", "add the results to this folder, as a file of their own",
                        as_text(folder)};
}

bool open_scene(const command_line *line, scene_argument *scene, problem *why) {
    *scene = (scene_argument){0};
    if (line->file_count == 0) {
        return true;
    }
    scene->name = scene_name(line->files[0]);
    // A scene may name meshes, which are inputs too.
    return load_scene(line->files[0], &scene->shape, why) && check_outputs(line, why);
}

void close_scene(scene_argument *scene) {
    rg_free_shape(&scene->shape);
    free(scene->name);
}
