// Going on from a hit, so that entering and leaving alternate however thin the solid is.
#include "prepare/prepare.h"
#include "routines.h"

#include <math.h>

// The crossing at the same t that the ray going backward meets first: the other wall of a chord with no
// length.
static rg_hit other_wall(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous) {
    float t = previous->t;
    rg_vec3 d = ray->direction;
    rg_ray backward = {
        ray->origin, {-d.x, -d.y, -d.z}, previous->exact ? nextafterf(-t, -INFINITY) : -t, INFINITY};
    rg_hit found = rg_first_hit(shape, &backward);
    rg_hit wall = found.status == RG_HIT && found.t == -t ? found : *previous;
    wall.t = t;
    wall.entering = !previous->entering;
    return wall;
}

// Just past a crossing, the noise in a marched part's value can put the ray back before it.
static bool is_met_again(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous,
                         const rg_hit *next) {
    if (shape->kind != RG_COMPOSITION || next->status != RG_HIT || next->exact || previous->exact ||
        next->entering != previous->entering || next->primitive != previous->primitive) {
        return false;
    }
    float tolerance =
        rg_default_march_options().tolerance * shape->as.composition->part_scales[next->primitive];
    return (next->t - previous->t) * rg_norm(widened(ray->direction)) <= tolerance;
}

rg_hit rg_next_hit(const rg_shape *shape, const rg_ray *ray, const rg_hit *previous) {
    if (previous->status != RG_HIT) {
        return *previous;
    }
    if (shape->kind == RG_MESH) {
        return rg_next_mesh_hit(shape, ray, previous);
    }
    // Looking past tmax tells a ray that stops inside from one whose exit was lost.
    rg_ray onward = {ray->origin, ray->direction, previous->t, INFINITY};
    rg_hit next = rg_first_hit(shape, &onward);
    while (is_met_again(shape, ray, previous, &next)) {
        onward.tmin = next.t;
        next = rg_first_hit(shape, &onward);
    }
    // Only a bounded solid must be left: a ray may stay behind a plane or a sheet for ever.
    bool is_solid = shape->kind != RG_COMPOSITION || !shape->as.composition->has_sheets;
    bool must_leave = previous->entering && shape->prepared.diagonal > 0;
    if (is_solid && (next.status == RG_HIT ? next.entering == previous->entering
                                           : next.status == RG_MISS && must_leave)) {
        next = other_wall(shape, ray, previous);
    }
    return next.t >= ray->tmax ? (rg_hit){.status = RG_MISS, .t = INFINITY} : next;
}
