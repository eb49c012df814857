// The true first crossing, in MPFR. It rests on the same values and tangents as the verdict.
#include "oracle/internal.h"
#include "rules/ray_check.h"

enum { BITS = 511, NEWTON_STEPS = 400, HALVINGS = 64 };

// In units of u L. A ray that comes this close touches.
static const double TOUCHING = 0x1p-136;

static bool touches(const ray_check *c, num value) {
    return within(divide(value, c->gauge.base), TOUCHING);
}

// Where the whole line first meets a convex body, coming from below (direction 1) or above (-1). Newton's
// method on a convex value never overshoots. Returns false if the line passes by.
static bool convex_end(const ray_check *c, int direction, num *t) {
    *t = signed_by(-direction, c->horizon);
    for (int i = 0; i < NEWTON_STEPS; i++) {
        sample here = sample_at(c, *t);
        if (touches(c, here.value)) {
            return true;
        }
        tangent plane = tangent_along(c->body, &c->ray, &here.point);
        if (!is_negative(signed_by(direction, plane.slope))) {
            return false;
        }
        num zero = divide(neg(plane.offset), plane.slope);
        *t = direction > 0 ? low_end(zero) : high_end(zero);
        if (is_positive(sub(absolute(*t), c->horizon))) {
            return false;
        }
    }
    return true;
}

// The interval is open: a crossing at one of its ends does not count.
static bool is_at(const ray_check *c, num t, num end) {
    return within(divide(mul(absolute(sub(t, end)), c->ray.speed), c->gauge.base), 0x1p-40) &&
           touches(c, absolute(sample_at(c, end).value));
}

static bool in_interval(const ray_check *c, num t) {
    return is_positive(sub(t, c->tmin)) && is_positive(sub(c->tmax, t)) && !is_at(c, t, c->tmin) &&
           !is_at(c, t, c->tmax);
}

static bool convex_crossing(const ray_check *c, num *t, bool *entering) {
    if (!convex_end(c, 1, t)) {
        return false;
    }
    *entering = in_interval(c, *t);
    return *entering || (convex_end(c, -1, t) && in_interval(c, *t));
}

// The first piece that cannot be shown clear, after all the halvings.
static bool first_unclear(const ray_check *c, int side, num from, num to, int halvings, num *t) {
    vec a = point_at(&c->ray, from);
    vec b = point_at(&c->ray, to);
    if (is_positive(c->body->geometry->segment_floor(c->body, &a, &b, side))) {
        return false;
    }
    num half_way = middle(hull(from, to));
    *t = half_way;
    return halvings == 0 || first_unclear(c, side, from, half_way, halvings - 1, t) ||
           first_unclear(c, side, half_way, to, halvings - 1, t);
}

static bool subdivided_crossing(const ray_check *c, num *t, bool *entering) {
    num nudge = scaled(c->horizon, 0x1p-48);
    num from = touches(c, absolute(c->start.value)) ? add(c->tmin, nudge) : c->tmin;
    num to = touches(c, absolute(sample_at(c, c->tmax).value)) ? sub(c->tmax, nudge) : c->tmax;
    *entering = estimate(sample_at(c, from).value) > 0;
    return is_positive(sub(to, from)) && first_unclear(c, *entering ? 1 : -1, from, to, HALVINGS, t);
}

static bool solved_crossing(const ray_check *c, num *t, bool *entering) {
    root_on_line found[2];
    int count = c->body->geometry->crossings(c->body, &c->ray, found);
    for (int i = 0; i < count; i++) {
        if (is_positive(sub(found[i].t, c->tmin)) && is_positive(sub(c->tmax, found[i].t))) {
            *t = found[i].t;
            *entering = found[i].facing < 0;
            return true;
        }
    }
    return false;
}

static bool first_crossing(const ray_check *c, num *t, bool *entering) {
    const geometry *shape = c->body->geometry;
    if (shape->crossings) {
        return solved_crossing(c, t, entering);
    }
    bool found = shape->segment_floor ? subdivided_crossing(c, t, entering) : convex_crossing(c, t, entering);
    *entering = shape->sheet ? is_negative(c->ray.direction.z) : *entering;
    return found && (!shape->sheet || *entering || is_positive(c->ray.direction.z));
}

// Of the faces at the point, the one that the ray meets most squarely. If none quite touches, the nearest.
static vec normal_at(const ray_check *c, num t, bool entering) {
    const geometry *shape = c->body->geometry;
    vec point = point_at(&c->ray, t);
    vec normal = coordinate_axis(2);
    double best = -INFINITY;
    double nearest = INFINITY;
    for (int i = 0; i < shape->face_count; i++) {
        face f = shape->face(c->body, &point, i);
        double square_on = estimate(dot(f.normal, c->ray.direction)) * (entering ? -1 : 1);
        double distance = touches(c, halved(f.distance)) ? 0 : high(f.distance);
        if (distance < nearest || (distance == nearest && square_on > best)) {
            nearest = distance;
            best = square_on;
            normal = f.normal;
        }
    }
    return normal;
}

static float world_component(const ray_check *c, vec normal, int axis) {
    return tidy_component(estimate(dot(normal, into_frame(c->body, coordinate_axis(axis)))));
}

rg_hit true_hit_in_view(const rg_shape *shape, const rg_ray *ray, const own_view *view) {
    if (shape->kind == RG_MESH) {
        return true_hit_on_mesh(shape->as.mesh, ray, view);
    }
    body b;
    make_body(&b, shape);
    ray_check c;
    rules exactly = {0};
    begin_check_in_view(&c, &exactly, shape, &b, ray, view);
    num t = c.tmin;
    bool entering = false;
    bool found = first_crossing(&c, &t, &entering);
    float rounded = rounded_into_interval(estimate(t), ray);
    if (!found || !(rounded > ray->tmin)) {
        return (rg_hit){.status = RG_MISS, .t = INFINITY};
    }
    vec normal = normal_at(&c, t, entering);
    rg_hit hit = {.status = RG_HIT,
                  .t = rounded,
                  .normal = {world_component(&c, normal, 0), world_component(&c, normal, 1),
                             world_component(&c, normal, 2)},
                  .entering = entering,
                  .exact = true};
    if (shape->kind == RG_TRIANGLE) {
        vec point = given_point_at(&c, t);
        locate_on_triangle((rg_vec3[]){shape->as.triangle.a, shape->as.triangle.b, shape->as.triangle.c},
                           &point, &hit);
    }
    return hit;
}

rg_hit find_true_hit(const rg_shape *shape, const rg_ray *ray) {
    if (shape->kind == RG_NO_SHAPE || ray_validity(ray) == MEANINGLESS) {
        return (rg_hit){.status = RG_INVALID, .t = NAN};
    }
    restart_numbers(BITS);
    return shape->kind == RG_COMPOSITION ? true_hit_in_pieces(shape, ray)
                                         : true_hit_in_view(shape, ray, nullptr);
}
