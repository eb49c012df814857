// Joins the kernels' own files into one OpenCL source, since drivers differ in how they find included files.
//
// A file in device/text stands in for the host's file of the same name. An included file that is not embedded
// at all concerns only the host, and is left out.
#include "composition/instruction.h"
#include "image.h"

#include <raygauge/device.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *text;
} FILES[] = {
#include "device_text.inc"
};

#define SHAPE_FILE(kind, name) [kind] = #name ".c",
static const char *const SHAPE_FILES[RG_KIND_COUNT] = {[RG_COMPOSITION] = "composition.c",
                                                       RG_SHAPES(SHAPE_FILE)};

// With no text, it only measures.
typedef struct writer {
    char *text;
    size_t length, room;
    uint32_t program;
} writer;

__attribute__((format(printf, 2, 3))) static void put(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->length += (size_t)vsnprintf(w->text ? w->text + w->length : nullptr, w->text ? w->room - w->length : 0,
                                   format, arguments);
    va_end(arguments);
}

static void paste(writer *w, const char *name);

// A bound may take its own instruction's value, which makes one level more than the tape is deep.
static void paste_included(writer *w, const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strcmp(name, "operands_template.h") != 0) {
        paste(w, name);
        return;
    }
    for (uint32_t level = 1; level <= (w->program >> DEPTH_SHIFT) + 1; level++) {
        put(w, "#undef LEVEL\n#undef BELOW\n#define LEVEL %u\n#define BELOW %u\n", level, level - 1);
        paste(w, name);
    }
}

static void paste(writer *w, const char *name) {
    const char *line = "";
    for (size_t i = 0; name && i < sizeof FILES / sizeof *FILES; i++) {
        line = strcmp(FILES[i].name, name) == 0 ? FILES[i].text : line;
    }
    for (unsigned number = 1, resumes = 1; *line; number++) {
        int length = (int)strcspn(line, "\n");
        if (resumes) {
            put(w, "#line %u \"%s\"\n", number, name);
        }
        resumes = strncmp(line, "#include ", strlen("#include ")) == 0;
        if (resumes) {
            char path[64];
            const char *start = line + strlen("#include <");
            snprintf(path, sizeof path, "%.*s", (int)strcspn(start, "\">"), start);
            paste_included(w, path);
        } else {
            put(w, "%.*s\n", length, line);
        }
        line += length + (line[length] != '\0');
    }
}

static void write_program(writer *w) {
    uint32_t kind = w->program & KIND_BITS;
    put(w, "#define IS_MARCHED %d\n#define IS_COMPOSITION %d\n#define HOST_SIZES %zu, %zu, %zu, %zu\n",
        (w->program & IS_MARCHED_BIT) != 0, kind == RG_COMPOSITION, sizeof(image_head), sizeof(instruction),
        sizeof(rg_bvh), sizeof(rg_bvh_node));
    paste(w, "prelude.cl");
    for (rg_kind leaf = RG_NO_SHAPE + 1; leaf < RG_KIND_COUNT && kind == RG_COMPOSITION; leaf++) {
        if (!rg_is_simple(leaf)) {
            continue;
        }
        put(w, "#define LEAF %.*s\n", (int)strcspn(SHAPE_FILES[leaf], "."), SHAPE_FILES[leaf]);
        paste(w, "leaf.cl");
        paste(w, SHAPE_FILES[leaf]);
    }
    paste(w, kind < RG_KIND_COUNT ? SHAPE_FILES[kind] : nullptr);
    paste(w, "queries.cl");
}

char *rg_device_source(uint32_t program) {
    writer w = {.program = program};
    write_program(&w);
    w = (writer){malloc(w.length + 1), 0, w.length + 1, program};
    if (w.text) {
        write_program(&w);
    }
    return w.text;
}
