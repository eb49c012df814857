// The ray families.
#ifndef SUITES_RAYS_FAMILIES_H
#define SUITES_RAYS_FAMILIES_H

#include "base/problem.h"
#include "suites/scenes/shape_kinds.h"

typedef enum family {
    FAMILY_AIMED,
    FAMILY_GRAZING,
    FAMILY_INSIDE,
    FAMILY_SURFACE,
    FAMILY_BEHIND,
    FAMILY_EDGES,
    FAMILY_PARALLEL,
    FAMILY_SHORT,
    FAMILY_FAR,
    FAMILY_SCALED,
    FAMILY_OFFSET,
    FAMILY_NONUNIT,
    // Only for meshes:
    FAMILY_VERTICES,
    FAMILY_SEAMS,
    FAMILY_SLIVERS,
    FAMILY_SILHOUETTES,
    FAMILY_RELAUNCHED,
    // See views.h:
    FAMILY_CAMERA,
    FAMILY_CAMERA_INSIDE,
    FAMILY_PANORAMA,
    FAMILY_PANORAMA_INSIDE,
    FAMILY_LIDAR,
    // A family's rays depend on its number, so new ones go here.
    FAMILY_INTERVALS,
    FAMILY_COHERENT,
    FAMILY_DEGENERATE,
    FAMILY_TREES,
    FAMILY_SCALED_SEAMS,
    FAMILY_COUNT
} family;

typedef struct family_info {
    const char *name;
    bool expects_hits, expects_misses; // Forced ones. A family with neither flag expects one or the other.
    bool changes_scene;                // So it cannot be run on a scene that the user gave.
    bool needs_mesh;
} family_info;

extern const family_info FAMILIES[FAMILY_COUNT];

// Where a kernel is meant to work.
typedef struct working_range {
    double min_size, max_size; // A shape's longest side.
    double max_distance; // From a ray's origin to the shape's centre, in the shape's smallest dimensions.
    double max_offset;   // From the shape's centre to (0, 0, 0), in sizes.
} working_range;

// With this distance, only the `far` family is limited, and slender shapes are seen from wherever they need.
extern const working_range FULL_RANGE;

typedef struct ray_source {
    uint64_t seed;
    family family;
    rg_kind kind;
    const rg_shape *scene; // null: the shapes vary too.
    working_range range;
    bool needs_inside;          // The shapes that vary are all solids.
    bool no_degenerate;         // And none of them is degenerate.
    unsigned transformed_kinds; // As bits: with no scene, a composition is one of these under a matrix.
} ray_source;

// Rays share a shape in runs of this many.
enum { RAYS_PER_SHAPE = 64 };

// null, or why the family has no rays for this source.
const char *family_unfit(const ray_source *source);

#endif
