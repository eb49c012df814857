// Each option, and how its value is read.
#include "options.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/scene.h"
#include "reports/site/chart.h"
#include "subjects/device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool read_number(const char *text, double least, double most, double *number, problem *why) {
    char *end = NULL;
    *number = strtod(text, &end);
    return (end != text && *end == '\0' && *number >= least && *number <= most) ||
           FAIL(why, "expected a number from %.10g to %.10g", least, most);
}

// Counts may be written as 1e7.
static bool read_count(const char *text, double least, double most, uint64_t *count, problem *why) {
    double number = 0;
    if (!read_number(text, least, most, &number, why) || number != floor(number)) {
        return FAIL(why, "expected a whole number from %.0f to %.0f", least, most);
    }
    *count = (uint64_t)number;
    return true;
}

static bool read_int(const char *text, int most, int *value, problem *why) {
    uint64_t count = 0;
    bool read = read_count(text, 1, most, &count, why);
    *value = (int)count;
    return read;
}

static bool read_float(const char *text, double least, double most, float *value, problem *why) {
    double number = 0;
    bool read = read_number(text, least, most, &number, why);
    *value = read ? (float)number : 0;
    return read;
}

static bool read_choice(const char *text, const char *const *names, int count, int *choice, problem *why) {
    char known[256] = "";
    for (*choice = 0; *choice < count; (*choice)++) {
        if (strcasecmp(text, names[*choice]) == 0) {
            return true;
        }
        append_text(known, sizeof known, "%s%s",
                    *choice == 0          ? ""
                    : *choice < count - 1 ? ", "
                                          : " or ",
                    names[*choice]);
    }
    *choice = 0;
    return FAIL(why, "expected %s", known);
}

// Calls `add` for each of the names between commas.
static bool read_list(options *o, const char *text, bool (*add)(options *, const char *, problem *),
                      problem *why) {
    char *copy = formatted("%s", text);
    bool read = true;
    for (char *rest = copy; rest && read;) {
        read = add(o, strsep(&rest, ","), why);
    }
    free(copy);
    return read;
}

#define SETTER(name) static bool name(options *o, const char *value, problem *why)
#define TEXT_SETTER(name, field)                                                                             \
    SETTER(name) {                                                                                           \
        o->field = value;                                                                                    \
        return *value || FAIL(why, "expected a value");                                                      \
    }
#define SWITCH_SETTER(name, field)                                                                           \
    SETTER(name) {                                                                                           \
        (void)value;                                                                                         \
        (void)why;                                                                                           \
        return o->field = true;                                                                              \
    }

TEXT_SETTER(set_build, build)
TEXT_SETTER(set_input, plan.input)
TEXT_SETTER(set_answers, plan.answers)
TEXT_SETTER(set_json, json)
TEXT_SETTER(set_junit, junit)
TEXT_SETTER(set_out, out)
TEXT_SETTER(set_filter, filter)
TEXT_SETTER(set_conventions, conventions)
TEXT_SETTER(set_corpus, plan.corpus)
TEXT_SETTER(set_baseline, baseline)
TEXT_SETTER(set_record, record)
TEXT_SETTER(set_history, history)
TEXT_SETTER(set_rival, rival)
TEXT_SETTER(set_rival_conventions, rival_conventions)
TEXT_SETTER(set_listing, listing)
TEXT_SETTER(set_revision, revision)
TEXT_SETTER(set_compared_scene, compared_scene)
SWITCH_SETTER(set_serves, serves)
SWITCH_SETTER(set_serves_again, serves_again)
SWITCH_SETTER(set_walk, plan.walks)
SWITCH_SETTER(set_verbose, verbose)
SWITCH_SETTER(set_hex, hex)
SWITCH_SETTER(set_list, list)

SETTER(set_kernel) {
    if (o->kernel_count == MAX_KERNELS) {
        return FAIL(why, "at most %d kernels can be given", MAX_KERNELS);
    }
    o->kernels[o->kernel_count++] = value;
    return true;
}

SETTER(add_source) {
    if (o->source_count == MAX_SOURCES) {
        return FAIL(why, "at most %d sources can be given; --build can make a .so of more", MAX_SOURCES);
    }
    o->sources[o->source_count++] = value;
    return true;
}

SETTER(set_method) {
    int choice = 0;
    o->method_given = read_choice(value, METHOD_NAMES, METHOD_COUNT, &choice, why);
    o->plan.exam.query.method = (method)choice;
    return o->method_given;
}

