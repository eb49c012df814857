// Rule 3: the normal, and entering or leaving, belong to some surface point near the hit.
#include "ray_check.h"

// At an apex the radius is zero. Two unit normals differ by at most 2, so any that is under half the reach
// allows as much.
static const double LEAST_RADIUS = 0x1p-20;

num normal_length_figure(vec normal) {
    return scaled(absolute(sub(norm(normal), exact(1))), 1 / unit_roundoff());
}

// Each figure is what the claim needs over what it is allowed, times the limit.
static num face_figure(const ray_check *c, const face *f, const claim *claimed, num reach) {
    num turn = exact(0); // How far the face's normal turns within reach of the hit.
    num allowed = exact(ERROR_LIMIT * unit_roundoff());
    if (f->bend != FLAT) {
        num radius = most(f->radius, scaled(reach, LEAST_RADIUS));
        turn = divide(root(sub(square(reach), square(f->distance))), radius);
        allowed = add(allowed, divide(reach, radius));
    }
    num share = divide(f->distance, reach);
    if (claimed->has_normal) {
        vec off = minus(claimed->normal, f->normal);
        num left = f->bend == STRAIGHT_ALONG_Z ? hypotenuse(positive_part(sub(radial(off), turn)), off.z)
                                               : sub(norm(off), turn);
        share = most(share, divide(left, allowed));
    }
    if (claimed->facing != 0) {
        num against = signed_by(-claimed->facing, dot(f->normal, c->ray.direction));
        if (!within(against, 0)) {
            num sideways = f->bend == STRAIGHT_ALONG_Z ? radial(c->ray.direction) : c->ray.speed;
            share = most(share, divide(against, add(mul(turn, sideways),
                                                    scaled(c->ray.speed, ERROR_LIMIT * unit_roundoff()))));
        }
    }
    return scaled(share, ERROR_LIMIT);
}

static num claim_figure(const ray_check *c, const claim *claimed, const vec *point, num reach) {
    const geometry *shape = c->body->geometry;
    if (shape->claim_movement_at) {
        return scaled(divide(shape->claim_movement_at(c->body, &c->ray, claimed, point, reach), reach),
                      ERROR_LIMIT);
    }
    if (shape->claim_movement) {
        return scaled(divide(shape->claim_movement(c->body, &c->ray, claimed), reach), ERROR_LIMIT);
    }
    num figure = exact(UNBOUNDED_ERROR);
    for (int i = 0; i < shape->face_count && !within(figure, ERROR_LIMIT); i++) {
        face f = shape->face(c->body, point, i);
        if (low(f.distance) <= high(reach)) {
            figure = least(figure, face_figure(c, &f, claimed, reach));
        }
    }
    return figure;
}

void judge_claim(ray_check *c, const answer *given, const vec *point, num reach) {
    claim claimed = {.has_normal = given->has & HAS_NORMAL};
    if (given->has & HAS_ENTERING) {
        claimed.facing = given->hit.entering ? -1 : 1;
    }
    if (claimed.has_normal) {
        claimed.normal = into_frame(c->body, given_normal(c, given));
    }
    judge_local_claim(c, claimed, point, reach);
}

void judge_local_claim(ray_check *c, claim claimed, const vec *point, num reach) {
    if (claimed.has_normal) {
        record_if_broken(c, FAULT_NORMAL, at_best(c, normal_length_figure(claimed.normal)));
    } else if (claimed.facing == 0) {
        return;
    }
    num figure = at_best(c, claim_figure(c, &claimed, point, reach));
    if (!within(figure, ERROR_LIMIT)) {
        claimed.facing = 0;
        record_error(c,
                     within(at_best(c, claim_figure(c, &claimed, point, reach)), ERROR_LIMIT) ? FAULT_ENTERING
                                                                                              : FAULT_NORMAL,
                     figure);
    }
}

num barycentric_distance(const rg_vec3 corners[3], const vec *point, const rg_hit *hit) {
    vec a = exact3(corners[0]);
    vec named = plus(times(minus(exact3(corners[1]), a), exact(hit->u)),
                     times(minus(exact3(corners[2]), a), exact(hit->v)));
    return norm(minus(named, minus(*point, a)));
}

void locate_on_triangle(const rg_vec3 corners[3], const vec *point, rg_hit *hit) {
    vec a = exact3(corners[0]);
    vec to_b = minus(exact3(corners[1]), a);
    vec to_c = minus(exact3(corners[2]), a);
    vec normal = cross(to_b, to_c);
    vec offset = minus(*point, a);
    hit->u = (float)estimate(rough_quotient(dot(cross(offset, to_c), normal), norm2(normal)));
    hit->v = (float)estimate(rough_quotient(dot(cross(to_b, offset), normal), norm2(normal)));
}
