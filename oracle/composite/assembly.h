// A whole composition as the oracle sees it, grown from its nodes.
#ifndef ORACLE_ASSEMBLY_H
#define ORACLE_ASSEMBLY_H

#include "parts.h"

typedef struct assembly {
    uint64_t serial;
    part root;
    bounding_ball extent; // Holds every part, or its anchor if it has no end.
    aligned_box box;      // What a march of the whole takes its scale from. It may be infinite.
    double transforms;    // The most above any one part,
    double offsets;       // and the greatest sum of their offsets.
    double largest_scale;
    double least_radius; // Of a ball about any one leaf, in world units.
    double stretch;      // The most that matrices do to any one part.
    uint32_t solids;     // Leaves that are no sheets.
    bool has_sheet_instances;
    bool has_solid_instances; // Its solid is one leaf, or a union of meshes, and some stands under a matrix.
    bool has_many_parts;
    bool exact_outside; // Wherever the value is positive, it is the distance.
    bool has_custom;
} assembly;

#define assembly_of TYPED(assembly_of)

// Kept by the active oracle until another is asked for.
const assembly *assembly_of(const rg_shape *shape);

#endif
