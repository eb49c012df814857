#include "prepare/prepare.h"
#include "view_table.h"

#include <math.h>

void rg_aim_view(rg_view *view, rg_vec3 eye, rg_vec3 target, rg_vec3 up) {
    wide3 frame[3];
    rg_frame_about(view->is_sweep ? widened(up) : rg_difference(target, eye), frame);
    wide3 hint = view->is_sweep ? rg_difference(target, eye) : widened(up);
    double x = wide_dot(hint, frame[0]);
    double y = wide_dot(hint, frame[1]);
    double length = sqrt(x * x + y * y);
    wide3 second =
        length > 0 ? moved(moved((wide3){0}, frame[0], x / length), frame[1], y / length) : frame[1];
    wide3 forward = view->is_sweep ? second : frame[2];
    wide3 upward = view->is_sweep ? frame[2] : second;
    view->eye = eye;
    view->forward = narrowed(forward);
    view->up = narrowed(upward);
    view->right = narrowed(wide_cross(forward, upward));
}

const char *rg_view_problem(const rg_view *view) {
    if (view->width < 1 || view->height < 1 || view->width > RG_MAX_VIEW_SIDE ||
        view->height > RG_MAX_VIEW_SIDE) {
        return "a view has from 1 to 16,384 rays each way";
    }
    bool spans = view->across >= 1e-4F && view->across <= (view->is_sweep ? (float)(2 * PI) : 3.1F) &&
                 (view->is_sweep && view->elevations
                      ? true
                      : view->down >= 1e-4F && view->down <= (view->is_sweep ? (float)PI : 3.1F));
    const float *rows = view->is_sweep ? view->elevations : nullptr;
    for (uint32_t y = 0; rows && y < view->height; y++) {
        spans &= fabsf(rows[y]) <= (float)(PI / 2) &&
                 (y == 0 || (rows[y] - rows[y - 1]) * (rows[view->height - 1] - rows[0]) > 0);
    }
    const wide3 axes[] = {widened(view->right), widened(view->up), widened(view->forward)};
    bool orthonormal = true;
    for (int i = 0; i < 3; i++) {
        orthonormal &= fabs(wide_dot(axes[i], axes[i]) - 1) < 0x1p-20 &&
                       fabs(wide_dot(axes[i], axes[(i + 1) % 3])) < 0x1p-20;
    }
    if (!spans) {
        return "a view's angles are out of range, or its elevations out of order";
    }
    return !orthonormal ? "a view's axes must be orthonormal" : rg_check_points(&view->eye, 1);
}

static rg_vec3 mirrored(rg_vec3 v, wide3 from_plane, wide3 normal) {
    return narrowed(moved(widened(v), normal, -2 * wide_dot(from_plane, normal) / wide_dot(normal, normal)));
}

rg_view rg_mirror_view(const rg_view *view, rg_vec3 point, rg_vec3 normal) {
    rg_view image = *view;
    image.eye = mirrored(view->eye, rg_difference(view->eye, point), widened(normal));
    image.right = mirrored(view->right, widened(view->right), widened(normal));
    image.up = mirrored(view->up, widened(view->up), widened(normal));
    image.forward = mirrored(view->forward, widened(view->forward), widened(normal));
    return image;
}

// From -1 to 1, at the middle of each cell.
static double share_of(uint32_t cell, uint32_t cells) {
    return (2.0 * cell + 1) / cells - 1;
}

rg_vec3 rg_view_column(const rg_view *view, uint32_t x) {
    double half = view->across / 2.0;
    double share = share_of(x, view->width);
    return narrowed(moved(moved((wide3){0}, widened(view->forward), view->is_sweep ? cos(half * share) : 1),
                          widened(view->right), view->is_sweep ? sin(half * share) : tan(half) * share));
}

view_row rg_view_row(const rg_view *view, uint32_t y) {
    double share = -share_of(y, view->height);
    double elevation = view->is_sweep && view->elevations ? view->elevations[y] : view->down / 2.0 * share;
    return (view_row){view->is_sweep ? (float)cos(elevation) : 1,
                      narrowed(moved((wide3){0}, widened(view->up),
                                     view->is_sweep ? sin(elevation) : tan(view->down / 2.0) * share))};
}

rg_ray rg_view_ray(const rg_view *view, uint32_t x, uint32_t y) {
    rg_vec3 column = rg_view_column(view, x);
    view_row row = rg_view_row(view, y);
    return rg_make_ray(view->eye, (rg_vec3){fmaf(row.scale, column.x, row.offset.x),
                                            fmaf(row.scale, column.y, row.offset.y),
                                            fmaf(row.scale, column.z, row.offset.z)});
}
