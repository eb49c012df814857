// The triangle.
#define CORNERS 3
#include "polygon_template.h"

static void prepare(body *b, const rg_definition *given) {
    const vec v[] = {exact3(given->triangle.a), exact3(given->triangle.b), exact3(given->triangle.c)};
    prepare_polygon(b, v, (vec[]){minus(v[1], v[0]), minus(v[2], v[1]), minus(v[0], v[2])});
}

const geometry TYPED(triangle_geometry) = POLYGON_GEOMETRY(prepare);
