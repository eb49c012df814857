#include "geometry.h"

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

num nearest_to_plane(const body *b, const line *ray) {
    (void)b;
    return rough_quotient(neg(ray->origin.z), ray->direction.z);
}

num nearest_to_point(const line *ray, vec point) {
    return divide(dot(minus(point, ray->origin), ray->direction), square(ray->speed));
}

int solve_quadratic(num a, num b, num c, root_on_line found[2]) {
    num discriminant = sub(square(b), mul(a, c));
    int side = estimate(b) < 0 ? -1 : 1;
    num sum = neg(add(b, signed_by(side, root(discriminant))));
    bool is_curved = is_positive(absolute(a));
    bool has_near_root = is_positive(absolute(sum));
    if (is_negative(discriminant) || !(is_curved || has_near_root)) {
        return 0;
    }
    root_on_line near = {has_near_root ? divide(c, sum) : divide(sum, a), side};
    if (!is_curved) {
        found[0] = near;
        return 1;
    }
    int near_place = (side > 0) == is_positive(a);
    found[near_place] = near;
    found[1 - near_place] = (root_on_line){divide(sum, a), -side};
    return 2;
}

tangent tangent_along(const body *b, const line *ray, const vec *point) {
    const geometry *shape = b->geometry;
    vec n = shape->steepest(b, point);
    n = shape->needs_whole_normal ? n : midpoints(n);
    num length = norm(n);
    if (!exceeds(length, 0x1p-500)) {
        n = shape->needs_whole_normal ? reversed(coordinate_axis(2)) : coordinate_axis(0);
        length = exact(1);
    }
    return (tangent){divide(sub(dot(n, ray->origin), shape->support(b, &n)), length),
                     divide(dot(n, ray->direction), length)};
}

vec level_direction(const vec *point) {
    vec level = {middle(point->x), middle(point->y), exact(0)};
    num from_axis = radial(level);
    return exceeds(from_axis, 0x1p-500) ? direction_of(level, from_axis) : coordinate_axis(0);
}

vec difference_gradient(const body *b, const vec *point, num reach) {
    num rise[3];
    for (int axis = 0; axis < 3; axis++) {
        vec step = times(into_frame(b, coordinate_axis(axis)), reach);
        vec ahead = plus(*point, step);
        vec behind = minus(*point, step);
        rise[axis] = halved(sub(b->geometry->value(b, &ahead), b->geometry->value(b, &behind)));
    }
    return (vec){rise[0], rise[1], rise[2]};
}
