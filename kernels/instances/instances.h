// The parts of a union that exact queries trace in frames of their own, under one tree.
//
// Every sheet that is not joined is one. So are the solids, all or none, where that is more accurate or
// faster than the tape: for one part or many meshes under matrices.
#ifndef RG_INSTANCES_H
#define RG_INSTANCES_H

#include "bvh/bvh.h"
#include "prepare/prepare.h"

#include <raygauge/compose.h>

typedef struct instance {
    alignas(64) wide3 to_own[3];
    wide3 origin; // own = to_own * (world - origin), by rows.
    uint32_t part, primitive;
    bool is_solid;
} instance;

typedef struct rg_instances {
    instance *list;
    rg_shape *parts; // Each is stored once, however many instances it has.
    uint32_t count, solid_count, part_count;
    bool has_endless_solid;
    rg_bvh tree; // Its leaves are single instances. One that is alone or has no box is loose.
    tree_frame frame;
    rg_composition as_tape; // The same composition with no instances,
    rg_shape tape;          // as a shape.
    rg_shape rest;          // All that is no instance: that, or the joined sheets, or no shape.
} rg_instances;

// For a composition that is otherwise complete. It gets none if it needs none. Returns what is wrong, or
// null.
const char *rg_list_instances(const rg_shape *whole, bool joins_meshes);

void rg_free_instances(rg_instances *instances);

#endif
