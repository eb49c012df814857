#include "packets.h"

#include "surface_points.h"

// Rays being drawn: from the origin through the target, or along the direction if that must stay exact.
typedef struct ray_packet {
    w3 origin, target, direction;
    wide tmin, tmax, gap;
    bool keeps_direction;
} ray_packet;

// The functions below fill in a packet that begins as the whole ray, with no gap.
SPACE_OP void aim(ray_packet *s, w3 origin, w3 target) {
    s->origin = origin;
    s->target = target;
    s->keeps_direction = false;
}

SPACE_OP void pass_through(ray_packet *s, w3 target, w3 direction, wide distance) {
    aim(s, w3_along(target, direction, -distance), target);
    s->direction = direction;
}

SPACE_OP void start_at(ray_packet *s, w3 origin, w3 direction) {
    s->origin = origin;
    s->direction = direction;
    s->keeps_direction = true;
}

// Far enough to be outside the shape, and no more than a few sizes.
static wide standoff(ray_request *v) {
    double size = v->info->size;
    double most = v->reach < 3 * size ? v->reach : 3 * size;
    return uniforms(&v->rng, 0.9 * size, most > 0.9 * size ? most : 0.9 * size);
}

// With a stretch of 2, the box is twice as large.
static w3 in_own_box(ray_request *v, double stretch) {
    return point_in_world(v->info,
                          w3_each_times(cube_points(&v->rng), w3_from(v3_scaled(v->info->half, stretch))));
}

// From a tenth of the size down to under one ulp of it.
static wide small_gap(ray_request *v) {
    return magnitudes(&v->rng, 0x1p-26, 0.1);
}

static wide signed_gap(ray_request *v) {
    wide gap = small_gap(v);
    return gap * signs(&v->rng);
}

static w3 tangent_to(ray_request *v, const surface_point *at) {
    return w3_unit(w3_cross(sphere_points(&v->rng), at->normal));
}

static surface_point any_surface_point(ray_request *v) {
    return random_surface_point(v->info, &v->rng, one_in(&v->rng, 2));
}

static void aimed(ray_request *v, ray_packet *s) {
    w3 around = sphere_points(&v->rng);
    w3 origin = w3_along(w3_from(v->info->centre), around, standoff(v));
    aim(s, origin, in_own_box(v, 1));
}

// Passes a surface point at a small gap, on either side: parallel to the surface there, or at as small an
// angle to it.
static void grazing(ray_request *v, ray_packet *s) {
    surface_point at = any_surface_point(v);
    double side = either_sign(&v->rng);
    s->gap = small_gap(v);
    w3 direction = tangent_to(v, &at);
    double lift = side;
    if (one_in(&v->rng, 3)) {
        direction = w3_unit(w3_along(direction, at.normal, side * s->gap));
        lift = side < 0 ? 0 : 4;
    }
    pass_through(s, w3_along(at.point, at.normal, lift * v->info->size * s->gap), direction, standoff(v));
}

static void inside(ray_request *v, ray_packet *s) {
    surface_point at = with_inner(v->info, any_surface_point(v));
    w3 origin = one_in(&v->rng, 16) ? at.inner : w3_between(at.inner, at.point, uniforms(&v->rng, 0, 1));
    start_at(s, origin, sphere_points(&v->rng));
}

// From the surface as nearly as binary32 can put it, or a hair off it.
static void surface(ray_request *v, ray_packet *s) {
    surface_point at = any_surface_point(v);
    wide lift = one_in(&v->rng, 2) ? spread(0) : signed_gap(v) * (v->info->size / 64);
    bool skims = one_in(&v->rng, 3);
    w3 direction = skims ? tangent_to(v, &at) : sphere_points(&v->rng);
    start_at(s, w3_along(at.point, at.normal, lift),
             skims ? w3_unit(w3_along(direction, at.normal, signed_gap(v))) : direction);
}

// Heads away from a surface point, from near or far: the line meets the shape, and the ray does not.
static void behind(ray_request *v, ray_packet *s) {
    surface_point at = any_surface_point(v);
    w3 direction = w3_unit(w3_along(at.normal, sphere_points(&v->rng), spread(0.99)));
    start_at(s, w3_along(at.point, direction, v->info->size * magnitudes(&v->rng, 1e-4, 3)), direction);
}

