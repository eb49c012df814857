// A plug-in's own value function, marched by the library.
#include "values.h"

#include <string.h>

static float their_value(const float point[3], void *context) {
    return ((const plugin *)context)->value(point);
}

// Where the plug-in is not loaded, the ray families aim at a ball in its box.
static float stand_in_value(const float point[3], void *context) {
    const float *box = ((const plugin *)context)->inventory.value_box;
    float distance2 = 0;
    float radius = INFINITY;
    for (int i = 0; i < 3; i++) {
        bool bounded = isfinite(box[i] + box[3 + i]);
        float offset = point[i] - (bounded ? (box[i] + box[3 + i]) / 2 : 0);
        distance2 += offset * offset;
        radius = fminf(radius, bounded ? (box[3 + i] - box[i]) / 2 : 1);
    }
    return sqrtf(distance2) - radius;
}

static void march_their_value(const call *c) {
    rg_march_options options = *c->march;
    options.method = options.method == RG_EXACT ? RG_MARCH : options.method;
    rg_march_batch(&c->subject->own_shape, &c->columns, &options, &c->out);
}

bool define_value(subject *s, problem *why) {
    plugin *p = s->plugin;
    static const char *const QUALITIES[] = {"exact", "bound", "none"};
    const inventory *found = &p->inventory;
    rg_quality quality = RG_EXACT_DISTANCE;
    while (quality <= RG_NOT_A_DISTANCE && strcmp(found->value_quality, QUALITIES[quality]) != 0) {
        quality++;
    }
    if (quality > RG_NOT_A_DISTANCE) {
        return FAIL(why, "raygauge_value needs a raygauge_value_quality of \"exact\", \"bound\" or \"none\"");
    }
    const float *box = found->value_box;
    rg_custom custom = {p->value ? their_value : stand_in_value,
                        p,
                        {box[0], box[1], box[2]},
                        {box[3], box[4], box[5]},
                        quality};
    s->own_shape = rg_compose(&(rg_node){RG_CUSTOM, .as.custom = custom});
    s->exact[RG_COMPOSITION] = s->marched[RG_COMPOSITION] =
        (routine){{[BATCH_HIT] = march_their_value}, HAS_RG_HIT, {.any_direction = true}};
    return !s->own_shape.problem || FAIL(why, "raygauge_value_box: %s", s->own_shape.problem);
}
