// Giving each kind of shape its geometry.
#include "composite/assembly.h"

#define GEOMETRY_ROW(kind, name) [kind] = &TYPED(name##_geometry),
static const geometry *const GEOMETRIES[RG_KIND_COUNT] = {RG_SHAPES(GEOMETRY_ROW)
                                                              GEOMETRY_ROW(RG_MESH, mesh)};

void make_body(body *b, const rg_shape *shape) {
    *b = (body){.geometry = GEOMETRIES[shape->kind]};
    if (shape->kind == RG_COMPOSITION) {
        *b = (body){isfinite(diagonal_of(&assembly_of(shape)->box)) ? &TYPED(composition_geometry)
                                                                    : &TYPED(endless_composition_geometry),
                    .shape = shape};
    }
    b->geometry->prepare(b, &shape->as);
}
