#include "ply_header.h"

#include "base/memory.h"
#include "polygon_mesh.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *sized_name;
    number_type type;
} TYPES[] = {
    {"char", "int8", {SIGNED_INTEGER, 1}},     {"uchar", "uint8", {UNSIGNED_INTEGER, 1}},
    {"short", "int16", {SIGNED_INTEGER, 2}},   {"ushort", "uint16", {UNSIGNED_INTEGER, 2}},
    {"int", "int32", {SIGNED_INTEGER, 4}},     {"uint", "uint32", {UNSIGNED_INTEGER, 4}},
    {"int64", "int64", {SIGNED_INTEGER, 8}},   {"uint64", "uint64", {UNSIGNED_INTEGER, 8}},
    {"float", "float32", {FLOATING_POINT, 4}}, {"double", "float64", {FLOATING_POINT, 8}},
};

static const char *const ENCODINGS[] = {[PLY_TEXT] = "ascii",
                                        [PLY_LITTLE_ENDIAN] = "binary_little_endian",
                                        [PLY_BIG_ENDIAN] = "binary_big_endian"};
static const char *const ELEMENTS[] = {
    [PLY_VERTEX] = "vertex", [PLY_FACE] = "face", [PLY_STRIPS] = "tristrips"};
static const char *const ROLES[] = {
    [PLY_X] = "x", [PLY_Y] = "y", [PLY_Z] = "z", [PLY_INDICES] = "vertex_indices"};

static bool expect_line_end(scanner *s) {
    return !next_word_in_line(s) || FAIL_EXPECTING(s, "the end of the line");
}

static bool read_format(scanner *s, ply_header *header) {
    next_word_in_line(s);
    for (ply_encoding encoding = PLY_TEXT; encoding <= PLY_BIG_ENDIAN; encoding++) {
        if (word_is(s, ENCODINGS[encoding])) {
            header->encoding = encoding;
            skip_rest_of_line(s);
            return true;
        }
    }
    return FAIL_EXPECTING(s, "ascii, binary_little_endian or binary_big_endian");
}

static bool read_element(scanner *s, ply_header *header) {
    ply_element element = {.kind = PLY_VERTEX, .line = s->line};
    next_word_in_line(s);
    while (element.kind < PLY_OTHER_ELEMENT && !word_is(s, ELEMENTS[element.kind])) {
        element.kind++;
    }
    next_word_in_line(s);
    if (!word_as_integer(s, &element.rows) || element.rows < 0) {
        return FAIL_EXPECTING(s, "the element's count");
    }
    header->elements = with_room(header->elements, header->element_count, sizeof element);
    header->elements[header->element_count++] = element;
    return expect_line_end(s) &&
           (element.kind != PLY_FACE || check_triangle_count(s->source, s->line, (double)element.rows));
}

static bool word_as_type(const scanner *s, number_type *type) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (word_is(s, TYPES[i].name) || word_is(s, TYPES[i].sized_name)) {
            *type = TYPES[i].type;
            return true;
        }
    }
    return FAIL_EXPECTING(s, "a type such as uchar, int or float");
}

static bool needs_role(ply_element_kind kind, ply_role role) {
    return role == PLY_INDICES ? kind == PLY_FACE || kind == PLY_STRIPS : kind == PLY_VERTEX;
}

static ply_role role_of_word(const scanner *s, ply_element_kind kind) {
    for (ply_role role = PLY_X; role < PLY_UNUSED; role++) {
        bool named = word_is(s, ROLES[role]) || (role == PLY_INDICES && word_is(s, "vertex_index"));
        if (named && needs_role(kind, role)) {
            return role;
        }
    }
    return PLY_UNUSED;
}

