// The triangles of a composition's sheets, gathered into one mesh.
#ifndef RG_SHEETS_H
#define RG_SHEETS_H

#include "tape.h"

typedef struct sheet_list {
    rg_vec3 *vertices;
    uint32_t *corners, *faces;
    size_t vertex_count, triangle_count, vertex_room, corner_room, face_room;
} sheet_list;

// Whether the open meshes of a tree are few enough to be joined, and whether one sheet is. Others are
// instances.
bool rg_may_join_meshes(const rg_node *root);
bool rg_is_joined(const rg_node *sheet, const placement *at, bool joins_meshes);

// Adds a triangle or a mesh, and gives its box. With a primitive, all of its faces go by that; with null, by
// their own. Returns what is wrong, or null.
const char *rg_add_sheet(sheet_list *list, const rg_node *leaf, const placement *at,
                         const uint32_t *primitive, rg_box *box);

// Frees the list. The shape has the problem if one is given, and is RG_NO_SHAPE with none if the list is
// empty.
rg_shape rg_join_sheets(sheet_list *list, const char *problem);

#endif
