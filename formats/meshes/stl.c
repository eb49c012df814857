// STL, in text and in binary. Normals are not used: a facet's corners say which way it faces.
#include "binary.h"
#include "readers.h"
#include "scanner.h"

#include <inttypes.h>

enum { COUNT_OFFSET = 80, HEADER_BYTES = 84, VECTOR_BYTES = 12, FACET_BYTES = 50 };

static bool expect_keyword(scanner *s, const char *keyword) {
    next_word(s);
    return word_is(s, keyword) || FAIL_EXPECTING(s, keyword);
}

// Whatever stands for the normal is passed over: exporters write NaN in many ways, or leave it out.
static bool skip_normal(scanner *s) {
    enum { MOST_WORDS = 4 };
    for (int words = 0; next_word(s) && words < MOST_WORDS && !word_is(s, "outer"); words++) {
    }
    return word_is(s, "outer") || FAIL_EXPECTING(s, "outer loop");
}

static bool read_text_vertex(scanner *s, polygon_mesh *mesh) {
    if (!expect_keyword(s, "vertex")) {
        return false;
    }
    float position[3];
    for (size_t axis = 0; axis < 3; axis++) {
        next_word(s);
        if (!word_as_float(s, &position[axis])) {
            return FAIL_EXPECTING(s, "a number");
        }
    }
    add_vertex_as_corner(mesh, (rg_vec3){position[0], position[1], position[2]});
    return true;
}

static bool read_text_facet(scanner *s, polygon_mesh *mesh) {
    uint32_t line = s->line;
    bool read = skip_normal(s) && expect_keyword(s, "loop");
    for (size_t corner = 0; corner < 3 && read; corner++) {
        read = read_text_vertex(s, mesh);
    }
    return read && expect_keyword(s, "endloop") && expect_keyword(s, "endfacet") && end_polygon(mesh, line);
}

static bool read_text_solid(scanner *s, polygon_mesh *mesh) {
    if (!word_is(s, "solid")) {
        return FAIL_EXPECTING(s, "solid");
    }
    skip_rest_of_line(s);
    while (next_word(s) && word_is(s, "facet")) {
        if (!read_text_facet(s, mesh)) {
            return false;
        }
    }
    if (!word_is(s, "endsolid")) {
        return FAIL_EXPECTING(s, "facet or endsolid");
    }
    skip_rest_of_line(s);
    return true;
}

static bool read_text_stl(polygon_mesh *mesh) {
    scanner s = start_scanning(mesh->source);
    bool read = check_plain_text(mesh->source);
    while (read && next_word(&s)) {
        read = read_text_solid(&s, mesh);
    }
    return read;
}

static bool read_binary_facet(const char *facet, polygon_mesh *mesh) {
    const char *number = facet + VECTOR_BYTES;
    for (size_t corner = 0; corner < 3; corner++) {
        float position[3];
        for (size_t axis = 0; axis < 3; axis++, number += sizeof(float)) {
            position[axis] =
                (float)little_endian_number(number, (number_type){FLOATING_POINT, sizeof(float)});
        }
        add_vertex_as_corner(mesh, (rg_vec3){position[0], position[1], position[2]});
    }
    return end_polygon(mesh, NO_LINE);
}

static bool read_binary_stl(polygon_mesh *mesh) {
    const mesh_source *source = mesh->source;
    if (source->size < HEADER_BYTES) {
        return FAIL_AT(source, NO_LINE, "the file is cut short, inside its header");
    }
    uint32_t count = little_endian_uint32(source->bytes + COUNT_OFFSET);
    uint64_t size = HEADER_BYTES + (uint64_t)count * FACET_BYTES;
    if (size != source->size) {
        return FAIL_AT(source, NO_LINE,
                       "the file is %s: a binary STL of %" PRIu32 " facets has %" PRIu64 " bytes, not %zu",
                       size > source->size ? "cut short" : "longer than its header says", count, size,
                       source->size);
    }
    bool read = true;
    for (size_t i = 0; i < count && read; i++) {
        read = read_binary_facet(source->bytes + HEADER_BYTES + i * FACET_BYTES, mesh);
    }
    return read;
}

// A binary header may start with "solid" too, but the numbers that follow it hold NUL bytes.
static bool is_binary(const mesh_source *source) {
    return !is_plain_text(source) && !has_utf16_mark(source);
}

bool read_stl(polygon_mesh *mesh) {
    return is_binary(mesh->source) ? read_binary_stl(mesh) : read_text_stl(mesh);
}
