#include "framing.h"

#include "suites/rays/views.h"

static rg_view framed_view(const shape_info *scene, const framing *given) {
    rg_view view = view_of(given->view, scene, given->seed, 0);
    if (given->width > 0) {
        view.width = (uint32_t)given->width;
        view.height = view.elevations ? view.height : (uint32_t)given->height;
    }
    if (!view.is_sweep) {
        view.down = given->degrees > 0 ? (float)(given->degrees * M_PI / 180) : view.down;
        view.across = (float)(2 * atan(tan(view.down / 2.0) * view.width / view.height));
    }
    if (given->has_eye || given->has_target) {
        rg_aim_view(&view, given->has_eye ? given->eye : view.eye,
                    given->has_target ? given->target : v3_rounded(scene->centre), (rg_vec3){0, 1, 0});
    }
    return view;
}

// Above a camera that looks from outside, and to its left; otherwise at the eye.
static v3 usual_light(const render_plan *plan, family view) {
    v3 eye = v3_from(plan->view.eye);
    double away = view == FAMILY_CAMERA ? v3_length(v3_sub(eye, plan->scene.centre)) : 0;
    return v3_along(v3_along(eye, v3_from(plan->view.up), 0.9 * away), v3_from(plan->view.right),
                    -0.8 * away);
}

void frame_picture(render_plan *plan, const framing *given) {
    plan->view = framed_view(&plan->scene, given);
    plan->light = given->has_light ? v3_from(given->light) : usual_light(plan, given->view);
}
