// The ellipsoid, as the ball of radius 1 in a frame that is divided by its radii: see stretched.h.
//
// Error budget, a first-order estimate in u L: 3 for the origin and the radii, 1 for the direction, 2 for the
// new origin, up to 3 for the half chord and 3 for t.
//
// Worst error seen: 3.14, for the shape with the numbers 0x1.520094p+4, -0x1.be2d1cp+2, 0x1.77c686p+0,
// 0x1.819ca6p-3, 0x1.b2c0f8p-3, 0x1.819ca6p-3 and the ray 0x1.51ac64p+4, -0x1.be0e6ep+2, 0x1.7bba82p+0,
// 0x1.84f744p-1, -0x1.75954cp-6, -0x1.4cbc6ap-1, 0x0p+0, inf.
#include "exact/stretched.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_ellipsoid(rg_vec3 centre, rg_vec3 radii) {
    return rg_make_shape(RG_ELLIPSOID, &(rg_definition){.ellipsoid = {centre, radii}});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    rg_vec3 r = shape->as.ellipsoid.radii;
    double least = fminf(r.x, fminf(r.y, r.z));
    double most = fmaxf(r.x, fmaxf(r.y, r.z));
    if (rg_check_radius(r.x) || rg_check_radius(r.y) || rg_check_radius(r.z)) {
        return "the radii must be positive, from 2^-50 to 2^60";
    }
    if (most > 0x1p32 * least) {
        return "the radii must be within a factor of 2^32 of each other";
    }
    rg_set_unit(prepared, most, shape->as.ellipsoid.centre);
    rg_set_box(prepared, (wide3){0}, widened(r));
    wide3 s = widened(in_unit(prepared, r));
    least *= prepared->per_unit;
    prepared->ellipsoid = (rg_prepared_ellipsoid){
        {1 / r.x, 1 / r.y, 1 / r.z},
        narrowed(s),
        narrowed(moved((wide3){s.x * s.x, s.y * s.y, s.z * s.z}, (wide3){1, 1, 1}, -least * least))};
    return rg_check_points(&prepared->anchor, 1);
}
#endif

INLINE solid_chord solve(const rg_shape *shape, vec3 origin, vec3 direction) {
    vec3 per_radii = splat3(shape->prepared.ellipsoid.per_radii);
    stretched_line line = near_centre(each_times(origin, per_radii), each_times(direction, per_radii));
    chord through = ball_chord(line.origin, line.direction, line.per_length2, splat(1));
    return (solid_chord){
        in_given_t(&line, chord_span(through)),
        .entry_normal = each_times(along(through.closest, line.direction, -through.half), per_radii),
        .exit_normal = each_times(along(through.closest, line.direction, through.half), per_radii)};
}

// The nearest point's normal is n = p / (gaps + m), for the m > 0 at which |radii n| = 1. Newton's method on
// the inverse of that length climbs to it from below, by half as much again each step at worst, and each such
// step takes over half off what is left. The distance to the tangent plane with that normal is then right to
// second order.
INLINE real value(const rg_shape *shape, vec3 point) {
    enum { MOST_STEPS = 32 };
    vec3 gaps = splat3(shape->prepared.ellipsoid.gaps);
    vec3 p = times(point, splat(shape->prepared.per_unit));
    real shrink = shrink_if_far(p);
    // A point in a plane of symmetry may have two nearest points, so it is moved out of that by under u.
    real least = splat(0x1p-30F);
    p = (vec3){vmax(vabs(p.x) * shrink, least), vmax(vabs(p.y) * shrink, least),
               vmax(vabs(p.z) * shrink, least)};
    vec3 weighted = each_times(p, splat3(shape->prepared.ellipsoid.scaled_radii));
    real m = vmax(weighted.x - gaps.x, vmax(weighted.y - gaps.y, weighted.z - gaps.z));
    for (int steps = 0;; steps++) {
        vec3 inverse = {1.0F / (gaps.x + m), 1.0F / (gaps.y + m), 1.0F / (gaps.z + m)};
        vec3 on_ball = each_times(weighted, inverse);
        real reach2 = dot(on_ball, on_ball);
        real reach = vsqrt(reach2);
        mask going = below(splat(1 + 0x1p-21F), reach2);
        if (steps == MOST_STEPS || !any(going)) {
            vec3 normal = each_times(p, inverse);
            return (dot(normal, p) - reach) / (vsqrt(dot(normal, normal)) * shrink) * shape->prepared.unit;
        }
        m = vselect(going, m + (reach - 1.0F) * reach2 / dot(each_times(on_ball, on_ball), inverse), m);
    }
}

#define SHAPE ellipsoid
#define HAS_VALUE 1
#define HAS_SOLVE 1
#include "queries/shape_template.h"
