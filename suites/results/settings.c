#include "settings.h"

#include <string.h>

enum {
    // Machines differ, and the built-in kernels give the same bits on all of them.
    FREE_AMONG_SHARDS = FIRST_OWN_FLAG,
    // The kernel itself may change while a baseline still holds, and so may which of the rays are run.
    FREE_OF_BASELINE = FIRST_OWN_FLAG << 1,
    // But what the kernel had must still be there.
    RECORDED_ANYWAY = FIRST_OWN_FLAG << 2,
    SAME_IN_A_REPEAT = FIRST_OWN_FLAG << 3
};

static const record_field RANGE_FIELDS[] = {
    FIELD(working_range, min_size, "min_size"),
    FIELD(working_range, max_size, "max_size"),
    FIELD(working_range, max_distance, "max_distance"),
    FIELD(working_range, max_offset, "max_offset"),
    {0},
};
static const value_type RANGE_TYPE = {RECORD(working_range, RANGE_FIELDS)};

static const record_field MARCH_FIELDS[] = {
    FIELD(march_settings, tolerance, "tolerance"),
    FIELD(march_settings, scale, "scale"),
    FIELD(march_settings, max_steps, "max_steps"),
    FIELD(march_settings, step, "step"),
    {0},
};
static const value_type MARCH_TYPE = {RECORD(march_settings, MARCH_FIELDS)};

static const record_field SHAPE_FIELDS[] = {
    FIELD(shape_conventions, shape, nullptr),
    FIELD(shape_conventions, words, nullptr),
    {0},
};
static const value_type SHAPE_TYPE = {TUPLE(shape_conventions, SHAPE_FIELDS)};
static const value_type SHAPES_TYPE = {MAP(&SHAPE_TYPE)};

static bool has_rival(const void *run) {
    return ((const run_settings *)run)->rival != nullptr;
}

static const record_field SETTINGS_FIELDS[] = {
    FIELD(run_settings, kernel, "kernel", FREE_OF_BASELINE),
    FIELD(run_settings, method, "method"),
    FIELD(run_settings, bound, "bound"),
    FIELD(run_settings, oracle, "oracle", FREE_OF_BASELINE),
    FIELD(run_settings, isa, "isa", FREE_AMONG_SHARDS | FREE_OF_BASELINE | SAME_IN_A_REPEAT),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_settings, rival, "against"),
    FIELD_AS(&TEXT_OR_NULL_TYPE, run_settings, rival_fingerprint, "rival_fingerprint", .applies = has_rival),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_settings, device, "device", SAME_IN_A_REPEAT),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_settings, device_options, "device_options", SAME_IN_A_REPEAT),
    FIELD_AS(&OPTIONAL_TEXT_TYPE, run_settings, flags, "flags", FREE_OF_BASELINE),
    FIELD_AS(&TEXT_OR_NULL_TYPE, run_settings, fingerprint, "fingerprint", FREE_OF_BASELINE),
    FIELD(run_settings, flushes_subnormals, "flushes_subnormals", FREE_OF_BASELINE),
    FIELD(run_settings, is_sampled, "sampled"),
    FIELD(run_settings, seed, "seed", SAME_IN_A_REPEAT),
    FIELD(run_settings, rays, "rays", SAME_IN_A_REPEAT),
    FIELD_AS(&TEXT_OR_NULL_TYPE, run_settings, input, "input", SAME_IN_A_REPEAT),
    FIELD(run_settings, scene, "scene"),
    FIELD_AS(&TEXT_OR_NULL_TYPE, run_settings, scene_name, "scene_name", FREE_OF_BASELINE),
    FIELD_AS(&SHAPES_TYPE, run_settings, shapes, "shapes",
             FREE_OF_BASELINE | RECORDED_ANYWAY | SAME_IN_A_REPEAT),
    FIELD(run_settings, judged, "judged", FREE_OF_BASELINE | RECORDED_ANYWAY),
    FIELD(run_settings, not_judged, "not_judged", FREE_OF_BASELINE),
    FIELD(run_settings, families, "families", FREE_OF_BASELINE | SAME_IN_A_REPEAT),
    FIELD(run_settings, left_out, "left_out", FREE_OF_BASELINE),
    FIELD(run_settings, walks, "walk", FREE_OF_BASELINE | SAME_IN_A_REPEAT),
    FIELD_AS(&RANGE_TYPE, run_settings, range, "range", SAME_IN_A_REPEAT),
    FIELD_AS(&MARCH_TYPE, run_settings, march, "march", SAME_IN_A_REPEAT),
    {0},
};

