// What a device is sent. A composition's tape follows, with each pointer replaced by the distance in bytes
// from itself to what it points to.
#ifndef RG_IMAGE_H
#define RG_IMAGE_H

#include "march/march_plan.h"

typedef struct image_head {
    march_plan plan;
    rg_shape shape;
} image_head;

// The fields of a program's number.
enum { KIND_BITS = 0xff, IS_MARCHED_BIT = 0x100, DEPTH_SHIFT = 9 };

#endif
