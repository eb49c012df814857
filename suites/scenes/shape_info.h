// Shapes as the ray families see them: their own axes and sizes, and how random ones are made.
#ifndef SUITES_SCENES_SHAPE_INFO_H
#define SUITES_SCENES_SHAPE_INFO_H

#include "base/random.h"

#include <raygauge/shape.h>

// A place on a composition's surface. See `site` in drawing/sites.h.
typedef struct landmark {
    v3 point, normal, inner;
} landmark;

enum { LANDMARKS = 2048 };

typedef struct specimen {
    rg_shape shape;
    v3 centre, axes[3], half; // Its own box. An unbounded shape gets a window about its anchor.
    double size;              // The box's longest side.
    double thinnest;          // The shape's smallest dimension that has not collapsed.
    double grain;             // The usual length of a mesh's edges; for other shapes, infinite.
    bool has_inside;
    bool is_degenerate;        // It has collapsed, or has a normal or an axis that is very short or long.
    const landmark *landmarks; // Only for a composition.
} specimen;

specimen describe_shape(const rg_shape *shape);

// A plane or an infinite cone has no size of its own, and takes this one. Other shapes ignore it.
specimen describe_sized_shape(const rg_shape *shape, double size);

bool has_edges(rg_kind kind);

// A dimension has collapsed if it is under this share of the size: 8u, which the bound cannot tell from
// nothing.
#define COLLAPSED 0x1p-21

// Indices wrap around.
static inline v3 triangle_vertex(const rg_shape *triangle, int index) {
    const float *numbers = &triangle->as.numbers[(size_t)(index % 3) * 3];
    return (v3){numbers[0], numbers[1], numbers[2]};
}

// What a random shape is to be like. Its proportions and tilt are drawn.
typedef struct blueprint {
    double size;
    v3 centre;
    double most_slender; // The greatest ratio of size to smallest dimension.
    bool degenerate;
    bool tidy; // Along the axes and on a coarse grid, where exact coincidences happen.
} blueprint;

// The result may be invalid, where rounding has collapsed it.
rg_shape invent_shape(rg_kind kind, const blueprint *plan, dice *d);

// The shape of each kind that benchmarks use: about 2 across, at the origin, and tilted if it can be.
rg_shape standard_shape(rg_kind kind);

// Scaled about the world's origin, then moved. A mesh or a composition stays as it is.
rg_shape moved_shape(const rg_shape *shape, double factor, v3 by);
rg_ray moved_ray(const rg_ray *ray, double factor, v3 by);

#endif