const value_type SETTINGS_TYPE = {VERBATIM_RECORD(run_settings, SETTINGS_FIELDS)};

// Takes over the JSON.
static run_settings settings_from_json(json_t *json) {
    run_settings run = {0};
    read_value_into(&SETTINGS_TYPE, json, &run, &(json_reader){0});
    json_decref(json);
    return run;
}

run_settings copy_settings(const run_settings *run) {
    return settings_from_json(write_value(&SETTINGS_TYPE, run));
}

void free_settings(run_settings *run) {
    release_value(&SETTINGS_TYPE, run);
}

void list_as_judged(run_settings *run, const char *name, bool is_judged) {
    text_list *list = is_judged ? &run->judged : &run->not_judged;
    APPEND(*list, utf8_copy(name));
}

const char *conventions_in_run(const run_settings *run, const char *shape) {
    for (size_t i = 0; i < run->shapes.count; i++) {
        if (strcmp(run->shapes.items[i].shape, shape) == 0) {
            return run->shapes.items[i].words;
        }
    }
    return nullptr;
}

run_settings settings_for_baseline(const run_settings *run) {
    json_t *json = write_record(&SETTINGS_TYPE, run);
    for (const record_field *field = SETTINGS_FIELDS; field->type; field++) {
        if ((field->flags & FREE_OF_BASELINE) && !(field->flags & RECORDED_ANYWAY)) {
            json_object_del(json, field->key);
        }
    }
    return settings_from_json(json);
}

// A setting that this build does not know has none.
static unsigned flags_of(const char *key) {
    for (const record_field *field = SETTINGS_FIELDS; field->type; field++) {
        if (strcmp(field->key, key) == 0) {
            return field->flags;
        }
    }
    return 0;
}

static char *first_difference(const run_settings *run, const run_settings *other, unsigned free_flag) {
    json_t *ours = write_value(&SETTINGS_TYPE, run);
    json_t *theirs = write_value(&SETTINGS_TYPE, other);
    char *difference = nullptr;
    const char *key = nullptr;
    json_t *value = nullptr;
    json_object_foreach(ours, key, value) {
        if (!(flags_of(key) & free_flag) && !json_equal(value, json_object_get(theirs, key))) {
            difference = utf8_copy(key);
            break;
        }
    }
    json_decref(ours);
    json_decref(theirs);
    return difference;
}

char *difference_between_shards(const run_settings *first, const run_settings *other) {
    return first_difference(first, other, FREE_AMONG_SHARDS);
}

char *difference_from_baseline(const run_settings *now, const run_settings *recorded) {
    return first_difference(now, recorded, FREE_OF_BASELINE);
}

char *repetition_key(const run_settings *run, const text_list *shapes_run) {
    json_t *json = write_value(&SETTINGS_TYPE, run);
    json_t *list = json_pack("[o]", write_value(&TEXT_LIST_TYPE, shapes_run));
    for (const record_field *field = SETTINGS_FIELDS; field->type; field++) {
        if (field->flags & SAME_IN_A_REPEAT) {
            json_t *setting = json_object_get(json, field->key);
            json_array_append(list, setting ? setting : json_null());
        }
    }
    char *text = must_have(json_dumps(list, 0));
    json_decref(list);
    json_decref(json);
    return text;
}
