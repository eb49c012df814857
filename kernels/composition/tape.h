// What builds a tape.
#ifndef RG_TAPE_H
#define RG_TAPE_H

#include "instruction.h"
#include "solid.h"

static inline bool is_along_an_axis(wide3 v) {
    return (v.x != 0) + (v.y != 0) + (v.z != 0) <= 1;
}

// Gives tilted faces that coincide the same numbers. Returns false if memory runs out.
bool rg_share_faces(rg_tape *tape);

// A box about the points where polarity * value <= level. With `as_floor`, the value is also nowhere less
// than the box's own signed distance.
rg_box rg_level_box(const instruction *code, uint32_t at, int polarity, double level, bool as_floor);

// The greatest size of one octave of noise, for an amplitude of 1.
#define NOISE_BOUND 1.05

// Its greatest slope, for a wavelength of 1, is 3.75: mid-cell, with the worst gradient at every corner.
#define NOISE_SLOPE 3.8

#endif
