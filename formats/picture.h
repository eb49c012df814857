// Pictures, as PNG files.
#ifndef FORMATS_PICTURE_H
#define FORMATS_PICTURE_H

#include "base/problem.h"

typedef struct colour {
    uint8_t red, green, blue;
} colour;

bool write_picture(const char *path, const colour *pixels, uint32_t width, uint32_t height, problem *why);

#endif