SETTER(set_isa) {
    const char *names[RG_ISA_COUNT];
    for (rg_isa isa = 0; isa < RG_ISA_COUNT; isa++) {
        names[isa] = rg_isa_name(isa);
    }
    (void)o;
    int choice = 0;
    return read_choice(value, names, RG_ISA_COUNT, &choice, why) &&
           (rg_set_isa((rg_isa)choice) || FAIL(why, "this processor lacks it"));
}

// The processes that run kernels inherit it.
SETTER(set_device) {
    (void)o;
    return (*value && setenv(DEVICE_VARIABLE, value, 1) == 0) || FAIL(why, "expected a number or a name");
}

SETTER(set_bound) {
    int choice = 0;
    bool read = read_choice(value, (const char *[]){"surface", "formula"}, 2, &choice, why);
    o->plan.exam.bound = (bound)choice;
    return read;
}

SETTER(set_oracle) {
    int choice = 0;
    bool read = read_choice(value, (const char *[]){"filtered", "mpfr"}, 2, &choice, why);
    o->plan.exam.mpfr_only = choice == 1;
    return read;
}

SETTER(add_shape) {
    rg_kind kind = RG_NO_SHAPE;
    bool found = find_shape(value, &kind, why);
    o->plan.shapes |= 1U << kind;
    return found;
}

SETTER(add_family) {
    const char *names[SOURCE_MESHES + 1];
    for (int source = 0; source <= SOURCE_MESHES; source++) {
        names[source] = source_name(source);
    }
    int choice = 0;
    bool found = read_choice(value, names, SOURCE_MESHES + 1, &choice, why);
    o->plan.families |= 1U << choice;
    return found;
}

SETTER(add_format) {
    int choice = 0;
    bool found = read_choice(value, PLOT_FORMATS, PLOT_FORMAT_COUNT, &choice, why);
    o->plot_formats |= 1U << choice;
    return found;
}

SETTER(set_formats) {
    return read_list(o, value, add_format, why);
}

SETTER(set_rival_cflags) {
    (void)why;
    o->rival_cflags = value;
    return true;
}

SETTER(set_cflags) {
    (void)why;
    o->cflags = value;
    return true;
}

// Shards may be numbered from 0 or from 1: shard 0 is shard N.
SETTER(set_shard) {
    char *which = formatted("%s", value);
    char *of = which;
    strsep(&of, "/");
    uint64_t shard = 0;
    bool read = of && read_int(of, MOST_SHARDS, &o->plan.shards, why) &&
                read_count(which, 0, o->plan.shards, &shard, why);
    o->plan.shard = shard == 0 ? o->plan.shards : (int)shard;
    free(which);
    return read || FAIL(why, "expected I/N, with I from 1 to N and N up to %d", MOST_SHARDS);
}

SETTER(set_search) {
    return read_number(value, 0.001, 1e7, &o->plan.search_seconds, why);
}

SETTER(set_shapes) {
    return read_list(o, value, add_shape, why);
}
SETTER(set_families) {
    return read_list(o, value, add_family, why);
}
SETTER(set_rays) {
    return o->plan.rays_are_given = read_count(value, 1, 1e13, &o->plan.rays, why);
}
SETTER(set_seed) {
    return read_count(value, 0, 0x1p53 - 1, &o->plan.seed, why);
}
SETTER(set_jobs) {
    return o->jobs_given = read_int(value, 1024, &o->plan.jobs, why);
}
SETTER(set_repetitions) {
    return read_int(value, 1000, &o->repetitions, why);
}
SETTER(set_threshold) {
    return read_number(value, 0.1, 1000, &o->threshold, why);
}
SETTER(set_budget) {
    return read_number(value, 0, 1e6, &o->budget, why);
}
SETTER(set_seconds) {
    return read_number(value, 1e-4, 60, &o->seconds, why);
}
SETTER(set_tolerance) {
    return read_float(value, 1e-12, 1, &o->plan.exam.query.march.tolerance, why);
}
SETTER(set_scale) {
    return read_float(value, 0, 1e18, &o->plan.exam.query.march.scale, why);
}
SETTER(set_step) {
    return read_float(value, 1e-9, 1, &o->plan.exam.query.march.step, why);
}
SETTER(set_max_distance) {
    return read_number(value, 2, 1e5, &o->plan.range.max_distance, why);
}
SETTER(set_max_offset) {
    return read_number(value, 0, 1e5, &o->plan.range.max_offset, why);
}