// Within a sheet's rim by a little more than the bound excuses, and from so near that L is least.
static void just_within_rim(ray_request *v, ray_packet *s, const surface_point *rim) {
    double size = v->info->size;
    w3 target = w3_along(rim->point, rim->normal, uniforms(&v->rng, -28, -14) * (0x1p-24 * size));
    w3 direction = tangent_to(v, rim);
    pass_through(s, target, direction, size * magnitudes(&v->rng, 0x1p-10, 0.25));
}

static void edges(ray_request *v, ray_packet *s) {
    surface_point at = random_surface_point(v->info, &v->rng, true);
    // A triangle's rim is held tighter than that by the test for leaks.
    rg_kind kind = v->info->shape.kind;
    if (rg_is_simple_sheet(kind) && kind != RG_TRIANGLE && one_in(&v->rng, 5)) {
        just_within_rim(v, s, &at);
        return;
    }
    wide gap = one_in(&v->rng, 4) ? spread(0) : small_gap(v);
    w3 target = w3_along(at.point, sphere_points(&v->rng), gap * v->info->size);
    if (one_in(&v->rng, 4)) {
        aim(s, w3_between(with_inner(v->info, at).inner, w3_from(v->info->centre), uniforms(&v->rng, 0, 1)),
            target);
    } else {
        w3 direction = one_in(&v->rng, 2) ? sphere_points(&v->rng) : tangent_to(v, &at);
        pass_through(s, target, direction, standoff(v));
    }
}

// Along a cone's side, where its quadratic term vanishes, or on the axis of a cone or a torus, where the
// distance from that does.
static void along_side_or_axis(ray_request *v, ray_packet *s) {
    rng *d = &v->rng;
    const shape_info *info = v->info;
    w3 direction = {.z = signs(d)};
    w3 target = point_in_world(info, (w3){.z = uniforms(d, -info->half.z, info->half.z)});
    if (entry_of(info->shape.kind)->has_slant && one_in(d, 2)) {
        rg_slant slant = info->shape.prepared.axial.slant;
        w3 around = one_in(d, 2) ? circle_points(d) : (w3){.x = signs(d)};
        direction = w3_unit(w3_along(w3_scaled(around, spread(slant.sine)), direction, spread(slant.cosine)));
        target = any_surface_point(v).point;
    }
    direction = direction_in_world(info, direction);
    start_at(s, one_in(d, 4) ? target : w3_along(target, direction, -standoff(v)), direction);
}

// Where the quadratic term vanishes, exactly or very nearly, toward the surface or past it.
static void along_asymptote(ray_request *v, ray_packet *s) {
    rng *d = &v->rng;
    v3 asymptote = entry_of(v->info->shape.kind)->draw_asymptote(v->info, d);
    w3 direction = direction_in_world(v->info, w3_scaled(w3_from(asymptote), signs(d)));
    if (one_in(d, 2)) {
        w3 tilt = sphere_points(d);
        direction = w3_unit(w3_along(direction, tilt, small_gap(v)));
    }
    w3 target = one_in(d, 2) ? any_surface_point(v).point : in_own_box(v, 1);
    start_at(s, w3_along(target, direction, -standoff(v)), direction);
}

