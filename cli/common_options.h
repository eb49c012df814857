// Options and arguments that several commands take.
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include "command_line.h"
#include "suites/verify/plan.h"

// --method, and the settings of a march. The flag may be null.
void add_method_options(command_line *line, query *q, bool *method_is_given);

cli_option seed_option(uint64_t *seed);
cli_option jobs_option(int *jobs, const char *help);
cli_option bound_option(bound *chosen);
cli_option family_option(verify_plan *plan, const char *help);
cli_option rays_option(verify_plan *plan, const char *help);
cli_option max_distance_option(working_range *range);
cli_option json_option(const char **path);
cli_option history_option(const char **folder);

// The first argument, if there is one.
typedef struct scene_argument {
    rg_shape shape;
    char *name; // null if there is none.
} scene_argument;

// It must be closed either way.
bool open_scene(const command_line *line, scene_argument *scene, problem *why);
void close_scene(scene_argument *scene);

#endif
