// A shape as the ray families see it: its own axes and sizes.
#ifndef CATALOGUE_SHAPE_INFO_H
#define CATALOGUE_SHAPE_INFO_H

#include "base/random.h"

#include <raygauge/shape.h>

// A place on a composition's surface.
typedef struct surface_sample {
    v3 point, normal, inner;
} surface_sample;

// Eight places on a surface.
typedef struct surface_point {
    w3 point;
    w3 normal; // Outward. At an edge or corner, any direction between those of its faces.
    w3 inner;  // A point that is deep inside and can be seen from here.
} surface_point;

enum { SURFACE_SAMPLES = 2048 };

typedef struct shape_info {
    rg_shape shape;
    v3 centre, axes[3], half; // Its own box. An unbounded shape gets a window about its anchor.
    double size;              // The box's longest side.
    double thinnest;          // The shape's smallest dimension that has not collapsed.
    double grain;             // The usual length of a mesh's edges; for other shapes, infinite.
    bool has_inside;
    bool is_degenerate;            // It has collapsed, or has a normal or an axis that is very short or long.
    const surface_sample *samples; // Only for a composition.
} shape_info;

// A dimension has collapsed if it is under this share of the size: 8u, which the bound cannot tell from
// nothing.
#define COLLAPSED 0x1p-21

// Indices wrap around.
static inline v3 triangle_vertex(const rg_shape *triangle, int index) {
    const float *numbers = &triangle->as.numbers[(size_t)(index % 3) * 3];
    return (v3){numbers[0], numbers[1], numbers[2]};
}

#endif
