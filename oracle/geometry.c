#include "geometry.h"

#define GEOMETRY_ROW(kind, name) [kind] = &TYPED(name##_geometry),
static const geometry *const GEOMETRIES[RG_KIND_COUNT] = {RG_SHAPES(GEOMETRY_ROW)};

void make_body(body *b, const rg_shape *shape) {
    *b = (body){.geometry = GEOMETRIES[shape->kind]};
    b->geometry->prepare(b, &shape->as);
}

void set_axis(body *b, vec axis) {
    b->length = norm(axis);
    if (within(b->length, 0)) {
        return;
    }
    vec z = times(axis, divide(exact(1), b->length));
    // Any coordinate axis that is well away from z will do.
    vec across = cross(coordinate_axis(fabs(estimate(z.x)) < 0.6 ? 0 : 1), z);
    vec x = direction_of(across, norm(across));
    b->rotated = true;
    b->frame[0] = x;
    b->frame[1] = cross(z, x);
    b->frame[2] = z;
}

num nearest_to_axis(const body *b, const line *ray) {
    (void)b;
    vec d = ray->direction;
    return rough_quotient(neg(add(mul(ray->origin.x, d.x), mul(ray->origin.y, d.y))),
                          add(square(d.x), square(d.y)));
}

num nearest_to_point(const line *ray, vec point) {
    return divide(dot(minus(point, ray->origin), ray->direction), square(ray->speed));
}
