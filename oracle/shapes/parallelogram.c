// The parallelogram.
#define CORNERS 4
#include "polygon_template.h"

static void prepare(body *b, const rg_definition *given) {
    vec corner = exact3(given->parallelogram.corner);
    vec u = exact3(given->parallelogram.u);
    vec v = exact3(given->parallelogram.v);
    prepare_polygon(b, (vec[]){corner, plus(corner, u), plus(plus(corner, u), v), plus(corner, v)},
                    (vec[]){u, v, reversed(u), reversed(v)});
}

const geometry TYPED(parallelogram_geometry) = POLYGON_GEOMETRY(prepare);