// Along an axis or a face of the shape or the world, exactly or very nearly.
static void parallel(ray_request *v, ray_packet *s) {
    rng *d = &v->rng;
    if (entry_of(v->info->shape.kind)->draw_asymptote && one_in(d, 2)) {
        along_asymptote(v, s);
        return;
    }
    if (entry_of(v->info->shape.kind)->has_singular_axis && one_in(d, 4)) {
        along_side_or_axis(v, s);
        return;
    }
    int axis = one_of(d, 3);
    w3 flat = one_in(d, 2) ? circle_points(d) : (w3){.x = signs(d)};
    w3 direction = w3_along(w3_scaled(w3_axis(axis), flat.x), w3_axis((axis + 1) % 3), flat.y);
    direction = one_in(d, 4) ? direction : direction_in_world(v->info, direction);
    if (one_in(d, 4)) {
        w3 tilt = sphere_points(d);
        direction = w3_unit(w3_along(direction, tilt, small_gap(v)));
    }
    int place = one_of(d, 4);
    w3 target;
    if (place == 0) {
        target = any_surface_point(v).point;
    } else if (place == 1) {
        target = with_inner(v->info, any_surface_point(v)).inner;
    } else {
        target = in_own_box(v, place - 1);
    }
    w3 origin = one_in(d, 4) ? target : w3_along(target, direction, -standoff(v));
    // Each zero rounds to a zero of either sign, or becomes so small that its inverse or square is out of
    // range.
    wide nudge = one_in(d, 8) ? magnitudes(d, 0x1p-149, 0x1p-40) : spread(1e-60);
    start_at(s, origin, w3_along(direction, cube_points(d), nudge));
}

// The interval ends or begins just before or just after a crossing, or does both.
static void short_interval(ray_request *v, ray_packet *s) {
    surface_point at = random_surface_point(v->info, &v->rng, false);
    w3 direction = sphere_points(&v->rng);
    wide distance = standoff(v);
    pass_through(s, at.point, direction, distance);
    wide end = distance * (1 + 4 * signed_gap(v));
    int ends = one_of(&v->rng, 3);
    s->tmin = ends == 0 ? s->tmin : end;
    if (ends != 1) {
        s->tmax = ends == 0 ? end : end + 8 * distance * small_gap(v);
    }
}

static void far(ray_request *v, ray_packet *s) {
    double near = 3 * v->info->size;
    wide distance = magnitudes(&v->rng, near < v->reach / 2 ? near : v->reach / 2, v->reach);
    int place = one_of(&v->rng, 4);
    if (place == 0) {
        grazing(v, s);
        pass_through(s, s->target, s->direction, distance);
        return;
    }
    w3 target = in_own_box(v, place == 1 ? 2 : 1);
    pass_through(s, target, sphere_points(&v->rng), distance);
    // Every ray toward a plane hits it, so some stop short.
    s->tmax = one_in(&v->rng, 8) ? distance * uniforms(&v->rng, 0.5, 1.5) : s->tmax;
}

// The interval reaches behind the origin, or holds one point, or is reversed.
static void odd_interval(ray_request *v, ray_packet *s) {
    rng *d = &v->rng;
    surface_point at = random_surface_point(v->info, d, false);
    w3 direction = sphere_points(d);
    wide distance = standoff(v);
    wide near_surface = distance * (1 + 4 * signed_gap(v));
    int kind = one_of(d, 8);
    if (kind < 5) {
        // The surface point lies behind the origin, which may be inside.
        wide behind = kind == 0 ? distance * uniforms(d, 0, 0.5) : distance;
        start_at(s, w3_along(at.point, direction, behind), direction);
        s->tmin = kind == 1 ? -near_surface : -distance * uniforms(d, 0.5, 2);
        s->tmax = kind == 2 ? -near_surface : s->tmax;
        if (kind == 3) {
            s->tmax = one_in(d, 2) ? spread(0) : -distance * uniforms(d, 0, 0.5);
        }
        return;
    }
    pass_through(s, at.point, direction, distance);
    if (kind == 5) {
        s->tmin = s->tmax = one_in(d, 4) ? spread(0) : near_surface;
    } else {
        s->tmin = one_in(d, 4) ? spread(0) : distance * uniforms(d, 1, 2);
        s->tmax = distance * uniforms(d, one_in(d, 2) ? -2 : 0, 1) - (s->tmin[0] == 0 ? distance : spread(0));
    }
}

static void passing(ray_request *v, ray_packet *s) {
    const shape_info *shape = v->info;
    // A ray beside a box's face is outside its bounding box and takes no steps, so those pass an edge.
    surface_point at = random_surface_point(shape, &v->rng, entry_of(shape->shape.kind)->fills_its_box);
    w3 direction = tangent_to(v, &at);
    if (shape->shape.kind == RG_SPHERE) {
        // Along an axis and across a corner of the bounding box, the whole chord of the step law is marched.
        at.normal = w3_unit((w3){spread(0), spread(1), uniforms(&v->rng, 0.7, 1.4)});
        at.point = w3_along(w3_from(shape->centre), at.normal, spread(shape->half.x));
        direction = w3_axis(0);
    }
    pass_through(s, w3_along(at.point, at.normal, spread(v->passing_gap)), direction, spread(1));
    s->tmax = spread(2);
}

