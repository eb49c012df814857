// The patch of a chart that a range of its coordinates covers.
#ifndef RG_RASTER_PATCHES_H
#define RG_RASTER_PATCHES_H

#include "job.h"

static inline float within_zero_and(float most, float x) {
    x = x > 0 ? x : 0;
    return x < most ? x : most;
}

// Cell i has its ray at the coordinate i. These take bounds that have been widened, so a cell just on one is
// not needed.
static inline uint16_t cell_after(float x, uint32_t cells) {
    return (uint16_t)(int32_t)within_zero_and((float)cells, x + 1);
}

static inline patch pinhole_patch(const chart *c, float left, float right, float top, float bottom) {
    return (patch){cell_after(left, c->view.width), cell_after(right, c->view.width),
                   cell_after(top, c->view.height), cell_after(bottom, c->view.height)};
}

// What lies past the seam on one side is on the other. A sweep that stops short of a full turn has a gap
// there.
static inline patch sweep_patch(const chart *c, float left, float right, float low_sine, float high_sine) {
    uint32_t width = c->view.width;
    uint16_t first = c->first_row[(int32_t)within_zero_and(SINE_STEPS, (low_sine + 1) * (SINE_STEPS / 2.0F))];
    uint16_t end = c->end_row[(int32_t)within_zero_and(SINE_STEPS, (high_sine + 1) * (SINE_STEPS / 2.0F))];
    patch p = {0, (uint16_t)width, c->rows_rise ? first : (uint16_t)(c->view.height - end),
               c->rows_rise ? end : (uint16_t)(c->view.height - first)};
    float turn = (float)(2 * PI) * c->x_scale;
    float margin = c->slack + 0x1p-11F * c->x_scale;
    float shift = left - margin < ((float)width - turn) / 2 - 0.5F ? turn : 0;
    if (right - left + 2 * margin < turn - 2) {
        p.first_x = cell_after(left - margin + shift, width);
        uint16_t beyond = cell_after(right + margin + shift - turn, width);
        p.end_x = beyond > 0 ? (uint16_t)(width + beyond) : cell_after(right + margin + shift, width);
    }
    return p;
}

#endif
