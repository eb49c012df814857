// The directions that triangles cover, from where their vertices are seen.
#ifndef RG_RASTER_COVERAGE_H
#define RG_RASTER_COVERAGE_H

#include "exact/crossing.h"
#include "patches.h"

// A pinhole's flags. A vertex that is level with the eye or behind it has no place in the picture's plane.
enum { BEYOND_A_SIDE = 31, UNPLACED = 32 };

// Good to 2e-5, by Hastings's polynomial.
INLINE real azimuth_of(real right, real forward) {
    real ratio = vmin(vabs(right), vabs(forward)) / vmax(vmax(vabs(right), vabs(forward)), splat(FLT_MIN));
    real square = ratio * ratio;
    real angle =
        ratio *
        vfma(square,
             vfma(square,
                  vfma(square, vfma(square, splat(0.0208351F), splat(-0.0851330F)), splat(0.1801410F)),
                  splat(-0.3302995F)),
             splat(0.9998660F));
    angle = vselect(below(vabs(forward), vabs(right)), (float)(PI / 2) - angle, angle);
    return with_sign_of(vselect(sign_set(forward), (float)PI - angle, angle), right);
}

INLINE real flag_if(mask m, float flag) {
    return vselect(m, splat(flag), splat(0));
}

INLINE void find_spots_on_lanes(const chart *c, vec3 point, real spots[4]) {
    const rg_view *view = &c->view;
    vec3 offset = minus(point, splat3(view->eye));
    offset = times(offset,
                   1.0F / vmax(vmax(vabs(offset.x), vabs(offset.y)), vmax(vabs(offset.z), splat(0x1p-126F))));
    vec3 at = {dot(offset, splat3(view->right)), dot(offset, splat3(view->up)),
               dot(offset, splat3(view->forward))};
    real middle = splat((float)(view->width - 1) / 2);
    if (view->is_sweep) {
        real length = vsqrt(dot(at, at));
        at = vselect3(below(splat(0.5F), length), times(at, 1.0F / length), splat3((rg_vec3){0, 9, 0}));
        spots[0] = vfma(azimuth_of(at.x, at.z), splat(c->x_scale), middle);
        spots[1] = at.y;
        spots[2] = at.z;
        spots[3] = at.x;
        return;
    }
    real across = vfma(at.z, splat((float)view->width / 2 / c->x_scale),
                       splat(0x1p-16F * (1 + (float)view->width / c->x_scale)));
    real down = vfma(at.z, splat((float)view->height / 2 / c->y_scale),
                     splat(0x1p-16F * (1 + (float)view->height / c->y_scale)));
    spots[0] = vfma(at.x / at.z, splat(c->x_scale), middle);
    spots[1] = vfma(at.y / at.z, splat(-c->y_scale), splat((float)(view->height - 1) / 2));
    real flags = flag_if(below(across, at.x), 1) + flag_if(below(across, -at.x), 2) +
                 flag_if(below(down, at.y), 4) + flag_if(below(down, -at.y), 8) +
                 flag_if(below(at.z, splat(-0x1p-16F)), 16) + flag_if(below(at.z, splat(0.125F)), UNPLACED);
    spots[2] = (real) __builtin_convertvector(flags, real_bits);
    // How far from here, in cells, rounding may have put it.
    spots[3] = (0x1p-18F * (c->x_scale + c->y_scale)) / (at.z * at.z) + 0x1p-7F;
}

static void find_spots(const chart *c, const rg_vec3 *points, size_t count, spot *spots) {
    for (size_t at = 0; at < count; at += LANES) {
        size_t here = count - at < LANES ? count - at : LANES;
        alignas(64) float given[3][LANES] = {{0}};
        for (size_t i = 0; i < here; i++) {
            given[0][i] = points[at + i].x;
            given[1][i] = points[at + i].y;
            given[2][i] = points[at + i].z;
        }
        real found[4];
        find_spots_on_lanes(c, (vec3){load(given[0]), load(given[1]), load(given[2])}, found);
        for (size_t i = 0; i < here; i++) {
            spots[at + i] = (spot){found[0][i], found[1][i], found[2][i], found[3][i]};
        }
    }
}

INLINE float least_of(float a, float b, float c) {
    a = b < a ? b : a;
    return c < a ? c : a;
}

INLINE float most_of(float a, float b, float c) {
    a = b > a ? b : a;
    return c > a ? c : a;
}

INLINE uint32_t flags_of(const spot *s) {
    uint32_t flags = 0;
    memcpy(&flags, &s->forward, sizeof flags);
    return flags;
}

INLINE patch patch_on_pinhole(const chart *on, const spot *a, const spot *b, const spot *c) {
    if ((flags_of(a) | flags_of(b) | flags_of(c)) & UNPLACED) {
        return flags_of(a) & flags_of(b) & flags_of(c) & BEYOND_A_SIDE
                   ? (patch){0}
                   : (patch){0, (uint16_t)on->view.width, 0, (uint16_t)on->view.height};
    }
    float margin = most_of(a->right, b->right, c->right);
    return pinhole_patch(on, least_of(a->x, b->x, c->x) - margin, most_of(a->x, b->x, c->x) + margin,
                         least_of(a->y, b->y, c->y) - margin, most_of(a->y, b->y, c->y) + margin);
}

INLINE float chord2(const spot *a, const spot *b) {
    return (a->y - b->y) * (a->y - b->y) + (a->forward - b->forward) * (a->forward - b->forward) +
           (a->right - b->right) * (a->right - b->right);
}

// Edges bulge toward the poles. With c the longest chord between the corners' directions, a mean of those is
// at least sqrt(1 - c^2 / 3) long, so making it a unit raises its sine by no more than that factor.
INLINE patch patch_on_sweep(const chart *on, const spot *a, const spot *b, const spot *c) {
    float longest2 = most_of(chord2(a, b), chord2(b, c), chord2(c, a));
    float low = least_of(a->y, b->y, c->y);
    float high = most_of(a->y, b->y, c->y);
    if (!(longest2 < 2.5F && high < 2)) {
        return sweep_patch(on, 0, INFINITY, -1, 1);
    }
    float bulge = 1 / sqrtf(1 - longest2 / 3);
    float turn = (float)(2 * PI) * on->x_scale;
    float to_b = b->x - a->x;
    float to_c = c->x - a->x;
    to_b -= turn * (float)((to_b > turn / 2) - (to_b < -turn / 2));
    to_c -= turn * (float)((to_c > turn / 2) - (to_c < -turn / 2));
    float left = least_of(0, to_b, to_c);
    float right = most_of(0, to_b, to_c);
    low = least_of(low, low * bulge, low);
    high = most_of(high, high * bulge, high);
    // Around a pole, or near one, azimuths say nothing.
    bool all_round = right - left > 0.49F * turn || high > 0.9999F || low < -0.9999F;
    return sweep_patch(on, a->x + left, all_round ? INFINITY : a->x + right, low, high);
}

static void find_patches(const chart *on, const spot *spots, const uint32_t *corners, size_t count,
                         patch *patches) {
    for (size_t i = 0; i < count; i++, corners += 3) {
        patches[i] = on->view.is_sweep
                         ? patch_on_sweep(on, &spots[corners[0]], &spots[corners[1]], &spots[corners[2]])
                         : patch_on_pinhole(on, &spots[corners[0]], &spots[corners[1]], &spots[corners[2]]);
    }
}

#endif