static bool read_property(scanner *s, ply_header *header) {
    if (header->element_count == 0) {
        return FAIL_AT(s->source, s->line, "a property must follow its element");
    }
    ply_element *element = &header->elements[header->element_count - 1];
    next_word_in_line(s);
    ply_property property = {.is_list = word_is(s, "list")};
    if (property.is_list) {
        next_word_in_line(s);
        if (!word_as_type(s, &property.length_type)) {
            return false;
        }
        next_word_in_line(s);
    }
    if (!word_as_type(s, &property.type)) {
        return false;
    }
    if (!next_word_in_line(s)) {
        return FAIL_EXPECTING(s, "the property's name");
    }
    property.role = role_of_word(s, element->kind);
    if (property.role != PLY_UNUSED && property.is_list != (property.role == PLY_INDICES)) {
        return FAIL_AT(s->source, s->line, "%s must %s a list", ROLES[property.role],
                       property.is_list ? "not be" : "be");
    }
    element->properties = with_room(element->properties, element->property_count, sizeof property);
    element->properties[element->property_count++] = property;
    skip_rest_of_line(s);
    return true;
}

static bool read_header_line(scanner *s, ply_header *header) {
    if (word_is(s, "format")) {
        return read_format(s, header);
    }
    if (word_is(s, "element")) {
        return read_element(s, header);
    }
    if (word_is(s, "property")) {
        return read_property(s, header);
    }
    // Old exporters put a credit at the top with no "comment". Among the elements, that would be a
    // misspelling.
    if (!word_is(s, "comment") && !word_is(s, "obj_info") && header->element_count > 0) {
        return FAIL_EXPECTING(s, "element, property, comment or end_header");
    }
    // The look ahead is made on a copy, since a comment that ends in a backslash is not continued.
    scanner ahead = *s;
    header->keeps_vertices |= next_word_in_line(&ahead) && word_is(&ahead, PLY_KEEP_VERTICES);
    skip_rest_of_line(s);
    return true;
}

static bool check_roles(const mesh_source *source, const ply_element *element) {
    size_t counts[PLY_UNUSED + 1] = {0};
    for (size_t i = 0; i < element->property_count; i++) {
        counts[element->properties[i].role]++;
    }
    for (ply_role role = PLY_X; role < PLY_UNUSED; role++) {
        if (needs_role(element->kind, role) && counts[role] != 1) {
            return FAIL_AT(source, element->line, "the element %s needs one property named %s, and has %zu",
                           ELEMENTS[element->kind], ROLES[role], counts[role]);
        }
    }
    return true;
}

static bool check_elements(const mesh_source *source, const ply_header *header) {
    bool has_vertices = false;
    for (size_t i = 0; i < header->element_count; i++) {
        const ply_element *element = &header->elements[i];
        if (element->kind == PLY_VERTEX && has_vertices) {
            return FAIL_AT(source, element->line, "there may be only one element named vertex");
        }
        has_vertices |= element->kind == PLY_VERTEX;
        if (element->rows > 0 && !check_roles(source, element)) {
            return false;
        }
    }
    return true;
}

static bool ends_in_lone_cr(const char *line) {
    const char *end = line + strcspn(line, "\r\n");
    return end[0] == '\r' && end[1] != '\n';
}

bool read_ply_header(scanner *s, ply_header *header) {
    *header = (ply_header){0};
    if (has_utf16_mark(s->source) && !check_plain_text(s->source)) {
        return false;
    }
    next_word(s);
    if (!word_is(s, "ply")) {
        return FAIL_EXPECTING(s, "ply");
    }
    bool lines_end_in_cr = ends_in_lone_cr(s->at);
    while (next_word(s) && !word_is(s, "end_header")) {
        if (!read_header_line(s, header)) {
            return false;
        }
    }
    if (!word_is(s, "end_header")) {
        return FAIL_EXPECTING(s, "end_header");
    }
    if (header->encoding == PLY_UNSTATED) {
        return FAIL_AT(s->source, s->line, "the header has no format line");
    }
    if (!expect_line_end(s) || !check_elements(s->source, header)) {
        return false;
    }
    // Exactly one line end is passed, since binary data may start with a byte that looks like another.
    if (header->encoding != PLY_TEXT && !is_at_end_of_file(s)) {
        s->at += !lines_end_in_cr && strncmp(s->at, "\r\n", 2) == 0 ? 2 : 1;
    }
    return true;
}

void free_ply_header(ply_header *header) {
    for (size_t i = 0; i < header->element_count; i++) {
        free(header->elements[i].properties);
    }
    free(header->elements);
}
