// The ellipsoid, from its centre. The body's corner holds its radii.
#include "oracle/geometry.h"

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->ellipsoid.centre);
    b->corner = exact3(given->ellipsoid.radii);
}

static vec each_times(vec a, vec b) {
    return (vec){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)};
}

static vec each_over(vec a, vec b) {
    return (vec){divide(a.x, b.x), divide(a.y, b.y), divide(a.z, b.z)};
}

static num largest(vec v) {
    return most(v.x, most(v.y, v.z));
}

static vec same_thrice(num x) {
    return (vec){x, x, x};
}

typedef struct foot {
    num distance; // Signed.
    vec normal;   // Of any length.
} foot;

static num clear_of_zero(num x, double least_size) {
    return signed_by(estimate(x) < 0 ? -1 : 1, most(absolute(middle(x)), exact(least_size)));
}

// With r the least radius and n = p / (radii^2 - r^2 + m), any m > 0 gives two bounds: the point of the
// surface whose normal is n, and Lagrange's dual (m - r^2) (n . p - 1) for the squared distance. They meet
// where |radii n| = 1, which Newton's method finds. The radii must be single numbers.
static foot find_foot(vec radii, const vec *point) {
    double precision = ldexp(1, -(int)fmin(working_bits(), 900));
    double nudge = precision * high(largest(radii));
    vec p = {clear_of_zero(point->x, nudge), clear_of_zero(point->y, nudge), clear_of_zero(point->z, nudge)};
    num thinnest = neg(largest(reversed(radii)));
    vec gaps = each_times(minus(radii, same_thrice(thinnest)), plus(radii, same_thrice(thinnest)));
    vec weighted = each_times(radii, sizes_of(p));
    num m = middle(largest(minus(weighted, gaps)));
    for (int steps = 0; steps < 2 * working_bits(); steps++) {
        vec inverse = each_over(same_thrice(exact(1)), plus(gaps, same_thrice(m)));
        vec on_ball = each_times(weighted, inverse);
        num reach2 = norm2(on_ball);
        if (low(sub(reach2, exact(1))) <= precision) {
            break;
        }
        m = middle(add(
            m, divide(mul(sub(root(reach2), exact(1)), reach2), dot(each_times(on_ball, on_ball), inverse))));
    }
    vec n = each_over(p, plus(gaps, same_thrice(m)));
    vec on_ball = each_times(radii, n);
    num upper = norm(minus(p, times(each_times(radii, on_ball), divide(exact(1), norm(on_ball)))));
    num size = hull(low_end(root(mul(sub(m, square(thinnest)), sub(dot(n, p), exact(1))))), high_end(upper));
    num level = sub(norm2(each_over(p, radii)), exact(1));
    size =
        is_positive(absolute(level)) ? signed_by(is_positive(level) ? 1 : -1, size) : hull(neg(size), size);
    num moved = high_end(norm(minus(*point, p)));
    return (foot){add(size, hull(neg(moved), moved)), n};
}

static num value(const body *b, const vec *point) {
    return find_foot(b->corner, point).distance;
}

static vec steepest(const body *b, const vec *point) {
    return find_foot(b->corner, point).normal;
}

static num support(const body *b, const vec *n) {
    return norm(each_times(b->corner, *n));
}

// The point of the surface that has this normal.
static vec point_facing(const body *b, vec n) {
    vec on_ball = each_times(b->corner, n);
    return each_times(b->corner, direction_of(on_ball, norm(on_ball)));
}

// From below: each round takes the point that is farthest along the last one's line of sight.
static num far_side(const body *b, const vec *origin) {
    enum { ROUNDS = 4 };
    vec away = {absolute(origin->x), absolute(origin->y), absolute(origin->z)};
    int longest = estimate(b->corner.x) >= estimate(b->corner.y) ? 0 : 1;
    longest = estimate(component(b->corner, longest)) >= estimate(b->corner.z) ? longest : 2;
    vec sight = plus(away, each_times(b->corner, coordinate_axis(longest)));
    for (int round = 0; round < ROUNDS; round++) {
        sight = plus(away, point_facing(b, midpoints(sight)));
    }
    return norm(sight);
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    foot found = find_foot(b->corner, point);
    return (face){absolute(found.distance), direction_of(found.normal, norm(found.normal)), ROUND,
                  divide(square(largest(reversed(b->corner))), largest(b->corner))};
}

static num nearest(const body *b, const line *ray) {
    vec d = each_over(ray->direction, b->corner);
    return divide(neg(dot(each_over(ray->origin, b->corner), d)), norm2(d));
}

// The outline is an ellipse. Its axes are found roughly, and what they leave of the cross term blurs the
// result.
static num outline_depth(const body *b, const line *ray, num tolerance) {
    (void)tolerance;
    body seen = {0};
    set_axis(&seen, ray->direction);
    vec first = each_times(b->corner, seen.frame[0]);
    vec second = each_times(b->corner, seen.frame[1]);
    num excess = middle(sub(norm2(first), norm2(second)));
    num mixed = middle(scaled(dot(first, second), 2));
    num lead = middle(add(hypotenuse(excess, mixed), absolute(excess)));
    vec major = seen.frame[0];
    if (is_positive(lead)) {
        major = out_of_frame(&seen, is_negative(excess) ? (vec){mixed, lead, exact(0)}
                                                        : (vec){lead, mixed, exact(0)});
        major = direction_of(major, norm(major));
    }
    vec minor = cross(seen.frame[2], major);
    num longer = support(b, &major);
    num area =
        mul(mul(mul(b->corner.x, b->corner.y), b->corner.z), norm(each_over(seen.frame[2], b->corner)));
    num shorter = divide(area, longer);
    vec radii = {middle(longer), middle(shorter), middle(longer)};
    num skew = divide(absolute(dot(each_times(b->corner, major), each_times(b->corner, minor))), longer);
    num blur =
        high_end(add(scaled(skew, 2), add(absolute(sub(longer, radii.x)), absolute(sub(shorter, radii.y)))));
    vec place = {dot(ray->origin, major), dot(ray->origin, minor), exact(0)};
    return sub(hull(neg(blur), blur), find_foot(radii, &place).distance);
}

// Its curvature may change a thousandfold within epsilon, so the point that has the claimed normal is found
// instead. The allowance of epsilon over the radius is that of a point twice as far away. The half that faces
// the ray is bounded by a plane through the centre.
static num claim_movement_at(const body *b, const line *ray, const claim *claimed, const vec *point,
                             num reach) {
    (void)reach;
    num movement = exact(0);
    if (claimed->has_normal) {
        num blur = hull(exact(-ERROR_LIMIT * unit_roundoff()), exact(ERROR_LIMIT * unit_roundoff()));
        movement = halved(norm(minus(point_facing(b, plus(claimed->normal, same_thrice(blur))), *point)));
    }
    if (claimed->facing != 0) {
        vec across = each_over(each_over(ray->direction, b->corner), b->corner);
        movement = most(movement, signed_by(-claimed->facing, divide(dot(across, *point), norm(across))));
    }
    return low_end(movement);
}

const geometry TYPED(ellipsoid_geometry) = {.bends_unevenly = true,
                                            .prepare = prepare,
                                            .value = value,
                                            .far_side = far_side,
                                            .support = support,
                                            .face_count = 1,
                                            .face = only_face,
                                            .steepest = steepest,
                                            .nearest = nearest,
                                            .outline_depth = outline_depth,
                                            .claim_movement_at = claim_movement_at};
