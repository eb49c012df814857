// Shapes as the ray families see them: where their surfaces, edges and insides are.
#ifndef SUITES_SPECIMEN_H
#define SUITES_SPECIMEN_H

#include "random.h"

#include <raygauge/shape.h>

typedef struct specimen {
    rg_shape shape;
    v3 centre, axes[3], half; // Its own box. An unbounded shape gets a window about its anchor.
    double size;              // The box's longest side.
    double thinnest;          // The shape's smallest dimension that is not zero.
    bool has_inside;
} specimen;

// A place on the surface.
typedef struct site {
    v3 point;
    v3 normal; // Outward. At an edge or corner, any direction between those of its faces.
    v3 inner;  // A point that is deep inside and can be seen from here.
} site;

specimen describe_shape(const rg_shape *shape);
bool has_edges(rg_kind kind);

// On an edge, rim, seam or corner if that is asked for and the shape has one.
site random_site(const specimen *s, dice *d, bool on_edge);

// A point given in the specimen's axes, from its centre; and a direction.
v3 specimen_point(const specimen *s, v3 local);
v3 specimen_direction(const specimen *s, v3 local);

// What a random shape is to be like. Its proportions and tilt are drawn.
typedef struct blueprint {
    double size;
    v3 centre;
    double most_slender; // The greatest ratio of size to smallest dimension.
    bool tidy;           // Along the axes and on a coarse grid, where exact coincidences happen.
} blueprint;

// The result may be invalid, where rounding has collapsed it.
rg_shape invent_shape(rg_kind kind, const blueprint *plan, dice *d);

// The shape of each kind that benchmarks use: about 2 across, at the origin, and tilted if it can be.
rg_shape standard_shape(rg_kind kind);

// Scaled about the world's origin, then moved.
rg_shape moved_shape(const rg_shape *shape, double factor, v3 by);

#endif
