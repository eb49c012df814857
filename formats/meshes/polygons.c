// Ear clipping.
#include "polygons.h"

#include <string.h>

typedef struct normal {
    double x, y, z;
} normal;

static normal twice_area(rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    normal p = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
    normal q = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    return (normal){p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

static double turn(normal up, rg_vec3 a, rg_vec3 b, rg_vec3 c) {
    normal n = twice_area(a, b, c);
    return n.x * up.x + n.y * up.y + n.z * up.z;
}

bool is_same_point(rg_vec3 a, rg_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_ear(const rg_vec3 *vertices, const uint32_t *corners, size_t count, size_t tip, normal up) {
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
    normal up = {0, 0, 0};
    for (size_t i = 2; i < count && count > 3; i++) {
        normal n = twice_area(vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]);
        up = (normal){up.x + n.x, up.y + n.y, up.z + n.z};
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
