#include "base/files.h"
#include "base/memory.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "commands.h"
#include "render/framing.h"

#include <omp.h>
#include <stdlib.h>

enum { MOST_PIXELS = 1 << 25 };

static bool read_view(const value_reader *reader, const char *text, problem *why) {
    const char *names[FAMILY_LIDAR + 1 - FAMILY_CAMERA];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = FAMILIES[FAMILY_CAMERA + i].name;
    }
    unsigned choice = 0;
    bool read = read_value(as_choice(&choice, names, COUNT_OF(names)), text, why);
    *(family *)reader->target = FAMILY_CAMERA + choice;
    return read;
}

// One number is a square's side.
static bool read_size(const value_reader *reader, const char *text, problem *why) {
    framing *f = reader->target;
    const value_reader sides[] = {as_positive(&f->width, RG_MAX_VIEW_SIDE),
                                  as_positive(&f->height, RG_MAX_VIEW_SIDE)};
    bool read = read_parts(text, "xX", sides, 2) ||
                (read_value(sides[0], text, why) && read_value(sides[1], text, why));
    return (read && f->width * f->height <= MOST_PIXELS) ||
           FAIL(why, "expected WIDTHxHEIGHT, each up to 16,384, with at most 33,554,432 pixels");
}

static void add_picture_options(command_line *line, render_plan *plan, framing *f, const char **path) {
    add_heading(line, "The picture:");
    ADD_OPTIONS(line, {"out", "FILE", "the PNG file to write", as_output(path)},
                {"show", "WHAT", "shaded (the default), depth, steps or error",
                 as_choice(&plan->shown, SHOWING_NAMES, SHOWING_COUNT)},
                bound_option(&plan->config.bound),
                {"view",
                 "VIEW",
                 "camera (the default), camera-inside, panorama, panorama-inside or lidar",
                 {read_view, &f->view}},
                seed_option(&f->seed),
                {"size", "WxH", "pixels (default 1024x1024 for a camera)", {read_size, f}},
                {"eye", "X,Y,Z", "where to look from, with y upward", as_point(&f->eye), &f->has_eye},
                {"look-at", "X,Y,Z", "where to look (default: the middle of the scene)", as_point(&f->target),
                 &f->has_target},
                {"fov", "DEGREES", "a camera's angle from top to bottom (default 40)",
                 as_number(&f->degrees, 0.01, 170)},
                {"light", "X,Y,Z", "the point light (default: above the eye and to its left)",
                 as_point(&f->light), &f->has_light},
                {"mirror", nullptr, "stand the scene on a mirror", as_switch(&plan->has_mirror)},
                jobs_option(&plan->jobs, "threads (default: every core)"));
}

static void print_totals(const render_plan *plan, const char *path, const render_totals *totals) {
    FILE *file = is_standard_stream(path) ? stderr : stdout;
    fprintf(file, "%s: %zu rays, %zu hits, %zu unresolved", path,
            (size_t)plan->view.width * plan->view.height, totals->hits, totals->unresolved);
    if (plan->shown == SHOW_ERROR) {
        fprintf(file, "; %zu faults, of which %zu are leaks; the worst error is %.3g", totals->faults,
                totals->leaks, totals->worst);
    }
    fputc('\n', file);
}

static int draw(const render_plan *plan, const char *path, problem *why) {
    const char *unfit = rg_view_problem(&plan->view);
    if (unfit) {
        describe_problem(why, "%s", unfit);
        return EXIT_BAD_INPUT;
    }
    colour *pixels = zeroed((size_t)plan->view.width * plan->view.height, sizeof *pixels);
    render_totals totals = {0};
    bool rendered = render(plan, pixels, &totals);
    bool written = rendered && write_picture(path, pixels, plan->view.width, plan->view.height, why);
    free(pixels);
    if (!written) {
        return rendered ? EXIT_BAD_INPUT : EXIT_FAULT;
    }
    print_totals(plan, path, &totals);
    return totals.faults > 0 ? EXIT_FAULT : EXIT_PASSED;
}

static int run(command_line *line, problem *why) {
    render_plan plan = {.config.query = {.march = rg_default_march_options(), .richest_only = true},
                        .jobs = omp_get_num_procs()};
    framing given = {FAMILY_CAMERA, .seed = 1};
    kernel_options options = {0};
    const char *path = nullptr;
    add_picture_options(line, &plan, &given, &path);
    add_kernel_options(line, &options);
    add_method_options(line, &plan.config.query, nullptr);
    if (!parse(line, why) || !(path || FAIL(why, "render needs --out FILE.png")) ||
        !check_writable(path, why)) {
        return EXIT_BAD_INPUT;
    }
    scene_argument scene;
    subject *kernel = open_scene(line, &scene, why) ? open_chosen_kernel(&options, why) : nullptr;
    plan.config.query.subject = kernel;
    int status = EXIT_BAD_INPUT;
    if (kernel && check_scene(&plan.config.query, &scene.shape, why)) {
        plan.scene = describe_shape(&scene.shape);
        frame_picture(&plan, &given);
        status = draw(&plan, path, why);
    }
    close_subject(kernel);
    close_scene(&scene);
    return status;
}

const command RENDER_COMMAND = {
    .name = "render",
    .arguments = "SCENE --out FILE.png",
    .purpose =
        "Draw a picture of a kernel's answers.\nSteps and error run from dark blue to yellow, at 128 steps or the bound. A fault or an unresolved ray is red, and a leak is a magenta cross.",
    .least_files = 1,
    .most_files = 1,
    .run = run,
};
