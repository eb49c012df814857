// Arithmetic on boxes. It is kept from bvh.h, which a device that has no double must be able to read.
#ifndef RG_BOXES_H
#define RG_BOXES_H

#include "bvh.h"
#include "prepare/prepare.h"

rg_box rg_box_hull(rg_box a, rg_box b);
rg_box rg_box_grown(rg_box box, double by); // Rounded outward.
bool rg_box_is_bounded(rg_box box);
double rg_box_diagonal(rg_box box);
wide3 rg_box_centre(rg_box box);

#endif