// Straight at a point of a mesh: from deep inside, from all around, or from near by on either side.
static void straight_at(ray_request *v, ray_packet *s, w3 local, w3 normal) {
    const shape_info *mesh = v->info;
    w3 centre = w3_from(mesh->centre);
    int from = one_of(&v->rng, 4);
    w3 around = sphere_points(&v->rng);
    wide distance =
        from == 1 ? standoff(v) : magnitudes(&v->rng, mesh->grain / 4, mesh->size / 2) * signs(&v->rng);
    triangles elsewhere = from == 0 ? random_triangles(mesh, &v->rng, 1) : (triangles){0};
    w3 origin = from == 0
                    ? deep_beneath(mesh,
                                   w3_between(elsewhere.a, w3_between(elsewhere.b, elsewhere.c, spread(0.5)),
                                              spread(0.6)),
                                   elsewhere.normal)
                    : w3_along(local, w3_unit(w3_along(normal, around, spread(0.99))), distance);
    aim(s, w3_add(centre, origin), w3_add(centre, local));
}

static void vertices(ray_request *v, ray_packet *s) {
    triangles t = random_triangles(v->info, &v->rng, 1);
    straight_at(v, s, t.a, t.normal);
}

static void seams(ray_request *v, ray_packet *s) {
    triangles t = random_triangles(v->info, &v->rng, 1);
    straight_at(v, s, w3_between(t.a, t.b, one_in(&v->rng, 4) ? spread(0.5) : uniforms(&v->rng, 0, 1)),
                t.normal);
}

static void slivers(ray_request *v, ray_packet *s) {
    triangles t = random_triangles(v->info, &v->rng, 12);
    w3 on_edge = w3_between(t.a, t.b, uniforms(&v->rng, 0, 1));
    straight_at(v, s, w3_between(on_edge, t.c, magnitudes(&v->rng, 0x1p-12, 1)), t.normal);
}

// Over an edge, or along it, in the plane of its face or tilted a little out of that.
static void silhouettes(ray_request *v, ray_packet *s) {
    triangles t = random_triangles(v->info, &v->rng, 1);
    w3 target = one_in(&v->rng, 4) ? t.a : w3_between(t.a, t.b, uniforms(&v->rng, 0, 1));
    w3 level =
        one_in(&v->rng, 4) ? w3_unit(w3_sub(t.b, t.a)) : tangent_to(v, &(surface_point){.normal = t.normal});
    wide tilt = one_in(&v->rng, 3) ? spread(0) : signed_gap(v) * 4;
    wide distance = one_in(&v->rng, 2) ? standoff(v) : magnitudes(&v->rng, v->info->grain, v->info->size);
    pass_through(s, w3_add(w3_from(v->info->centre), target), w3_unit(w3_along(level, t.normal, tilt)),
                 distance);
}

// At a face from outside the mesh: from any side, or along an axis, where one ray meets a whole row of boxes.
// Some stop at about the face.
static void at_a_face(ray_request *v, ray_packet *s) {
    rng *d = &v->rng;
    if (one_in(d, 8)) {
        aimed(v, s);
        return;
    }
    w3 target = random_surface_point(v->info, d, one_in(d, 4)).point;
    wide distance = standoff(v);
    if (one_in(d, 2)) {
        pass_through(s, target, sphere_points(d), distance);
    } else {
        w3 direction = w3_scaled(w3_axis(one_of(d, 3)), signs(d));
        start_at(s, w3_along(target, direction, -distance), direction);
    }
    s->tmax = one_in(d, 4) ? distance * (1 + 4 * signed_gap(v)) : s->tmax;
}

