#include "base/files.h"
#include "base/memory.h"
#include "options.h"
#include "suites/rays/views.h"

#include <stdlib.h>

static render_plan plan_picture(const options *o, const subject *kernel) {
    const picture_options *given = &o->picture;
    render_plan plan = {o->plan.exam, describe_shape(&o->scene), .shown = given->shown,
                        .has_mirror = given->has_mirror, .jobs = o->plan.jobs};
    plan.exam.query.subject = kernel;
    plan.exam.query.richest_only = true;
    rg_view *view = &plan.view;
    *view = view_of(given->view, &plan.scene, o->plan.seed, 0);
    if (given->width > 0) {
        view->width = given->width;
        view->height = view->elevations ? view->height : given->height;
    }
    if (!view->is_sweep) {
        view->down = given->degrees > 0 ? (float)(given->degrees * M_PI / 180) : view->down;
        view->across = (float)(2 * atan(tan(view->down / 2.0) * view->width / view->height));
    }
    if (given->has_eye || given->has_target) {
        rg_aim_view(view, given->has_eye ? given->eye : view->eye,
                    given->has_target ? given->target : v3_rounded(plan.scene.centre), (rg_vec3){0, 1, 0});
    }
    v3 eye = v3_from(view->eye);
    double away = v3_length(v3_sub(eye, plan.scene.centre)) * (given->view == FAMILY_CAMERA);
    plan.light = given->has_light ? v3_from(given->light)
                                  : v3_along(v3_along(eye, v3_from(view->up), 0.9 * away),
                                             v3_from(view->right), -0.8 * away);
    return plan;
}

static int draw(const options *o, const subject *kernel, problem *why) {
    render_plan plan = plan_picture(o, kernel);
    const char *unfit = rg_view_problem(&plan.view);
    if (!check_scene(&plan.exam.query, &o->scene, why) || (unfit && !FAIL(why, "%s", unfit))) {
        return EXIT_BAD_INPUT;
    }
    size_t count = (size_t)plan.view.width * plan.view.height;
    colour *pixels = zeroed(count, sizeof *pixels);
    render_totals totals = {0};
    int status = !render(&plan, pixels, &totals)                                         ? EXIT_FAULT
                 : write_picture(o->out, pixels, plan.view.width, plan.view.height, why) ? EXIT_PASSED
                                                                                         : EXIT_BAD_INPUT;
    free(pixels);
    if (status == EXIT_PASSED) {
        FILE *file = is_standard_stream(o->out) ? stderr : stdout;
        fprintf(file, "%s: %zu rays, %zu hits, %zu unresolved", o->out, count, totals.hits,
                totals.unresolved);
        fprintf(file,
                plan.shown == SHOW_ERROR ? "; %zu faults, of which %zu are leaks; the worst error is %.3g\n"
                                         : "\n",
                totals.faults, totals.leaks, totals.worst);
    }
    return status == EXIT_PASSED && totals.faults > 0 ? EXIT_FAULT : status;
}

static int run(options *o, problem *why) {
    bool ready = (o->out || FAIL(why, "render needs --out FILE.png")) && check_writable(o->out, why) &&
                 open_scene(o, why);
    subject *kernel = ready ? open_chosen_kernel(o, why) : NULL;
    int status = kernel ? draw(o, kernel, why) : EXIT_BAD_INPUT;
    close_subject(kernel);
    return status;
}

const command RENDER_COMMAND = {
    "render",
    "SCENE --out FILE.png",
    "Draw a picture of a kernel's answers.\nSteps and error run from dark blue to yellow, at 128 steps or the bound. A fault or an unresolved\nray is red, and a leak is a magenta cross.",
    1,
    1,
    "kernel cflags source build device conventions method isa tolerance scale max-steps step bound jobs seed show view size eye look-at fov light mirror out",
    run};
