// The section of pictures from `render`.
#include "base/text.h"
#include "sections.h"

#include <stdlib.h>
#include <string.h>

// A picture named SHAPE.png or SHAPE-ANYTHING.png belongs to the shape with the longest such name.
static const char *shape_of_picture(const text_list *shapes, const char *stem) {
    const char *found = nullptr;
    for (size_t i = 0; i < shapes->count; i++) {
        const char *shape = shapes->items[i];
        size_t length = strlen(shape);
        bool begins = strncmp(stem, shape, length) == 0 && (stem[length] == '\0' || stem[length] == '-');
        if (begins && (!found || length > strlen(found))) {
            found = shape;
        }
    }
    return found;
}

static void add_picture(page *p, const char *path, const char *stem, size_t number) {
    char *copy = formatted("%s/picture-%zu.png", p->site->folder, number);
    p->site->failed = !copy_file(path, copy, p->site->why);
    put_text(p, "<figure><figcaption>", stem, "</figcaption>");
    fprintf(p->html, "<img src=\"picture-%zu.png\"", number);
    put_text(p, " alt=\"", stem, "\"></figure>\n");
    free(copy);
}

void add_pictures(page *p, const char *shape) {
    static const char HEADING[] =
        "<h2>Pictures</h2>\n<p>Depth runs from light, near, to dark. Steps and error run from dark blue, none, to yellow: 128 steps, or the bound. A fault is red, and a leak magenta.</p>\n<div class=\"pictures\">\n";
    bool opened = false;
    for (size_t i = 0; i < p->collected->pictures.count && !p->site->failed; i++) {
        const char *path = p->collected->pictures.items[i];
        char *stem = file_stem(path);
        const char *owner = shape_of_picture(&p->collected->shapes.names, stem);
        bool belongs = shape && owner ? strcmp(owner, shape) == 0 : shape == owner;
        if (belongs) {
            fputs(opened ? "" : HEADING, p->html);
            opened = true;
            add_picture(p, path, stem, i + 1);
        }
        free(stem);
    }
    fputs(opened ? "</div>\n" : "", p->html);
}