// From where the library's own hit lies in binary32: onward, mirrored, back, or any way.
static void relaunched(ray_request *v, ray_packet *s) {
    if (one_in(&v->rng, 2)) {
        aimed(v, s);
    } else {
        (one_in(&v->rng, 2) ? vertices : seams)(v, s);
    }
    int way = one_of(&v->rng, 4);
    w3 direction = sphere_points(&v->rng);
    for (int lane = 0; lane < WIDTH; lane++) {
        rg_ray ray = rg_make_ray(v3_rounded(w3_lane(s->origin, lane)),
                                 v3_rounded(v3_unit(w3_lane(w3_sub(s->target, s->origin), lane))));
        rg_hit hit = rg_first_hit(&v->info->shape, &ray);
        v3 d = v3_from(ray.direction);
        v3 n = v3_from(hit.normal);
        set_lane(&s->origin, lane, v3_along(v3_from(ray.origin), d, hit.status == RG_HIT ? hit.t : 0));
        if (way == 1) {
            set_lane(&direction, lane, v3_unit(v3_along(d, n, -2 * v3_dot(d, n))));
        } else if (way > 1) {
            set_lane(&direction, lane, v3_scaled(d, way == 2 ? 1 : -1));
        }
    }
    start_at(s, s->origin, direction);
}

// A family that has none takes its rays from any of those up to `far`, and on a mesh from those at vertices
// too.
static void (*const PACKET_MAKERS[FAMILY_COUNT])(ray_request *,
                                                 ray_packet *) = {aimed,
                                                                  grazing,
                                                                  inside,
                                                                  surface,
                                                                  behind,
                                                                  edges,
                                                                  parallel,
                                                                  short_interval,
                                                                  far,
                                                                  [FAMILY_VERTICES] = vertices,
                                                                  seams,
                                                                  slivers,
                                                                  silhouettes,
                                                                  relaunched,
                                                                  [FAMILY_INTERVALS] = odd_interval,
                                                                  [FAMILY_TREES] = at_a_face,
                                                                  [FAMILY_SCALED_SEAMS] = seams};

static family any_family(ray_request *v) {
    return v->info->shape.kind == RG_MESH && one_in(&v->rng, 3) ? FAMILY_VERTICES
                                                                : (family)one_of(&v->rng, FAMILY_FAR + 1);
}

typedef float narrow __attribute__((vector_size(4 * WIDTH)));

SPACE_OP narrow rounded(wide x) {
    return __builtin_convertvector(x, narrow);
}

void SHOOT(ray_request *v, rg_ray rays[WIDTH], double gaps[WIDTH]) {
    ray_packet s;
    s.tmin = s.gap = spread(0);
    s.tmax = spread(INFINITY);
    (v->passing_gap > 0 ? passing : PACKET_MAKERS[PACKET_MAKERS[v->family] ? v->family : any_family(v)])(v,
                                                                                                         &s);
    wide speed = spread(1);
    if (v->family == FAMILY_NONUNIT) {
        speed = one_in(&v->rng, 2) ? magnitudes(&v->rng, 0.125, 8) : magnitudes(&v->rng, 0x1p-40, 0x1p40);
    }
    // The origin is rounded first and the direction aimed from there, so that a far or offset ray keeps its
    // target.
    narrow o[] = {rounded(s.origin.x), rounded(s.origin.y), rounded(s.origin.z)};
    w3 origin = {__builtin_convertvector(o[0], wide), __builtin_convertvector(o[1], wide),
                 __builtin_convertvector(o[2], wide)};
    w3 direction = w3_scaled(s.keeps_direction ? s.direction : w3_unit(w3_sub(s.target, origin)), speed);
    narrow rest[] = {rounded(direction.x), rounded(direction.y), rounded(direction.z),
                     rounded(s.tmin / speed), rounded(s.tmax / speed)};
    for (int i = 0; i < WIDTH; i++) {
        rays[i] = (rg_ray){
            {o[0][i], o[1][i], o[2][i]}, {rest[0][i], rest[1][i], rest[2][i]}, rest[3][i], rest[4][i]};
        gaps[i] = v->family == FAMILY_GRAZING ? s.gap[i] : 0;
    }
}
