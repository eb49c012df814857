// Wavefront OBJ. Every statement is read, known to add no surface, or refused.
#include "readers.h"
#include "scanner.h"

static const char *const WITHOUT_SURFACE[] = {
    // Other data of vertices
    "vt", "vn", "vp", "vc", "vw",
    // Groups and appearance
    "g", "o", "s", "mg", "usemtl", "mtllib", "usemap", "maplib", "bevel", "c_interp", "d_interp", "lod",
    "shadow_obj", "trace_obj", "ctech", "stech",
    // Points, lines and curves
    "p", "l", "curv", "curv2", "cstype", "deg", "bmat", "step", "parm", "sp", "end", nullptr};

static const char *const FREE_FORM_SURFACES[] = {"surf", "trim", "hole", "scrv", "con",
                                                 "bsp",  "bzp",  "cdp",  nullptr};

static const char *const EXTERNAL_CONTENT[] = {"call", "csh", nullptr};

static const char *keyword_among(const scanner *s, const char *const *keywords) {
    while (*keywords && !word_is(s, *keywords)) {
        keywords++;
    }
    return *keywords;
}

static bool read_vertex(scanner *s, polygon_mesh *mesh) {
    enum { POSITION = 3, WITH_WEIGHT = 4, WITH_RGB = 6, WITH_RGBA = 7 };
    float numbers[WITH_RGBA];
    size_t count = 0;
    for (; next_word_in_line(s) || count < POSITION; count++) {
        if (count == WITH_RGBA) {
            return FAIL_EXPECTING(s, "the end of the vertex");
        }
        if (!word_as_float(s, &numbers[count])) {
            return FAIL_EXPECTING(s, "a number");
        }
    }
    if (count == WITH_WEIGHT && numbers[3] != 1) {
        return FAIL_AT(
            s->source, s->line,
            "the vertex has a weight of %g, which some programs divide by and others ignore; give x, y and z alone",
            numbers[3]);
    }
    if (count > WITH_WEIGHT && count < WITH_RGB) {
        return FAIL_AT(
            s->source, s->line,
            "a vertex has three coordinates, and may have a weight or a colour; this has %zu numbers", count);
    }
    add_vertex(mesh, (rg_vec3){numbers[0], numbers[1], numbers[2]});
    return true;
}

// A corner is v, v/vt, v//vn or v/vt/vn.
static bool read_corner(const scanner *s, polygon_mesh *mesh) {
    int64_t index = 0;
    const char *end = read_integer(s->word, &index);
    for (int slashes = 0; end && *end == '/' && slashes < 2; slashes++) {
        const char *after_number = read_integer(end + 1, &(int64_t){0});
        end = after_number ? after_number : end + 1;
    }
    if (end != s->at) {
        return FAIL_EXPECTING(s, "a vertex index");
    }
    if (index == 0) {
        return FAIL_AT(s->source, s->line, "the vertex index 0 is out of range: OBJ counts from 1");
    }
    add_corner(mesh, index > 0 ? index - 1 : (int64_t)mesh->vertex_count + index);
    return true;
}

static bool read_face(scanner *s, polygon_mesh *mesh) {
    uint32_t line = s->line;
    while (next_word_in_line(s)) {
        if (!read_corner(s, mesh)) {
            return false;
        }
    }
    if (mesh->pending_corners < 3 && is_at_end_of_file(s)) {
        return FAIL_EXPECTING(s, "a vertex index");
    }
    return end_polygon(mesh, line);
}

// A name or a Windows path may end in a backslash that was not meant to continue the line.
static bool skip_statement(scanner *s) {
    for (uint32_t line = s->line; next_word_in_line(s); line = s->line) {
        if (s->line > line && (word_is(s, "v") || word_is(s, "f"))) {
            return FAIL_AT(s->source, line,
                           "the backslash that ends this line would hide the next one; remove it");
        }
    }
    return true;
}

static bool read_statement(scanner *s, polygon_mesh *mesh) {
    if (word_is(s, "v")) {
        return read_vertex(s, mesh);
    }
    if (word_is(s, "f") || word_is(s, "fo")) {
        return read_face(s, mesh);
    }
    if (keyword_among(s, WITHOUT_SURFACE)) {
        return skip_statement(s);
    }
    const char *keyword = keyword_among(s, FREE_FORM_SURFACES);
    if (keyword) {
        return FAIL_AT(s->source, s->line,
                       "free-form surfaces (\"%s\") are not supported; export them as polygons", keyword);
    }
    keyword = keyword_among(s, EXTERNAL_CONTENT);
    if (keyword) {
        return FAIL_AT(s->source, s->line, "\"%s\" is not supported; put the whole mesh in one file",
                       keyword);
    }
    return FAIL_EXPECTING(s, "an OBJ statement such as v or f, or # before a comment");
}

bool read_obj(polygon_mesh *mesh) {
    if (!check_plain_text(mesh->source)) {
        return false;
    }
    scanner s = start_scanning(mesh->source);
    while (next_word(&s)) {
        if (!read_statement(&s, mesh)) {
            return false;
        }
    }
    mesh->unended_line = is_line_unended(&s) ? s.line : NO_LINE;
    return true;
}
