// The oriented box, as the cube from -1 to 1 in the frame of its edges. The inverse of those would magnify
// rounding where they are far from square. So a line is turned into an orthogonal frame and stretched there,
// as in stretched.h, and only then sheared, by factors of at most 1.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the frame, 2 for the new origin,
// up to 3 for the shear and 4 for t.
//
// Worst error seen: 4.89, for the shape with the numbers 0x1.5c8dfcp+0, -0x1.e6cfecp-3, 0x1.15560cp+0,
// 0x0p+0, 0x1.5461a4p-3, -0x1.64a394p-1, -0x1.7d7e5cp-1, 0x1.20511ap-5, 0x1.8dac7ap-5, 0x0p+0, 0x1.669498p-1,
// 0x0p+0 and the ray 0x1.a5ac5ap+9, -0x1.baf476p+2, 0x1.86428p+7, -0x1.f2da6ap-1, 0x1.0d0b76p-7,
// -0x1.ccd048p-3, 0x0p+0, inf.
#include "exact/stretched.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_oriented_box(rg_vec3 centre, rg_vec3 u, rg_vec3 v, rg_vec3 w) {
    return rg_make_shape(RG_ORIENTED_BOX, &(rg_definition){.oriented_box = {centre, u, v, w}});
}

// The longest, and then the one that reaches farthest from that.
static void choose_pivots(const wide3 given[3], uint8_t order[3]) {
    int first = 0;
    for (int i = 1; i < 3; i++) {
        first = rg_norm(given[i]) > rg_norm(given[first]) ? i : first;
    }
    bool swaps = rg_norm(wide_cross(given[first], given[(first + 2) % 3])) >
                 rg_norm(wide_cross(given[first], given[(first + 1) % 3]));
    order[0] = (uint8_t)first;
    order[1] = (uint8_t)((first + 1 + swaps) % 3);
    order[2] = (uint8_t)((first + 2 - swaps) % 3);
}

static void set_faces(rg_prepared_oriented_box *made, const wide3 edges[3]) {
    double heights[3];
    made->is_square = true;
    for (int i = 0; i < 3; i++) {
        wide3 next = edges[(i + 1) % 3];
        wide3 normal = wide_cross(next, edges[(i + 2) % 3]);
        normal = stretched_by(normal, copysign(1 / rg_norm(normal), wide_dot(normal, edges[i])));
        made->normals[i] = narrowed(normal);
        heights[i] = wide_dot(normal, edges[i]);
        // Square edges that have been rounded are off by up to 2u.
        made->is_square &= fabs(wide_dot(edges[i], next)) <= 0x1p-23 * rg_norm(edges[i]) * rg_norm(next);
    }
    made->heights = narrowed((wide3){heights[0], heights[1], heights[2]});
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared_oriented_box *made = &shape->prepared.oriented_box;
    const rg_vec3 vectors[] = {shape->as.oriented_box.u, shape->as.oriented_box.v, shape->as.oriented_box.w};
    const wide3 given[] = {widened(vectors[0]), widened(vectors[1]), widened(vectors[2])};
    choose_pivots(given, made->order);
    const wide3 edges[] = {given[made->order[0]], given[made->order[1]], given[made->order[2]]};
    if (rg_check_points(vectors, 3) || rg_check_size(rg_norm(edges[0]))) {
        return "the longest of u, v and w must be from 2^-50 to 2^60 long";
    }
    wide3 across = wide_cross(edges[0], edges[1]);
    const wide3 axes[] = {edges[0], wide_cross(across, edges[0]), across};
    wide3 frame[3];
    for (int i = 0; i < 3; i++) {
        frame[i] = stretched_by(axes[i], 1 / wide_dot(axes[i], edges[i]));
        made->frame[i] = narrowed(frame[i]);
    }
    if (!(rg_norm(frame[2]) * rg_norm(edges[0]) <= 0x1p32 && rg_norm(frame[2]) <= 0x1p64)) {
        return "u, v and w must not lie in one plane, nor within 2^-32 of the longest or 2^-64 of one";
    }
    made->shear = narrowed(
        (wide3){wide_dot(frame[0], edges[1]), wide_dot(frame[0], edges[2]), wide_dot(frame[1], edges[2])});
    set_faces(made, edges);
    wide3 reach = {0};
    for (int i = 0; i < 3; i++) {
        reach = moved(reach, (wide3){fabs(given[i].x), fabs(given[i].y), fabs(given[i].z)}, 1);
    }
    rg_set_unit(&shape->prepared, rg_norm(edges[0]), shape->as.oriented_box.centre);
    rg_set_box(&shape->prepared, (wide3){0}, reach);
    return rg_check_points(&shape->prepared.anchor, 1);
}
#endif

INLINE vec3 into_box_frame(const rg_shape *shape, vec3 v) {
    return (vec3){dot(v, splat3(shape->prepared.oriented_box.frame[0])),
                  dot(v, splat3(shape->prepared.oriented_box.frame[1])),
                  dot(v, splat3(shape->prepared.oriented_box.frame[2]))};
}

