// The capped cylinder about the z axis, from z = 0 to its length.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->cylinder.a);
    b->radius = exact(given->cylinder.radius);
    set_axis(b, minus(exact3(given->cylinder.b), b->anchor));
}

static num value(const body *b, const vec *point) {
    num outward = sub(radial(*point), b->radius);
    num beyond = beyond_ends(point->z, b->length);
    return add(hypotenuse(positive_part(outward), positive_part(beyond)),
               least(most(outward, beyond), exact(0)));
}

static num far_side(const body *b, const vec *origin) {
    return hypotenuse(add(radial(*origin), b->radius), add(beyond_ends(origin->z, b->length), b->length));
}

static num support(const body *b, const vec *n) {
    return add(mul(radial(*n), b->radius), mul(positive_part(n->z), b->length));
}

static face face_at(const body *b, const vec *point, int index) {
    if (index == 0) {
        return tube_face(point, b->radius, beyond_ends(point->z, b->length));
    }
    num height = index == 1 ? point->z : sub(point->z, b->length);
    return (face){hypotenuse(height, positive_part(sub(radial(*point), b->radius))),
                  index == 1 ? reversed(coordinate_axis(2)) : coordinate_axis(2), FLAT};
}

static vec steepest(const body *b, const vec *point) {
    num from_axis = radial(*point);
    num outward = sub(from_axis, b->radius);
    num beyond = beyond_ends(point->z, b->length);
    int end = estimate(sub(point->z, halved(b->length))) < 0 ? -1 : 1;
    if (is_positive(outward) && is_positive(beyond)) {
        return with_z(times(*point, outward), signed_by(end, mul(beyond, from_axis)));
    }
    return estimate(outward) > estimate(beyond) ? with_z(*point, exact(0))
                                                : (vec){exact(0), exact(0), exact(end)};
}

// Seen along a line, the cylinder is an ellipse swept along its minor axis. By symmetry one quarter of the
// rim matters: the points (major cos, minor sin) for angles from 0 to 90 degrees, against the line at (x, y).
typedef struct outline {
    num major, minor, x, y, tolerance;
    num at_most; // The least distance to a tangent so far.
    int arcs_left;
} outline;

// A point of the rim, by the tangent of half its angle.
typedef struct rim_point {
    num parameter, cosine, sine;
} rim_point;

// The signed distance from the line to the straight line that passes through (cosine, sine) on the unit
// circle with the normal of `facing`, after both are squashed onto the ellipse.
static num depth_behind(const outline *o, rim_point through, rim_point facing) {
    num nx = mul(o->minor, facing.cosine);
    num ny = mul(o->major, facing.sine);
    num rise = add(mul(nx, sub(mul(o->major, through.cosine), o->x)),
                   mul(ny, sub(mul(o->minor, through.sine), o->y)));
    return divide(rise, hypotenuse(nx, ny));
}

static rim_point rim_at(num parameter) {
    num scale = add(exact(1), square(parameter));
    return (rim_point){parameter, divide(sub(exact(1), square(parameter)), scale),
                       divide(scaled(parameter, 2), scale)};
}

// Tangents bound the depth from above, and chords from below. Returns the lower bound for this arc.
static num arc_floor(outline *o, rim_point from, rim_point to) {
    num chord = depth_behind(
        o, from, (rim_point){.cosine = add(from.cosine, to.cosine), .sine = add(from.sine, to.sine)});
    double allowed = high(o->tolerance) + 0x1p-12 * fabs(estimate(o->at_most)) * 53 / working_bits();
    if (high(sub(o->at_most, chord)) <= allowed || is_negative(o->at_most) || o->arcs_left-- <= 0) {
        return chord;
    }
    rim_point half_way = rim_at(middle(hull(from.parameter, to.parameter)));
    o->at_most = least(o->at_most, depth_behind(o, half_way, half_way));
    num first = arc_floor(o, from, half_way);
    return least(first, arc_floor(o, half_way, to));
}

static num outline_depth(const body *b, const line *ray, num tolerance) {
    vec d = times(ray->direction, divide(exact(1), ray->speed));
    vec offset = with_z(ray->origin, sub(ray->origin.z, halved(b->length)));
    num sine = radial(d);
    if (within(sine, high(divide(tolerance, add(b->radius, b->length))))) {
        // End on, the outline is within the tolerance of a circle.
        num depth = sub(b->radius, norm(cross(offset, d)));
        return hull(sub(depth, tolerance), add(depth, tolerance));
    }
    vec across = times((vec){neg(d.y), d.x, exact(0)}, divide(exact(1), sine));
    outline o = {.major = b->radius,
                 .minor = mul(b->radius, absolute(d.z)),
                 .x = absolute(dot(offset, across)),
                 .y = sub(absolute(dot(offset, cross(d, across))), mul(halved(b->length), sine)),
                 .tolerance = tolerance,
                 .arcs_left = 8 * working_bits()};
    num to_side = sub(o.major, o.x);
    o.at_most = least(to_side, sub(o.minor, o.y));
    num floor = least(to_side, arc_floor(&o, rim_at(exact(0)), rim_at(exact(1))));
    return hull(least(floor, o.at_most), o.at_most);
}

const geometry TYPED(cylinder_geometry) = {.prepare = prepare,
                                           .value = value,
                                           .far_side = far_side,
                                           .support = support,
                                           .face_count = 3,
                                           .face = face_at,
                                           .steepest = steepest,
                                           .nearest = nearest_to_axis,
                                           .outline_depth = outline_depth};
