// The header of a PLY file, which lists the elements that follow it and their properties.
#ifndef FORMATS_MESHES_PLY_HEADER_H
#define FORMATS_MESHES_PLY_HEADER_H

#include "binary.h"
#include "scanner.h"

// After "comment", this word asks for the vertices as they stand: in order, and none joined or dropped.
#define PLY_KEEP_VERTICES "raygauge-keep-vertices"

typedef enum ply_encoding { PLY_UNSTATED, PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;
typedef enum ply_element_kind { PLY_VERTEX, PLY_FACE, PLY_STRIPS, PLY_OTHER_ELEMENT } ply_element_kind;
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_INDICES, PLY_UNUSED } ply_role;

typedef struct ply_property {
    ply_role role;
    bool is_list;
    number_type length_type, type;
} ply_property;

typedef struct ply_element {
    ply_element_kind kind;
    int64_t rows;
    uint32_t line;
    ply_property *properties;
    size_t property_count;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    bool keeps_vertices;
    ply_element *elements;
    size_t element_count;
} ply_header;

// Leaves the scanner at the first byte of the data. The caller frees the header, even on failure.
bool read_ply_header(scanner *s, ply_header *header);
void free_ply_header(ply_header *header);

#endif
