// The parts of a union that exact queries trace in frames of their own, under one tree.
//
// Every sheet that is not joined is one. So are the solids, all or none, where that is more accurate or
// faster than the tape: for one part or many meshes under matrices, and where a combination of parts lies so
// far from (0, 0, 0) that the world's coordinates would blur the walls between them.
#ifndef RG_INSTANCES_H
#define RG_INSTANCES_H

#include "bvh/bvh.h"
#include "prepare/prepare.h"

#include <raygauge/compose.h>

typedef struct instance {
    wide3 to_own[3], origin; // own = to_own * (world - origin), by rows.
    uint32_t part, primitive;
    bool is_solid;
} instance;

typedef struct rg_instances {
    instance *list;
    rg_shape *parts; // Each is stored once, however many instances it has.
    uint32_t count, solid_count, part_count;
    bool has_endless_solid;
    rg_bvh tree;            // An instance that is alone or has no box is loose.
    rg_composition as_tape; // The same composition with no instances,
    rg_shape tape;          // as a shape.
    rg_shape rest;          // All that is no instance: that, or the joined sheets, or no shape.
} rg_instances;

// A combination in a frame of its own may hold others, to this depth.
enum { MOST_FRAMES = 4 };

rg_shape rg_compose_in_frames(const rg_node *root, int frames);

// For a composition that is otherwise complete. It gets none if it needs none. Returns what is wrong, or
// null.
const char *rg_list_instances(const rg_shape *whole, bool joins_meshes, int frames);

void rg_free_instances(rg_instances *instances);

#endif
