// The table of shapes. A simple shape's entry is in shapes/NAME.c, and its name and fields are in
// <raygauge/shape.h>.
#ifndef CATALOGUE_CATALOGUE_H
#define CATALOGUE_CATALOGUE_H

#include "shape_info.h"
#include "textbook/textbook.h"

// How a field changes when its scene is scaled and moved.
typedef enum field_role { STAYS, SCALES, SCALES_AND_MOVES, SCALES_INVERSELY, IS_POLYNOMIAL } field_role;

// Fields follow each other as in rg_definition and rg_node.
typedef struct shape_field {
    const char *name;
    int numbers;
    field_role role;
} shape_field;

enum { MATRIX_NUMBERS = 12 };

#define POINT_FIELD(name) {name, 3, SCALES_AND_MOVES}
#define DIRECTION_FIELD(name) {name, 3, STAYS}
#define LENGTH_FIELD(name) {name, 1, SCALES}
#define VECTOR_FIELD(name) {name, 3, SCALES}
#define CURVATURE_FIELD(name) {name, 1, SCALES_INVERSELY}
#define POLYNOMIAL_FIELD(name) {name, 10, IS_POLYNOMIAL}
#define NUMBER_FIELD(name) {name, 1, STAYS}
#define MATRIX_FIELD(name) {name, MATRIX_NUMBERS, STAYS}

// A frame and proportions, drawn for one new shape.
typedef struct draft {
    v3 centre, axes[3];
    double half;  // Half the size.
    double ratio; // Of a lesser dimension to the size: from near 1 down to very thin.
    double least; // The least ratio allowed.
    bool tidy, degenerate;
} draft;

// The direction whose sine with a ray a formula is likely to divide by.
typedef enum weak_direction { NO_WEAK_DIRECTION, ALONG_AXIS, ALONG_SURFACE } weak_direction;

typedef struct shape_entry {
    uint64_t
        stream; // Of its random numbers and its hashes. Stored results depend on it, so it never changes.
    rg_definition standard; // What benchmarks use: about 2 across, at the origin, and tilted if it can be.
    weak_direction weak;
    bool has_edges;
    bool has_no_size;    // It looks the same at every scale.
    bool has_loose_size; // Rounding its numbers may give it another size and place than it was drawn with.
    bool cannot_degenerate;
    bool degenerates_by_rounding; // More often than by its proportions.
    bool fills_its_box;           // So a ray beside one of its faces is never marched.
    bool has_singular_axis;       // Its surface may come to a point on its last axis.
    bool has_slant;

    void (*describe)(shape_info *); // Sets the centre, the axes and the half sides.
    void (*invent)(rg_definition *, const draft *, rng *);

    // In the shape's axes, from its centre. On an edge, rim, seam or corner if that is asked for and it has
    // one.
    void (*draw_points)(const shape_info *, rng *, bool on_edge, surface_point *);

    // For a surface of the second degree: a direction in its axes along which the quadratic term vanishes, or
    // is least.
    v3 (*draw_asymptote)(const shape_info *, rng *);
    textbook_marcher *march; // Null for a sheet.
} shape_entry;

#define DECLARE_ENTRY(kind, name) extern const shape_entry name##_entry;
RG_SHAPES(DECLARE_ENTRY)
#undef DECLARE_ENTRY

const shape_entry *entry_of(rg_kind kind);
const char *shape_name(rg_kind kind);

// It ends with a field that has no name.
const shape_field *shape_fields(rg_kind kind);
int shape_number_count(rg_kind kind);

#endif
