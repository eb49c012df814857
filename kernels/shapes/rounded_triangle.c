// The points near a triangle. It is convex, so its span is the hull of those of its pieces: a ball at each
// corner, a tube along each edge, and the prism between the flat faces.
//
// Error budget, a first-order estimate in u L: 1 for the origin, up to 4 for the change of frame, 1 for the
// new origin, 3 for an edge's frame, up to 4 for a chord and 2 for t.
//
// Worst error seen: 6.53, for the shape with the numbers -0x1.383448p-3, 0x1.518a8ep-4, 0x1.3fe2a6p-5,
// -0x1.d73de4p-5, -0x1.df274cp-6, 0x1.2a8d6cp-4, 0x1.75368ep-4, 0x1.00b1aep-4, -0x1.5c8b14p-3, 0x1.33f34p-9
// and the ray -0x1.1fefacp-4, 0x1.905762p-4, -0x1.a84e3cp-4, 0x1.ed0dc2p-2, 0x1.b7b7bep-4, -0x1.bd5cb2p-1,
// -0x1.87d9fep-1, inf.
#include "exact/axial.h"

#ifdef EXPORT_PREPARE
rg_shape rg_make_rounded_triangle(rg_vec3 a, rg_vec3 b, rg_vec3 c, float radius) {
    return rg_make_shape(RG_ROUNDED_TRIANGLE, &(rg_definition){.rounded_triangle = {a, b, c, radius}});
}

// One of no length points back along the first, so that no area lies within the three.
static void set_core_edge(rg_core *core, int which, double x, double y) {
    double length = hypot(x, y);
    core->cosines[which] = length > 0 ? (float)(x / length) : -1;
    core->sines[which] = length > 0 ? (float)(y / length) : 0;
    core->lengths[which] = (float)length;
}

INLINE const char *prepare(rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    const rg_vec3 corners[] = {shape->as.rounded_triangle.a, shape->as.rounded_triangle.b,
                               shape->as.rounded_triangle.c};
    float radius = shape->as.rounded_triangle.radius;
    const char *problem = rg_check_radius(radius);
    problem = problem ? problem : rg_check_points(corners, 3);
    if (problem) {
        return problem;
    }
    int base = rg_longest_edge(corners);
    wide3 edge = rg_difference(corners[(base + 1) % 3], corners[base]);
    wide3 to_third = rg_difference(corners[(base + 2) % 3], corners[base]);
    double length = rg_norm(edge);
    rg_set_unit(prepared, fmax(length, radius), corners[base]);
    rg_set_box_of_points(prepared, (wide3[]){{0}, edge, to_third}, 3, radius);
    wide3 x = length > 0 ? stretched_by(edge, 1 / length) : (wide3){1, 0, 0};
    wide3 z = length > 0 ? widened(rg_triangle_normal(corners)) : (wide3){0, 0, 1};
    wide3 y = wide_cross(z, x);
    float scaled_radius = radius * prepared->per_unit;
    double third_x = wide_dot(to_third, x) * prepared->per_unit;
    double third_y = fmax(wide_dot(to_third, y), 0) * prepared->per_unit;
    prepared->axial = (rg_axial){.frame = {narrowed(x), narrowed(y), narrowed(z)},
                                 scaled_radius * scaled_radius,
                                 (float)(length * prepared->per_unit),
                                 .core = {(float)third_x, (float)third_y, scaled_radius}};
    set_core_edge(&prepared->axial.core, 0, third_x - length * prepared->per_unit, third_y);
    set_core_edge(&prepared->axial.core, 1, -third_x, -third_y);
    return nullptr;
}
#endif

INLINE vec3 core_corner(const rg_shape *shape, int which) {
    return which == 2 ? splat3((rg_vec3){shape->prepared.axial.core.x, shape->prepared.axial.core.y, 0})
                      : splat3((rg_vec3){which == 1 ? shape->prepared.axial.scaled_length : 0, 0, 0});
}

INLINE real core_edge_length(const rg_shape *shape, int which) {
    return splat(which == 0 ? shape->prepared.axial.scaled_length
                            : shape->prepared.axial.core.lengths[which - 1]);
}

// Its x points into the triangle, and its z along the edge.
INLINE vec3 about_core_edge(const rg_shape *shape, int which, vec3 v) {
    if (which == 0) {
        return (vec3){v.y, v.z, v.x};
    }
    real cosine = splat(shape->prepared.axial.core.cosines[which - 1]);
    real sine = splat(shape->prepared.axial.core.sines[which - 1]);
    return (vec3){vfma(cosine, v.y, -sine * v.x), v.z, vfma(cosine, v.x, sine * v.y)};
}

// Only the two corners on the longest edge can be sharp, and the range of x keeps rounding from drawing them
// out.
INLINE mask is_over_core(const rg_shape *shape, vec3 p) {
    real inward = vmin(vmin(p.y, p.x), shape->prepared.axial.scaled_length - p.x);
    inward = vmin(about_core_edge(shape, 1, minus(p, core_corner(shape, 1))).x, inward);
    inward = vmin(about_core_edge(shape, 2, minus(p, core_corner(shape, 2))).x, inward);
    return at_most(splat(0), inward);
}

