// Follows a user's source. Each macro makes a kernel of one of its functions, to which RAYGAUGE_FIELDS passes
// the shape's numbers `n`. The user's options may rule out infinities, so t_max is made finite by its bits.
#define RAYGAUGE_KERNEL(function)                                                                            \
    kernel void function##_kernel(global const float *shape, global const uint *rays, global float *answers, \
                                  uint count, uint stride, uint ends)

#define RAYGAUGE_TAKE_RAY                                                                                    \
    size_t i = get_global_id(0);                                                                             \
    if (i >= count) {                                                                                        \
        return;                                                                                              \
    }                                                                                                        \
    float n[RAYGAUGE_NUMBERS];                                                                               \
    for (int k = 0; k < RAYGAUGE_NUMBERS; k++) {                                                             \
        n[k] = shape[k];                                                                                     \
    }                                                                                                        \
    float origin[3] = {as_float(rays[i]), as_float(rays[stride + i]), as_float(rays[2 * stride + i])};       \
    float direction[3] = {as_float(rays[3 * stride + i]), as_float(rays[4 * stride + i]),                    \
                          as_float(rays[5 * stride + i])};                                                   \
    float t_min = as_float(ends & 1 ? rays[6 * stride + i] : 0);                                             \
    float t_max =                                                                                            \
        as_float(ends & 2 && rays[7 * stride + i] != 0x7f800000 ? rays[7 * stride + i] : 0x7f7fffff);

#define raygauge_wrap_hit(function)                                                                          \
    RAYGAUGE_KERNEL(function) {                                                                              \
        RAYGAUGE_TAKE_RAY                                                                                    \
        answers[i] = function(RAYGAUGE_FIELDS, origin, direction, t_min, t_max);                             \
    }

#define raygauge_wrap_full_hit(function)                                                                     \
    RAYGAUGE_KERNEL(function) {                                                                              \
        RAYGAUGE_TAKE_RAY                                                                                    \
        float normal[3] = {0, 0, 0};                                                                         \
        int entering = 0;                                                                                    \
        answers[i] = function(RAYGAUGE_FIELDS, origin, direction, t_min, t_max, normal, &entering);          \
        answers[stride + i] = normal[0];                                                                     \
        answers[2 * stride + i] = normal[1];                                                                 \
        answers[3 * stride + i] = normal[2];                                                                 \
        ((global uchar *)(answers + 6 * stride))[stride + i] = entering != 0;                                \
    }
