// The disc about the origin in the plane z = 0, facing +z.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->disc.centre);
    b->radius = exact(given->disc.radius);
    set_axis(b, exact3(given->disc.normal));
    b->length = exact(0);
}

static num beyond_rim(const body *b, const vec *point) {
    return sub(radial(*point), b->radius);
}

static num value(const body *b, const vec *point) {
    return hypotenuse(positive_part(beyond_rim(b, point)), point->z);
}

static num far_side(const body *b, const vec *origin) {
    return hypotenuse(add(radial(*origin), b->radius), origin->z);
}

static num support(const body *b, const vec *n) {
    return mul(radial(*n), b->radius);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    return (face){value(b, point), coordinate_axis(2), FLAT};
}

static vec steepest(const body *b, const vec *point) {
    num beyond = beyond_rim(b, point);
    return is_positive(beyond) ? with_z(times(*point, beyond), mul(point->z, radial(*point)))
                               : (vec){exact(0), exact(0), exact(estimate(point->z) < 0 ? -1 : 1)};
}

// It is that of a cylinder of no length.
static num outline_depth(const body *b, const line *ray, num tolerance) {
    return TYPED(cylinder_geometry).outline_depth(b, ray, tolerance);
}

// A turn moves the rim by the radius times the chord of its angle.
static num claim_movement(const body *b, const line *ray, const claim *claimed) {
    num chord = claimed->has_normal
                    ? norm(minus(direction_of(claimed->normal, norm(claimed->normal)), coordinate_axis(2)))
                    : exact(0);
    if (claimed->facing != 0) {
        chord = most(chord, signed_by(-claimed->facing, divide(ray->direction.z, ray->speed)));
    }
    return mul(chord, b->radius);
}

const geometry TYPED(disc_geometry) = {.sheet = true,
                                       .prepare = prepare,
                                       .value = value,
                                       .far_side = far_side,
                                       .support = support,
                                       .face_count = 1,
                                       .face = only_face,
                                       .steepest = steepest,
                                       .nearest = nearest_to_plane,
                                       .outline_depth = outline_depth,
                                       .claim_movement = claim_movement};
