// A view's directions are row.scale * column + row.offset, rounded once, so tables of columns and rows give
// them all.
#ifndef RG_VIEW_TABLE_H
#define RG_VIEW_TABLE_H

#include <raygauge/view.h>

#define PI 3.14159265358979323846

typedef struct view_row {
    float scale;
    rg_vec3 offset;
} view_row;

rg_vec3 rg_view_column(const rg_view *view, uint32_t x);
view_row rg_view_row(const rg_view *view, uint32_t y);

#endif
