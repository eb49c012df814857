// The command line: one table of options, from which each command takes those that it lists.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "render/render.h"
#include "suites/scenes/examples.h"
#include "suites/verify/verify.h"

enum { EXIT_PASSED = 0, EXIT_FAULT = 1, EXIT_BAD_INPUT = 2 };
enum { MAX_KERNELS = 16, MAX_SOURCES = 256, MOST_PASSED_ON = 32, MOST_OPTIONS = 80 };

typedef struct picture_options {
    showing shown;
    family view;
    uint32_t width, height; // 0: the view's own.
    double degrees;
    rg_vec3 eye, target, light;
    bool has_eye, has_target, has_light, has_mirror;
} picture_options;

typedef struct options {
    char **files; // The arguments that are not options.
    int file_count;
    const char *kernels[MAX_KERNELS];
    int kernel_count;
    const char *sources[MAX_SOURCES + 1];
    int source_count;
    const char *build;
    rg_shape scene; // Loaded by the command, and released after it.
    char *scene_name;
    unsigned plot_formats;
    bool method_given;
    verify_plan plan; // Every command's method, march, seed and range are kept here.
    picture_options picture;
    bool jobs_given;
    bool verbose, hex, list;
    const char *json, *junit, *out, *filter, *cflags, *conventions, *baseline, *record;
    const char *rival, *rival_cflags, *rival_conventions, *listing;
    const char *history, *revision, *compared_scene;
    double threshold, budget;
    bool serves, serves_again;
    const char *passed_on[MOST_PASSED_ON + 2]; // The options that compare hands to bench, with their values.
    int passed_count;
    double seconds;
    int repetitions;
} options;

typedef struct option_row {
    const char *name;
    const char *value; // NULL for a switch.
    const char *help;  // NULL for an option that is for raygauge's own use.
    bool (*set)(options *, const char *value, problem *why);
} option_row;

// The last has no name.
extern const option_row OPTIONS[];

typedef struct command {
    const char *name, *arguments, *purpose;
    int least_files, most_files;
    const char *option_names;            // Separated by spaces.
    int (*run)(options *, problem *why); // Returns the exit status.
} command;

extern const command VERIFY_COMMAND, TRACE_COMMAND, RAYS_COMMAND, BENCH_COMMAND, MERGE_COMMAND,
    REPORT_COMMAND, RENDER_COMMAND, STUDY_COMMAND, COMPARE_COMMAND, DEVICES_COMMAND;

typedef enum parse_result { PARSED, HELP_WANTED, PARSE_FAILED } parse_result;

// The arguments begin with the command's name.
parse_result parse_options(const command *c, int count, char **arguments, options *parsed, problem *why);

bool takes(const command *c, const option_row *row);

// Loads the first file as the scene.
bool open_scene(options *o, problem *why);

// Refuses outputs that would replace each other, or an input: one that the options name, or that has been
// read.
bool check_outputs(const options *o, problem *why);

compilation compilation_of(const options *o);

// Runs --build, and refuses --source where no kernel would take it.
bool prepare_kernels(const options *o, const char *const *names, int count, problem *why);

// The conventions may be NULL.
subject *open_kernel(const char *name, const compilation *how, const char *declared, problem *why);

// The one kernel that was asked for, or the built-in one.
subject *open_chosen_kernel(const options *o, problem *why);

// Writes to standard error, now and then, once a run has gone on for a while.
void show_progress(double share_done);
void end_progress(void);

#endif
