// The settings of a verify run, as its results and a baseline hold them.
#ifndef SUITES_RESULTS_SETTINGS_H
#define SUITES_RESULTS_SETTINGS_H

#include "formats/results/schema.h"
#include "suites/rays/families.h"

typedef struct shape_conventions {
    char *shape, *words;
} shape_conventions;

typedef struct march_settings {
    double tolerance, scale;
    uint64_t max_steps;
    double step;
} march_settings;

// Texts are from utf8_copy(). Names stay text, since another build may have written them.
typedef struct run_settings {
    json_t *as_read;
    char *kernel, *method, *bound, *oracle, *isa;
    char *rival, *rival_fingerprint; // These, down to the scene, may be null.
    char *device, *device_options;
    char *flags, *fingerprint;
    char *input, *scene_name;
    json_t *scene;
    bool flushes_subnormals;
    bool is_sampled; // The composition is the kernel's own value function.
    bool walks;
    uint64_t seed, rays;
    LIST_OF(shape_conventions) shapes;
    text_list judged, not_judged; // A plug-in's functions, or a file's columns.
    text_list families;           // Those that were asked for by name.
    text_list left_out;           // Families that are newer than the baseline.
    working_range range;
    march_settings march;
} run_settings;

extern const value_type SETTINGS_TYPE;
run_settings copy_settings(const run_settings *run);
void free_settings(run_settings *run);

// Adds the name to `judged` or to `not_judged`.
void list_as_judged(run_settings *run, const char *name, bool is_judged);

// null if the run does not have the shape.
const char *conventions_in_run(const run_settings *run, const char *shape);

// Only those that a baseline holds. The caller frees them.
run_settings settings_for_baseline(const run_settings *run);

// null, or the key of the first setting in which they may not differ, and do. The caller frees it.
char *difference_between_shards(const run_settings *first, const run_settings *other);
char *difference_from_baseline(const run_settings *now, const run_settings *recorded);

// The same text for two runs if one repeats the other, whatever has become of the kernel. The caller frees
// it.
char *repetition_key(const run_settings *run, const text_list *shapes_run);

#endif