SETTER(set_max_steps) {
    int steps = 0;
    bool read = read_int(value, RG_MAX_STEPS, &steps, why);
    o->plan.exam.query.march.max_steps = (uint32_t)steps;
    return read;
}

SETTER(set_sizes) {
    working_range *range = &o->plan.range;
    char *least = formatted("%s", value);
    char *most = least;
    strsep(&most, ":");
    bool read = most && read_number(least, FULL_RANGE.min_size, FULL_RANGE.max_size, &range->min_size, why) &&
                read_number(most, range->min_size, FULL_RANGE.max_size, &range->max_size, why);
    free(least);
    return read ||
           FAIL(why, "expected MIN:MAX, in order, from %g to %g", FULL_RANGE.min_size, FULL_RANGE.max_size);
}

SWITCH_SETTER(set_mirror, picture.has_mirror)

SETTER(set_show) {
    int choice = 0;
    bool read = read_choice(value, SHOWING_NAMES, SHOWING_COUNT, &choice, why);
    o->picture.shown = (showing)choice;
    return read;
}

SETTER(set_view) {
    const char *names[FAMILY_LIDAR + 1 - FAMILY_CAMERA];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = FAMILIES[FAMILY_CAMERA + i].name;
    }
    int choice = 0;
    bool read = read_choice(value, names, COUNT_OF(names), &choice, why);
    o->picture.view = (family)(FAMILY_CAMERA + choice);
    return read;
}

SETTER(set_size) {
    char *first = formatted("%s", value);
    char *second = first;
    strsep(&second, "xX");
    int sides[2] = {0};
    bool read = read_int(first, RG_MAX_VIEW_SIDE, &sides[0], why) &&
                read_int(second ? second : first, RG_MAX_VIEW_SIDE, &sides[1], why) &&
                sides[0] * sides[1] <= 1 << 25;
    o->picture.width = (uint32_t)sides[0];
    o->picture.height = (uint32_t)sides[1];
    free(first);
    return read || FAIL(why, "expected WIDTHxHEIGHT, each up to 16,384, with at most 33,554,432 pixels");
}

static bool read_point(const char *text, rg_vec3 *point, problem *why) {
    char *copy = formatted("%s", text);
    char *rest = copy;
    bool read = true;
    for (float **number = (float *[]){&point->x, &point->y, &point->z, NULL}; *number && read; number++) {
        read = rest && read_float(strsep(&rest, ","), -1e18, 1e18, *number, why);
    }
    read &= !rest;
    free(copy);
    return read || FAIL(why, "expected three numbers between commas");
}

SETTER(set_eye) {
    return o->picture.has_eye = read_point(value, &o->picture.eye, why);
}
SETTER(set_target) {
    return o->picture.has_target = read_point(value, &o->picture.target, why);
}
SETTER(set_light) {
    return o->picture.has_light = read_point(value, &o->picture.light, why);
}
SETTER(set_fov) {
    return read_number(value, 0.01, 170, &o->picture.degrees, why);
}

