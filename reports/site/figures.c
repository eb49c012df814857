// What is shown as it was made elsewhere: pictures from `render`, and the charts of studies.
#include "base/text.h"
#include "page.h"

#include <stdlib.h>
#include <string.h>

// A picture named SHAPE.png or SHAPE-ANYTHING.png belongs to the shape with the longest such name.
static const char *shape_of_picture(const collection *results, const char *stem) {
    const char *found = NULL;
    const char *shape = NULL;
    json_t *unused = NULL;
    json_object_foreach(results->shapes, shape, unused) {
        size_t length = strlen(shape);
        bool begins = strncmp(stem, shape, length) == 0 && (stem[length] == '\0' || stem[length] == '-');
        found = begins && (!found || length > strlen(found)) ? shape : found;
    }
    return found;
}

void add_pictures(page *p, const char *shape) {
    bool opened = false;
    size_t i = 0;
    json_t *path = NULL;
    json_array_foreach(p->results->pictures, i, path) {
        char *stem = file_stem(json_string_value(path));
        const char *owner = shape_of_picture(p->results, stem);
        if (!p->site->failed && (shape ? owner && strcmp(owner, shape) == 0 : !owner)) {
            fputs(
                opened
                    ? ""
                    : "<h2>Pictures</h2>\n<p>Depth runs from light, near, to dark. Steps and error run from dark blue, none, to yellow: 128 steps, or the bound. A fault is red, and a leak magenta.</p>\n<div class=\"pictures\">\n",
                p->html);
            opened = true;
            char *copy = formatted("%s/picture-%zu.png", p->site->folder, i + 1);
            p->site->failed = !copy_file(json_string_value(path), copy, p->site->why);
            put_text(p, "<figure><figcaption>", stem, "</figcaption>");
            fprintf(p->html, "<img src=\"picture-%zu.png\"", i + 1);
            put_text(p, " alt=\"", stem, "\"></figure>\n");
            free(copy);
        }
        free(stem);
    }
    fputs(opened ? "</div>\n" : "", p->html);
}

// The file names one of our scripts, and brings only the numbers.
static void add_study_figure(page *p, const json_t *exhibit) {
    char *script = formatted("study-%s", text_member(exhibit, "plot"));
    char *file = formatted("%s.gp", script);
    chart *c = json_object();
    const char *name = NULL;
    json_t *points = NULL;
    json_object_foreach(*asset(file) ? json_object_get(exhibit, "series") : NULL, name, points) {
        for (size_t i = 0; i < json_array_size(points); i++) {
            const json_t *point = json_array_get(points, i);
            add_point(c, name, figure_value(json_array_get(point, 0)),
                      figure_value(json_array_get(point, 1)));
        }
    }
    fputs("<div>", p->html);
    add_figure(p, c, script, text_member(exhibit, "title"));
    put_text(p, "<p>", text_member(exhibit, "finding"), "</p></div>\n");
    free(file);
    free(script);
}

void add_studies(page *p) {
    fputs("<div class=\"plots\">\n", p->html);
    size_t i = 0;
    json_t *study = NULL;
    json_array_foreach(p->results->studies, i, study) {
        size_t j = 0;
        json_t *exhibit = NULL;
        json_array_foreach(json_object_get(study, "exhibits"), j, exhibit) {
            add_study_figure(p, exhibit);
        }
    }
    fputs("</div>\n", p->html);
}
