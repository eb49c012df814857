// From directions to columns and rows. Every bound here is widened by far more than a ray or a primitive is
// rounded.
#include "patches.h"

#include <math.h>

static double sine_of_row(const rg_view *view, uint32_t y) {
    return wide_dot(widened(rg_view_row(view, y).offset), widened(view->up));
}

// For each step of the sine, the rows that are not wholly below it and those not wholly above, counted
// upward.
static void tabulate_rows(chart *c, bool holds_scattered_rays) {
    const rg_view *view = &c->view;
    uint32_t height = view->height;
    c->rows_rise = holds_scattered_rays || sine_of_row(view, height - 1) > sine_of_row(view, 0);
    uint32_t first = 0;
    uint32_t end = 0;
    for (uint32_t y = 0; y <= height; y++) {
        // Scattered rays lie in rows of equal steps of the sine.
        double middle;
        if (y == height) {
            middle = 9;
        } else if (holds_scattered_rays) {
            middle = (2.0 * y + 1) / height - 1;
        } else {
            middle = sine_of_row(view, c->rows_rise ? y : height - 1 - y);
        }
        double reach = (holds_scattered_rays ? 1.0 / height : 0) + 0x1p-15;
        for (; first <= SINE_STEPS && 2.0 * first / SINE_STEPS - 1 <= middle + reach; first++) {
            c->first_row[first] = (uint16_t)y;
        }
        for (; end <= SINE_STEPS && 2.0 * (end + 1) / SINE_STEPS - 1 < middle - reach; end++) {
            c->end_row[end] = (uint16_t)y;
        }
    }
}

void rg_make_chart(chart *c, const rg_view *view, bool holds_scattered_rays) {
    c->view = *view;
    c->slack = holds_scattered_rays ? 0.5F : 0;
    c->x_scale = (float)(view->width / (view->is_sweep ? view->across : 2 * tan(view->across / 2.0)));
    c->y_scale = view->is_sweep ? 0 : (float)(view->height / (2 * tan(view->down / 2.0)));
    if (view->is_sweep) {
        tabulate_rows(c, holds_scattered_rays);
    }
}

static patch pinhole_patch_of_ball(const chart *c, wide3 at, double radius) {
    double half_x = c->view.width / 2.0 / c->x_scale;
    double half_y = c->view.height / 2.0 / c->y_scale;
    if (at.z < -radius || fabs(at.x) - half_x * at.z > radius * (1 + half_x) ||
        fabs(at.y) - half_y * at.z > radius * (1 + half_y)) {
        return (patch){0};
    }
    if (!(at.z > radius)) {
        return (patch){0, (uint16_t)c->view.width, 0, (uint16_t)c->view.height};
    }
    double ends[4];
    for (int i = 0; i < 4; i++) {
        double outward = i % 2 ? 1 : -1;
        double side = (i < 2 ? at.x : -at.y) + outward * radius;
        double cells =
            side / (at.z + (side * outward > 0 ? -radius : radius)) * (i < 2 ? c->x_scale : c->y_scale);
        ends[i] = fmin(fmax(cells + ((i < 2 ? c->view.width : c->view.height) - 1) / 2.0 + outward / 64, -2),
                       2 * RG_MAX_VIEW_SIDE);
    }
    return pinhole_patch(c, (float)ends[0], (float)ends[1], (float)ends[2], (float)ends[3]);
}

patch rg_patch_of_ball(const chart *c, wide3 centre, double radius) {
    const rg_view *view = &c->view;
    wide3 offset = moved(centre, widened(view->eye), -1);
    wide3 at = {wide_dot(offset, widened(view->right)), wide_dot(offset, widened(view->up)),
                wide_dot(offset, widened(view->forward))};
    double distance = rg_norm(at);
    radius += 0x1p-17 * (distance + radius);
    if (!view->is_sweep) {
        return pinhole_patch_of_ball(c, at, radius);
    }
    if (!(radius < distance)) {
        return sweep_patch(c, 0, INFINITY, -1, 1);
    }
    double level = sqrt(at.x * at.x + at.z * at.z);
    double middle = atan2(at.x, at.z) * c->x_scale + (view->width - 1) / 2.0;
    // No chord is longer than the tangent of its angle, and no sine changes by more than that.
    double rise = radius / sqrt(distance * distance - radius * radius);
    double half = radius < 0.99 * level
                      ? fmin(radius / sqrt(level * level - radius * radius), PI / 2) * c->x_scale
                      : INFINITY;
    return sweep_patch(c, isinf(half) ? 0 : (float)(middle - half), (float)(middle + half),
                       (float)(at.y / distance - fmin(rise, 2)), (float)(at.y / distance + fmin(rise, 2)));
}
