// Where a picture is taken from, and where its light stands.
#ifndef RENDER_FRAMING_H
#define RENDER_FRAMING_H

#include "render.h"

// Changes to one of the views of the ray families.
typedef struct framing {
    family view;
    uint64_t seed;
    int width, height; // 0: the view's own.
    double degrees;    // Likewise.
    rg_vec3 eye, target, light;
    bool has_eye, has_target, has_light;
} framing;

// Sets the plan's view and light, for its scene.
void frame_picture(render_plan *plan, const framing *given);

#endif
