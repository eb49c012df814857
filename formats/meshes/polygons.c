// Ear clipping.
#include "polygons.h"

#include "base/vector.h"

#include <string.h>

static v3 twice_area(rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    return v3_cross(v3_sub(v3_from(b), v3_from(a)), v3_sub(v3_from(c), v3_from(a)));
}

static double turn(v3 up, rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    return v3_dot(twice_area(a, b, c), up);
}

bool is_same_point(rg_vec3 a, rg_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_ear(const rg_vec3 *vertices, const uint32_t *corners, size_t count, size_t tip, v3 up) {
    rg_vec3 a = vertices[corners[(tip + count - 1) % count]];
    rg_vec3 b = vertices[corners[tip]];
    rg_vec3 c = vertices[corners[(tip + 1) % count]];
    bool ear = turn(up, a, b, c) > 0;
    for (size_t i = 0; i < count && ear; i++) {
        rg_vec3 p = vertices[corners[i]];
        ear = is_same_point(p, a) || is_same_point(p, b) || is_same_point(p, c) || turn(up, a, b, p) < 0 ||
              turn(up, b, c, p) < 0 || turn(up, c, a, p) < 0;
    }
    return ear;
}

void split_polygon(const rg_vec3 *vertices, uint32_t *corners, size_t count, uint32_t *triangles) {
    v3 up = {0, 0, 0};
    for (size_t i = 2; i < count && count > 3; i++) {
        up = v3_add(up, twice_area(vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]));
    }
    bool has_ears = true;
    for (size_t tip = 1; count >= 3; count--, triangles += 3) {
        size_t tries = 0;
        for (tip %= count;
             has_ears && count > 3 && tries < count && !is_ear(vertices, corners, count, tip, up); tries++) {
            tip = (tip + 1) % count;
        }
        // A polygon that crosses itself or has no area becomes a fan.
        has_ears &= tries < count;
        triangles[0] = corners[(tip + count - 1) % count];
        triangles[1] = corners[tip];
        triangles[2] = corners[(tip + 1) % count];
        memmove(corners + tip, corners + tip + 1, (count - tip - 1) * sizeof *corners);
    }
}