INLINE vec3 from_core_edge(const rg_shape *shape, int which, vec3 p) {
    vec3 offset = minus(p, core_corner(shape, which));
    vec3 direction = which == 0 ? splat3((rg_vec3){1, 0, 0})
                                : splat3((rg_vec3){shape->prepared.axial.core.cosines[which - 1],
                                                   shape->prepared.axial.core.sines[which - 1], 0});
    return along(offset, direction,
                 -clamp(about_core_edge(shape, which, offset).z, splat(0), core_edge_length(shape, which)));
}

// From the triangle's nearest point. Distances are level about it, and so cannot choose the edge: the longest
// edge and the bisector of the third corner do.
INLINE vec3 from_core(const rg_shape *shape, vec3 p) {
    vec3 offset = minus(p, core_corner(shape, 2));
    real past_bisector = about_core_edge(shape, 1, offset).z + about_core_edge(shape, 2, offset).z;
    vec3 from_rim =
        vselect3(at_most(p.y, splat(0)), from_core_edge(shape, 0, p),
                 vselect3(sign_set(past_bisector), from_core_edge(shape, 1, p), from_core_edge(shape, 2, p)));
    return vselect3(is_over_core(shape, p), (vec3){splat(0), splat(0), p.z}, from_rim);
}

INLINE span with_piece(span piece, span so_far) {
    return select_span(at_most(piece.enter, piece.leave), span_hull(piece, so_far), so_far);
}

INLINE span with_corner_and_edge(const rg_shape *shape, int which, vec3 origin, vec3 d, real per_length2,
                                 span so_far) {
    vec3 offset = minus(origin, core_corner(shape, which));
    so_far = span_hull(
        chord_span(ball_chord(offset, d, per_length2, splat(shape->prepared.axial.scaled_radius2))), so_far);
    axial_ray about = {about_core_edge(shape, which, offset), about_core_edge(shape, which, d)};
    return with_piece(
        within(slab(splat(0), core_edge_length(shape, which), about.origin.z, about.direction.z),
               chord_span(tube_chord(shape, about))),
        so_far);
}

// Where the line is over the core, as is_over_core has it.
INLINE span span_over_core(const rg_shape *shape, vec3 origin, vec3 d) {
    span over = slab(splat(0), core_edge_length(shape, 0), origin.x, d.x);
    for (int which = 0; which < 3; which++) {
        real inward = about_core_edge(shape, which, minus(origin, core_corner(shape, which))).x;
        over = within(slab(splat(0), core_edge_length(shape, 0), inward, about_core_edge(shape, which, d).x),
                      over);
    }
    return over;
}

// `rise` is the line's rate along z, where it is leaving. It tells the two flat faces apart where the
// rounding of the point, up to 4 u, cannot.
INLINE vec3 own_normal(const rg_shape *shape, vec3 point, real rise) {
    vec3 own = from_core(shape, point);
    if (shape->prepared.axial.core.radius < 0x1p-22F) {
        own.z = vselect(is_over_core(shape, point), with_sign_of(splat(1), rise), own.z);
    }
    return own;
}

INLINE solid_chord solve(const rg_shape *shape, vec3 origin, vec3 direction) {
    real shrink = rough_inverse_root(dot(direction, direction));
    vec3 d = times(into_frame(shape, direction), shrink);
    vec3 o = into_frame(shape, times(origin, splat(shape->prepared.per_unit)));
    real per_length2 = 1.0F / dot(d, d);
    real base = -dot(o, d) * per_length2;
    o = along(o, d, base);

    real radius = splat(shape->prepared.axial.core.radius);
    span inside = with_piece(within(slab(-radius, radius, o.z, d.z), span_over_core(shape, o, d)), nowhere());
    inside = with_corner_and_edge(shape, 0, o, d, per_length2, inside);
    inside = with_corner_and_edge(shape, 1, o, d, per_length2, inside);
    inside = with_corner_and_edge(shape, 2, o, d, per_length2, inside);
    vec3 at_entry = own_normal(shape, along(o, d, inside.enter), -d.z);
    vec3 at_exit = own_normal(shape, along(o, d, inside.leave), d.z);
    // Rounding may find one piece and lose the next, so that an end faces the wrong way. Such a chord is
    // dropped if it is under 2 u deep at its middle, and so under 4 u deep anywhere, as the distance is
    // convex.
    mask faces_wrongly = below(splat(0), dot(at_entry, d)) | below(dot(at_exit, d), splat(0));
    if (any(faces_wrongly & at_most(inside.enter, inside.leave))) {
        vec3 apart = from_core(shape, along(o, d, (inside.enter + inside.leave) * 0.5F));
        inside = select_span(faces_wrongly & below(radius - vsqrt(dot(apart, apart)), splat(0x1p-23F)),
                             nowhere(), inside);
    }
    return (solid_chord){
        stretched((span){base + inside.enter, base + inside.leave}, shrink * shape->prepared.unit),
        .entry_normal = out_of_frame(shape, at_entry), .exit_normal = out_of_frame(shape, at_exit)};
}

INLINE real value(const rg_shape *shape, vec3 point) {
    vec3 p = times(point, splat(shape->prepared.per_unit));
    real shrink = shrink_if_far(p);
    vec3 apart = from_core(shape, into_frame(shape, times(p, shrink)));
    return (vsqrt(dot(apart, apart)) - shape->prepared.axial.core.radius) / shrink * shape->prepared.unit;
}

#define SHAPE rounded_triangle
#define HAS_VALUE 1
#define HAS_SOLVE 1
#include "queries/shape_template.h"
