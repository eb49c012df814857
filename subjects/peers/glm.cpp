// GLM's GTX_intersect extension. It wants unit directions and a unit plane normal.
#define GLM_ENABLE_EXPERIMENTAL
#include "in_interval.h"

#include <glm/gtx/intersect.hpp>
#include <raygauge/plugin.h>

namespace {

glm::vec3 to_vec3(const float v[3]) {
    return {v[0], v[1], v[2]};
}

} // namespace

const char raygauge_conventions[] = "no-tmin";

float raygauge_sphere_hit(const float centre[3], float radius, const float origin[3],
                          const float direction[3], float /*t_min*/, float t_max) {
    float t = 0;
    const bool hit =
        glm::intersectRaySphere(to_vec3(origin), to_vec3(direction), to_vec3(centre), radius * radius, t);
    return if_ahead(hit, t, t_max);
}

float raygauge_plane_hit(const float point[3], const float normal_of_plane[3], const float origin[3],
                         const float direction[3], float /*t_min*/, float t_max) {
    // A caller would normalise once.
    static glm::vec3 given;
    static glm::vec3 normal;
    if (given != to_vec3(normal_of_plane)) {
        given = to_vec3(normal_of_plane);
        normal = glm::normalize(given);
    }
    float t = 0;
    const bool hit = glm::intersectRayPlane(to_vec3(origin), to_vec3(direction), to_vec3(point), normal, t);
    return if_ahead(hit, t, t_max);
}

float raygauge_triangle_hit(const float a[3], const float b[3], const float c[3], const float origin[3],
                            const float direction[3], float /*t_min*/, float t_max) {
    float t = 0;
    glm::vec2 weights;
    const bool hit = glm::intersectRayTriangle(to_vec3(origin), to_vec3(direction), to_vec3(a), to_vec3(b),
                                               to_vec3(c), weights, t);
    return if_ahead(hit, t, t_max);
}
