#include "picture.h"

#include "base/files.h"

#include <png.h>

bool write_picture(const char *path, const colour *pixels, uint32_t width, uint32_t height, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_stdio(&image, out.file, 0, pixels, 0, nullptr)) {
        abandon_output(&out);
        return FAIL(why, "cannot write %s: %s", path, image.message);
    }
    return finish_output(&out, why);
}
