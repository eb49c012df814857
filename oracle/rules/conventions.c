// Conventions that override the first crossing: for a ray that starts inside a solid, or meets a sheet's
// back.
#include "ray_check.h"

// How far the ray is from one to which the convention applies (sign 1), or from one to which it does not
// (-1).
static num distance_to_case(const ray_check *c, int sign) {
    const geometry *shape = c->body->geometry;
    if (shape->sheet) {
        return in_units(c, shape->claim_movement(c->body, &c->ray, &(claim){.facing = sign}), c->start.t);
    }
    // A kernel may ask whether the ray is inside at t_min or at its origin.
    num at_tmin = in_units(c, signed_by(sign, c->start.value), c->start.t);
    if (c->given->tmin == 0) {
        return positive_part(at_tmin);
    }
    return positive_part(
        least(at_tmin, in_units(c, signed_by(sign, sample_at(c, exact(0)).value), exact(0))));
}

static forcing judge_where_it_misses(ray_check *c, const answer *given, forcing forced) {
    num to_override = distance_to_case(c, 1);
    num to_plain = distance_to_case(c, -1);
    if (given->hit.status == RG_MISS) {
        c->error = least(c->error, to_override);
    } else {
        record_error(c, FAULT_CONVENTION, to_plain);
    }
    return (forcing){least(forced.hit, to_override), most(forced.miss, to_plain)};
}

static forcing judge_where_it_hits_at_once(ray_check *c, const answer *given, forcing forced) {
    const rg_ray *ray = c->given;
    // A kernel that returns t_max for a miss cannot tell that from a hit there.
    bool can_show = ray->tmin < ray->tmax && ray->tmax != 0;
    num to_override = distance_to_case(c, 1);
    num to_plain = can_show ? distance_to_case(c, -1) : exact(0);
    if (hits_at_once(c->rules, ray, given) || (given->hit.status == RG_MISS && !can_show)) {
        c->error = least(c->error, to_override);
    } else {
        record_error(c, given->hit.status == RG_MISS ? FAULT_MISSED : FAULT_CONVENTION, to_plain);
    }
    return (forcing){most(forced.hit, to_plain), least(forced.miss, to_override)};
}

forcing judge_under_convention(ray_check *c, const answer *given,
                               forcing (*judge_plainly)(ray_check *, const answer *)) {
    forcing forced = judge_plainly(c, given);
    // The rules of a mesh and of a curved sheet leave out the crossings that are culled.
    if (c->rules->marched || c->shape->kind == RG_MESH || c->body->geometry->rim_floor) {
        return forced;
    }
    if (c->body->geometry->sheet) {
        return c->rules->culls_back_faces ? judge_where_it_misses(c, given, forced) : forced;
    }
    switch (c->rules->inside) {
    case INSIDE_MISS:
        return judge_where_it_misses(c, given, forced);
    case INSIDE_ZERO:
        return judge_where_it_hits_at_once(c, given, forced);
    default:
        return forced;
    }
}
