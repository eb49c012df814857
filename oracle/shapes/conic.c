// An optical surface about the z axis, from its vertex. In a half-plane through the axis, and mirrored so
// that c >= 0, its point at the parameter s is r = s / (1 + e s^2), z = c s r / 2, with e = (1 + k) c^2 / 4.
// That is smooth even at the equator. The body's radius is the rim's.
#include "oracle/geometry.h"

static num quarter_bend(const body *b) {
    return scaled(mul(b->conic.stretch, square(b->conic.curvature)), 0.25);
}

static num parameter_at(const body *b, num radius) {
    return divide(scaled(radius, 2),
                  add(exact(1), root(sub(exact(1), scaled(mul(quarter_bend(b), square(radius)), 4)))));
}

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->conic.vertex);
    set_axis(b, exact3(given->conic.axis));
    b->conic.sign = given->conic.curvature < 0 ? -1 : 1;
    b->conic.curvature = exact(fabsf(given->conic.curvature));
    b->conic.stretch = add(exact(1), exact(given->conic.conic));
    b->radius = exact(given->conic.aperture);
    b->conic.end = parameter_at(b, b->radius);
    if (is_positive(quarter_bend(b))) {
        num at_equator = divide(exact(1), root(quarter_bend(b)));
        b->conic.end = least(b->conic.end, at_equator);
        b->radius = least(b->radius, halved(at_equator));
    }
    b->conic.sag = halved(mul(mul(b->conic.curvature, b->conic.end), b->radius));
}

// A point of the profile, as a point of the half-plane sees it.
typedef struct foot {
    num s, distance;
    num along, height; // The other point's place along the unit tangent, and along the normal.
    num cosine, sine;  // Of the tangent.
    num slant; // The length of half the gradient: the radii of curvature are this and its cube, over c.
    num speed; // Of the point as s changes.
} foot;

static foot foot_at(const body *b, num s, num radius, num z) {
    num bend = mul(quarter_bend(b), square(s));
    num per_width = divide(exact(1), add(exact(1), bend));
    num r = mul(s, per_width);
    num rise = mul(b->conic.curvature, s);
    num norm = hypotenuse(sub(exact(1), bend), rise);
    foot f = {s, .cosine = divide(sub(exact(1), bend), norm), .sine = divide(rise, norm),
              .slant = mul(norm, per_width)};
    num out = sub(radius, r);
    num up = sub(z, halved(mul(rise, r)));
    f.speed = mul(f.slant, per_width);
    f.distance = hypotenuse(out, up);
    f.along = add(mul(out, f.cosine), mul(up, f.sine));
    f.height = sub(mul(up, f.cosine), mul(out, f.sine));
    return f;
}

// The curvature only rises or only falls from the vertex to the rim, so the distance has at most one minimum
// between them. Newton's method looks for it, within a bracket, from the point at the same radius.
static foot nearest_foot(const body *b, const vec *point) {
    num radius = radial(*point);
    num z = signed_by(b->conic.sign, point->z);
    foot rim = foot_at(b, b->conic.end, radius, z);
    num from = exact(0);
    num to = low_end(b->conic.end);
    foot f = foot_at(b, least(middle(parameter_at(b, least(radius, b->radius))), to), radius, z);
    double share = ldexp(1, -(int)fmin(working_bits(), 900) / 4);
    for (int steps = 0; steps < 2 * working_bits() && low(absolute(f.along)) > share * low(f.distance);
         steps++) {
        *(is_positive(f.along) ? &from : &to) = f.s;
        num turning = sub(exact(1), divide(mul(f.height, b->conic.curvature), mul(f.slant, square(f.slant))));
        num next = exceeds(turning, 0x1p-4) ? middle(add(f.s, divide(f.along, mul(f.speed, turning)))) : to;
        bool is_past = within(sub(to, next), 0);
        if (is_past && !is_negative(rim.along) && within(sub(low_end(b->conic.end), to), 0) &&
            low(rim.distance) <= high(f.distance)) {
            return rim;
        }
        f = foot_at(b, is_past || within(sub(next, from), 0) ? middle(hull(from, to)) : next, radius, z);
    }
    f.distance = hull(absolute(f.height), f.distance);
    return high(rim.distance) < low(f.distance) ? rim : f;
}

static num value(const body *b, const vec *point) {
    return nearest_foot(b, point).distance;
}

// From below: the farthest of the vertex, the rim and the point half way.
static num far_side(const body *b, const vec *origin) {
    num opposite = neg(radial(*origin));
    num z = signed_by(b->conic.sign, origin->z);
    return most(most(norm(*origin), hypotenuse(sub(opposite, b->radius), sub(z, b->conic.sag))),
                foot_at(b, halved(b->conic.end), opposite, z).distance);
}

// That of the cylinder about it.
static num support(const body *b, const vec *n) {
    return add(mul(radial(*n), b->radius), mul(positive_part(signed_by(b->conic.sign, n->z)), b->conic.sag));
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    foot f = nearest_foot(b, point);
    face found = {f.distance,
                  with_z(times(level_direction(point), signed_by(-b->conic.sign, f.sine)), f.cosine), FLAT};
    if (is_positive(b->conic.curvature)) {
        found.bend = ROUND;
        found.radius = divide(least(f.slant, mul(f.slant, square(f.slant))), b->conic.curvature);
    }
    return found;
}

static num weighted_dot(const body *b, vec p, vec q) {
    return signed_by(b->conic.sign, mul(b->conic.curvature, dot(p, with_z(q, mul(q.z, b->conic.stretch)))));
}

// The polynomial is taken from the closest approach to the vertex, and is positive where the normal points.
static int crossings(const body *b, const line *ray, root_on_line found[2]) {
    num base = middle(nearest_to_point(ray, exact3((rg_vec3){0})));
    vec o = point_at(ray, base);
    vec d = ray->direction;
    root_on_line roots[2];
    int count = solve_quadratic(neg(weighted_dot(b, d, d)), sub(d.z, weighted_dot(b, o, d)),
                                sub(scaled(o.z, 2), weighted_dot(b, o, o)), roots);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        vec p = plus(o, times(d, roots[i].t));
        found[kept] = (root_on_line){add(base, roots[i].t), roots[i].facing};
        kept += !is_positive(sub(radial(p), b->radius)) &&
                !exceeds(weighted_dot(b, coordinate_axis(2), p), 1) &&
                low(absolute(p.z)) <= 2 * high(add(b->conic.sag, b->radius));
    }
    return kept;
}

// The rim is a torus with no tube.
static num rim_floor(const body *b, const vec *from, const vec *to) {
    body ring = {.length = b->radius, .radius = exact(0)};
    num height = signed_by(b->conic.sign, b->conic.sag);
    vec first = with_z(*from, sub(from->z, height));
    vec last = with_z(*to, sub(to->z, height));
    return TYPED(torus_geometry).segment_floor(&ring, &first, &last, 1);
}

const geometry TYPED(conic_geometry) = {.sheet = true,
                                        .bends_unevenly = true,
                                        .prepare = prepare,
                                        .value = value,
                                        .far_side = far_side,
                                        .support = support,
                                        .face_count = 1,
                                        .face = only_face,
                                        .crossings = crossings,
                                        .rim_floor = rim_floor};