const option_row OPTIONS[] = {
    {"kernel", "NAME",
     "builtin (the default), textbook, opencl, a peer such as embree, or a .c, .cpp, .cl or .so file",
     set_kernel},
    {"cflags", "FLAGS", "for compiling the kernel with $CC or $CXX (default -O2), or with OpenCL",
     set_cflags},
    {"source", "FILE", "a further source file of the kernel; may be repeated", add_source},
    {"build", "COMMAND", "run this first, to make the .so; compare --git runs it in each side's tree",
     set_build},
    {"device", "WHICH", "the OpenCL device, by number or part of its name (default: the first GPU)",
     set_device},
    {"conventions", "WORDS",
     "any of inside-miss, inside-zero, cull-back-faces, any-direction, no-tmin, forward-intervals, negative-miss, no-degenerate",
     set_conventions},
    {"method", "METHOD", "exact (the default; marches what has no exact form), march, march-plain or raster",
     set_method},
    {"isa", "SET", "run the built-in kernels on baseline, avx2 or avx512 (default: the widest)", set_isa},
    {"tolerance", "X", "a march stops within X times the scale of the surface (default 1e-4)", set_tolerance},
    {"scale", "X", "the march's length scale (default 0: the bounding box's diagonal, or 1)", set_scale},
    {"max-steps", "N", "steps before a march is unresolved (default 512)", set_max_steps},
    {"step", "X", "fixed step, in scales, for a value that is not a distance (default 0.005)", set_step},
    {"shape", "NAMES", "only these shapes, separated by commas", set_shapes},
    {"family", "NAMES", "only these ray families, separated by commas", set_families},
    {"rays", "N",
     "rays for each shape and family (default 100000; 10000 for a value function; a whole view for raster)",
     set_rays},
    {"seed", "N", "draws other rays (default 1)", set_seed},
    {"sizes", "MIN:MAX", "sizes of the shapes (default 1e-12:1e12)", set_sizes},
    {"max-distance", "X", "farthest origin, in the shape's smallest dimensions (default 1e5)",
     set_max_distance},
    {"max-offset", "X", "farthest shape from (0, 0, 0), in its own sizes (default 1e5)", set_max_offset},
    {"bound", "BOUND", "surface (the default), or formula for spheres", set_bound},
    {"oracle", "MODE", "filtered (the default: doubles first), or mpfr alone", set_oracle},
    {"input", "RAYS", "judge the rays in this CSV file in place of the families", set_input},
    {"answers", "FILE", "judge these answers to --input in place of a kernel", set_answers},
    {"against", "KERNEL", "run this rival on the same rays, and sort out where the two disagree", set_rival},
    {"rival-cflags", "FLAGS", "as --cflags, for the rival", set_rival_cflags},
    {"rival-conventions", "WORDS", "as --conventions, for the rival", set_rival_conventions},
    {"disputes", "FILE", "list every ray on which they disagree, as CSV", set_listing},
    {"walk", NULL, "also follow rays from hit to hit through closed solids", set_walk},
    {"search", "SECONDS", "then climb to worse rays, and save each distinct failure in the corpus",
     set_search},
    {"corpus", "DIR", "replay the failures in DIR first, and save new ones there (default raygauge-corpus)",
     set_corpus},
    {"record", "FILE", "record today's errors as exceptions", set_record},
    {"baseline", "FILE", "fail only where the errors are worse than those recorded", set_baseline},
    {"shard", "I/N", "run part I of N; join the parts' --json files with merge", set_shard},
    {"jobs", "N", "threads (default: every core for verify, 1 for bench)", set_jobs},
    {"filter", "REGEX", "the cases whose names match (default: 65,536 aimed rays; for bench, the sweeps too)",
     set_filter},
    {"list", NULL, "print the cases' names and run none", set_list},
    {"min-time", "SECONDS", "time for each repetition of a case (default 0.03)", set_seconds},
    {"repetitions", "N", "repetitions of each case (default 3)", set_repetitions},
    {"serve", NULL, NULL, set_serves},
    {"serve-again", NULL, NULL, set_serves_again},
    {"git", "REV", "take the base from this commit, leaving the working tree alone", set_revision},
    {"scene", "SCENE", "compare on this scene, in place of the standard shapes", set_compared_scene},
    {"threshold", "PERCENT", "the least change in time that counts (default 3)", set_threshold},
    {"budget", "SECONDS", "the most time to sample for (default 45); 0 compares only steps, nodes and faults",
     set_budget},
    {"history", "DIR", "add the results to this folder, as a file of their own", set_history},
    {"show", "WHAT", "shaded (the default), depth, steps or error", set_show},
    {"view", "VIEW", "camera (the default), camera-inside, panorama, panorama-inside or lidar", set_view},
    {"size", "WxH", "pixels (default 1024x1024 for a camera)", set_size},
    {"eye", "X,Y,Z", "where to look from, with y upward", set_eye},
    {"look-at", "X,Y,Z", "where to look (default: the middle of the scene)", set_target},
    {"fov", "DEGREES", "a camera's angle from top to bottom (default 40)", set_fov},
    {"light", "X,Y,Z", "the point light (default: above the eye and to its left)", set_light},
    {"mirror", NULL, "stand the scene on a mirror", set_mirror},
    {"hex", NULL, "print hex floats", set_hex},
    {"verbose", NULL, "list every family, not only those that fail", set_verbose},
    {"json", "FILE", "write the results as JSON", set_json},
    {"junit", "FILE", "write the results as JUnit XML", set_junit},
    {"format", "NAMES", "draw each plot as png or pdf too, separated by commas; it is always svg",
     set_formats},
    {"out", "PATH", "where to write", set_out},
    {NULL}};

_Static_assert(COUNT_OF(OPTIONS) <= MOST_OPTIONS, "the parser has room for them");
