// A sphere kernel in binary32 that keeps the surface bound. Check it with
//
//     raygauge verify --kernel examples/sphere.c
//
// It measures the discriminant from the ray's closest approach, where the textbook subtracts two large
// squares.
#include <math.h>
#include <raygauge/plugin.h>

float raygauge_sphere_hit(const float centre[3], float radius, const float origin[3],
                          const float direction[3], float t_min, float t_max) {
    float middle = 0;
    for (int i = 0; i < 3; i++) {
        middle += (centre[i] - origin[i]) * direction[i];
    }
    float room = radius * radius;
    for (int i = 0; i < 3; i++) {
        float offset = (origin[i] - centre[i]) + middle * direction[i];
        room -= offset * offset;
    }
    if (room < 0) {
        return t_max;
    }
    float half = sqrtf(room);
    float t = middle - half > t_min ? middle - half : middle + half;
    return t > t_min && t < t_max ? t : t_max;
}
