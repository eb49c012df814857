// PLY, in text and in binary of either byte order.
#include "ply_header.h"
#include "readers.h"

#include <math.h>
#include <string.h>

typedef struct ply_reader {
    scanner s; // In binary data, only its place is used.
    ply_encoding encoding;
    polygon_mesh *mesh;
    uint32_t row_line;
} ply_reader;

static size_t bytes_left(const ply_reader *r) {
    return r->s.source->size - (size_t)(r->s.at - r->s.source->bytes);
}

static bool read_binary_number(ply_reader *r, number_type type, double *number) {
    if (bytes_left(r) < type.size) {
        return FAIL_AT(r->s.source, NO_LINE,
                       "the file is cut short: it lacks some of what its header promises");
    }
    *number = r->encoding == PLY_BIG_ENDIAN ? big_endian_number(r->s.at, type)
                                            : little_endian_number(r->s.at, type);
    r->s.at += type.size;
    return true;
}

// Text goes straight to binary32 whatever its type, so that it is rounded once.
static bool read_float(ply_reader *r, number_type type, float *number) {
    if (r->encoding == PLY_TEXT) {
        next_word(&r->s);
        return word_as_float(&r->s, number) || FAIL_EXPECTING(&r->s, "a number");
    }
    double wide = 0;
    bool read = read_binary_number(r, type, &wide);
    *number = (float)wide;
    return read;
}

// Takes 3.0 for 3, as a table of numbers that was saved whole has it.
static bool read_whole_number(ply_reader *r, number_type type, int64_t *number) {
    double wide = NAN;
    if (r->encoding == PLY_TEXT) {
        next_word(&r->s);
        if (word_as_integer(&r->s, number)) {
            return true;
        }
        float narrow = 0;
        if (!word_as_float(&r->s, &narrow) || !(fabsf(narrow) < 0x1p24F) || narrow != floorf(narrow)) {
            return FAIL_EXPECTING(&r->s, "a whole number");
        }
        wide = narrow;
    } else if (!read_binary_number(r, type, &wide)) {
        return false;
    }
    if (!(fabs(wide) < 0x1p63) || wide != (double)(int64_t)wide) {
        return FAIL_AT(r->s.source, NO_LINE, "%g cannot be a vertex index or the length of a list", wide);
    }
    *number = (int64_t)wide;
    return true;
}

static bool skip_values(ply_reader *r, number_type type, int64_t count) {
    bool read = true;
    for (int64_t i = 0; i < count && read; i++) {
        read = r->encoding == PLY_TEXT ? next_word(&r->s) || FAIL_EXPECTING(&r->s, "a number")
                                       : read_binary_number(r, type, &(double){0});
    }
    return read;
}

static bool read_face(ply_reader *r, number_type type, int64_t length) {
    for (int64_t i = 0; i < length; i++) {
        int64_t index = 0;
        if (!read_whole_number(r, type, &index)) {
            return false;
        }
        add_corner(r->mesh, index);
    }
    return end_polygon(r->mesh, r->row_line);
}

static bool read_strips(ply_reader *r, number_type type, int64_t length) {
    const int64_t restart = -1;
    int64_t last_three[3] = {0};
    size_t strip_length = 0;
    for (int64_t i = 0; i < length; i++) {
        int64_t *index = &last_three[strip_length % 3];
        if (!read_whole_number(r, type, index)) {
            return false;
        }
        strip_length = *index == restart ? 0 : strip_length + 1;
        if (strip_length < 3) {
            continue;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            add_corner(r->mesh, last_three[place_in_strip(strip_length - 3, corner) % 3]);
        }
        if (!end_polygon(r->mesh, r->row_line)) {
            return false;
        }
    }
    return true;
}

static bool read_list(ply_reader *r, ply_element_kind kind, const ply_property *property) {
    int64_t length = 0;
    if (!read_whole_number(r, property->length_type, &length)) {
        return false;
    }
    if (length < 0) {
        return FAIL_AT(r->s.source, r->row_line, "a list has a negative length");
    }
    if (property->role == PLY_UNUSED) {
        return skip_values(r, property->type, length);
    }
    return kind == PLY_FACE ? read_face(r, property->type, length) : read_strips(r, property->type, length);
}

static bool read_property(ply_reader *r, ply_element_kind kind, const ply_property *property,
                          float position[3]) {
    if (property->is_list) {
        return read_list(r, kind, property);
    }
    return property->role == PLY_UNUSED ? skip_values(r, property->type, 1)
                                        : read_float(r, property->type, &position[property->role]);
}

static bool read_row(ply_reader *r, const ply_element *element) {
    if (r->encoding == PLY_TEXT) {
        scanner ahead = r->s;
        next_word(&ahead);
        r->row_line = ahead.line;
    }
    float position[3] = {0};
    for (size_t i = 0; i < element->property_count; i++) {
        if (!read_property(r, element->kind, &element->properties[i], position)) {
            return false;
        }
    }
    if (element->kind == PLY_VERTEX) {
        add_vertex(r->mesh, (rg_vec3){position[PLY_X], position[PLY_Y], position[PLY_Z]});
    }
    // A row may take several lines, but one that stops inside a line has shifted all that follow.
    return r->encoding != PLY_TEXT || !next_word_in_line(&r->s) ||
           FAIL_AT(r->s.source, r->row_line, "the row has more or fewer values than the header gives it");
}

// The header counts the rows, so a cut goes unseen only if it takes digits from the last index.
static bool may_lack_digits(const ply_reader *r) {
    const polygon_mesh *mesh = r->mesh;
    uint64_t last_index = mesh->corner_count > 0 ? mesh->corners[mesh->corner_count - 1] : 0;
    return is_line_unended(&r->s) && last_index > 0 && 10 * last_index < mesh->vertex_count;
}

static bool check_end_of_data(ply_reader *r) {
    if (r->encoding != PLY_TEXT) {
        return strspn(r->s.at, " \r\n") == bytes_left(r) ||
               FAIL_AT(r->s.source, NO_LINE, "the file is %zu bytes longer than its header says",
                       bytes_left(r));
    }
    if (next_word(&r->s)) {
        return FAIL_AT(r->s.source, r->s.line, "there are more rows than the header says");
    }
    r->mesh->unended_line = may_lack_digits(r) ? r->s.line : NO_LINE;
    return true;
}

static bool read_data(ply_reader *r, const ply_header *header) {
    bool read = r->encoding != PLY_TEXT || check_plain_text(r->s.source);
    for (size_t i = 0; i < header->element_count && read; i++) {
        const ply_element *element = &header->elements[i];
        for (int64_t row = 0; row < element->rows && element->property_count > 0 && read; row++) {
            read = read_row(r, element);
        }
    }
    return read && check_end_of_data(r);
}

bool read_ply(polygon_mesh *mesh) {
    scanner s = start_scanning(mesh->source);
    ply_header header;
    bool read =
        read_ply_header(&s, &header) && read_data(&(ply_reader){s, header.encoding, mesh, NO_LINE}, &header);
    mesh->keeps_vertices = header.keeps_vertices;
    free_ply_header(&header);
    return read;
}