INLINE vec3 into_cube(const rg_shape *shape, vec3 in_frame) {
    vec3 shear = splat3(shape->prepared.oriented_box.shear);
    real y = vfma(-shear.z, in_frame.z, in_frame.y);
    return (vec3){vfma(-shear.y, in_frame.z, vfma(-shear.x, y, in_frame.x)), y, in_frame.z};
}

INLINE vec3 box_face_normal(const rg_shape *shape, int face, real rate) {
    return times(splat3(shape->prepared.oriented_box.normals[face]), with_sign_of(splat(1), rate));
}

// Of the face that gave this end, for a line that leaves along `direction`.
INLINE vec3 box_exit_normal(const rg_shape *shape, mask on_x, mask on_y, vec3 direction) {
    return vselect3(
        on_x, box_face_normal(shape, 0, direction.x),
        vselect3(on_y, box_face_normal(shape, 1, direction.y), box_face_normal(shape, 2, direction.z)));
}

INLINE solid_chord solve(const rg_shape *shape, vec3 origin, vec3 direction) {
    stretched_line line = near_centre(into_box_frame(shape, origin), into_box_frame(shape, direction));
    vec3 o = into_cube(shape, line.origin);
    vec3 d = into_cube(shape, line.direction);
    span x = slab(splat(-1), splat(1), o.x, d.x);
    span y = slab(splat(-1), splat(1), o.y, d.y);
    span z = slab(splat(-1), splat(1), o.z, d.z);
    span inside = within(x, within(y, within(z, (span){splat(-INFINITY), splat(INFINITY)})));
    return (solid_chord){in_given_t(&line, inside),
                         .entry_normal = box_exit_normal(shape, at_most(inside.enter, x.enter),
                                                         at_most(inside.enter, y.enter), negated(d)),
                         .exit_normal = box_exit_normal(shape, at_most(x.leave, inside.leave),
                                                        at_most(y.leave, inside.leave), d)};
}

INLINE vec3 scaled_box_edge(const rg_shape *shape, int which) {
    int at = 3 + 3 * shape->prepared.oriented_box.order[which % 3];
    return times(
        splat3((rg_vec3){shape->as.numbers[at], shape->as.numbers[at + 1], shape->as.numbers[at + 2]}),
        splat(shape->prepared.per_unit));
}

// From the segment between -half and half.
INLINE real segment_distance2(vec3 point, vec3 half) {
    vec3 apart = along(point, half, -clamp(dot(point, half) * (1.0F / dot(half, half)), splat(-1), splat(1)));
    return dot(apart, apart);
}

// Each candidate is a segment of the surface, so none can be too near: the four edges along one vector, and
// in the next face on the point's side, the segment that passes under the point.
INLINE real distance2_along_edge(const rg_shape *shape, vec3 p, int which, real side_of_face) {
    vec3 edge = scaled_box_edge(shape, which);
    vec3 to_face = scaled_box_edge(shape, which + 1);
    vec3 other = scaled_box_edge(shape, which + 2);
    vec3 n = splat3(shape->prepared.oriented_box.normals[(which + 1) % 3]);
    vec3 across = {n.y * edge.z - n.z * edge.y, n.z * edge.x - n.x * edge.z, n.x * edge.y - n.y * edge.x};
    vec3 from_face = along(p, to_face, -with_sign_of(splat(1), side_of_face));
    real share = clamp(dot(from_face, across) * (1.0F / dot(other, across)), splat(-1), splat(1));
    real least = segment_distance2(along(from_face, other, -share), edge);
    for (int corner = 0; corner < 4; corner++) {
        vec3 from_edge =
            along(along(p, to_face, splat(corner & 1 ? 1 : -1)), other, splat(corner & 2 ? 1 : -1));
        least = vmin(segment_distance2(from_edge, edge), least);
    }
    return least;
}

INLINE real value(const rg_shape *shape, vec3 point) {
    real shrink = shrink_if_far(times(point, splat(shape->prepared.per_unit)));
    point = times(point, shrink);
    vec3 in_cube = into_cube(shape, into_box_frame(shape, point));
    vec3 gaps =
        each_times((vec3){vabs(in_cube.x) - 1.0F, vabs(in_cube.y) - 1.0F, vabs(in_cube.z) - 1.0F},
                   times(splat3(shape->prepared.oriented_box.heights), splat(shape->prepared.per_unit)));
    if (shape->prepared.oriented_box.is_square) {
        return box_value(gaps) / shrink * shape->prepared.unit;
    }
    vec3 p = times(point, splat(shape->prepared.per_unit));
    real outside2 = vmin(
        distance2_along_edge(shape, p, 0, in_cube.y),
        vmin(distance2_along_edge(shape, p, 1, in_cube.z), distance2_along_edge(shape, p, 2, in_cube.x)));
    real widest = vmax(gaps.x, vmax(gaps.y, gaps.z));
    return vselect(below(splat(0), widest), vsqrt(outside2), widest) / shrink * shape->prepared.unit;
}

#define SHAPE oriented_box
#define HAS_VALUE 1
#define HAS_SOLVE 1
#include "queries/shape_template.h"
