// Ends every program with the kernels of <raygauge/device.h>, for the shape in scope.
#if IS_MARCHED
#define IS_MESH 0
#if !IS_COMPOSITION
#define value_of_lanes(shape, point, live) value(shape, point)
#endif
#include "march_template.h"
#endif

INLINE outcome answer(global const image_head *image, global const float *rays, uint stride, uint ends,
                      bool in_full) {
    ray_lanes ray = {{rays[0], rays[stride], rays[2 * stride]},
                     {rays[3 * stride], rays[4 * stride], rays[5 * stride]},
                     ends & 1 ? rays[6 * stride] : 0,
                     ends & 2 ? rays[7 * stride] : INFINITY};
#if IS_MARCHED
    return march_alone(&image->shape, ray, in_full, image->plan);
#else
    return outcome_of(cross(&image->shape, ray), is_supported(ray));
#endif
}

kernel void rg_t(global const void *restrict image, global const float *restrict rays,
                 global float *restrict answers, uint count, uint stride, uint ends) {
    size_t i = get_global_id(0);
    if (i < count) {
        answers[i] = answer(image, rays + i, stride, ends, false).t;
    }
}

kernel void rg_full_hit(global const void *restrict image, global const float *restrict rays,
                        global float *restrict answers, uint count, uint stride, uint ends) {
    size_t i = get_global_id(0);
    if (i < count) {
        outcome found = answer(image, rays + i, stride, ends, true);
        global float *words = answers + i;
        global uchar *bytes = (global uchar *)(answers + 6 * stride) + i;
        words[0] = found.t;
        words[stride] = found.normal.x;
        words[2 * stride] = found.normal.y;
        words[3 * stride] = found.normal.z;
        ((global uint *)words)[4 * stride] = found.steps;
        ((global uint *)words)[5 * stride] = found.primitive;
        bytes[0] = found.status;
        bytes[stride] = found.entering;
        bytes[2 * stride] = found.exact;
    }
}
