// What the oracle knows of a shape. Each file in shapes/ fills one `geometry`, in a frame of its choosing.
#ifndef ORACLE_GEOMETRY_H
#define ORACLE_GEOMETRY_H

#include "numbers/vector.h"

#include <raygauge/shape.h>

typedef struct geometry geometry;

// A shape's definition as intervals. The kernels' prepared constants are never read.
typedef struct body {
    const geometry *geometry;
    const rg_shape *shape;         // Only for a composition.
    const struct mesh_index *mesh; // Only for a mesh.
    bool has_cracks;               // The mesh's tilted inner walls count as surface.
    vec anchor;                    // The frame's origin.
    bool rotated;
    union {
        vec frame[3];
        vec edges[3]; // An oriented box's, from its centre. It is not rotated.
    };
    num radius, length; // Of a round shape; a torus keeps its major radius as the length.
    num rounding;
    vec corner; // A box's upper corner, an ellipsoid's radii, or a polygon's last vertex.
    union {
        struct {
            vec normals[3], heights;
        } slabs; // An oriented box's.
        struct {
            vec squares, products, linear; // The coefficients, in their order.
            num offset, bend;              // The last is the Frobenius norm of the quadratic part.
        } quadric;
        struct {
            num curvature, stretch; // |c|, and 1 + k.
            num end, sag;           // The parameter and the height of the rim.
            int sign;               // Of c.
        } conic;
    };
} body;

// A ray in a body's frame.
typedef struct line {
    vec origin, direction;
    num speed; // The direction's length.
} line;

// One smooth piece of a surface, at its nearest point to some place.
typedef struct face {
    num distance;
    vec normal;
    enum { FLAT, ROUND, STRAIGHT_ALONG_Z } bend;
    num radius; // The least radius of curvature there, if it bends.
} face;

// The rest of a hit, as a kernel gave it.
typedef struct claim {
    bool has_normal;
    vec normal;
    int facing; // The sign of normal . direction: -1 entering, 1 leaving, 0 not given.
} claim;

// Where a line meets a surface.
typedef struct root_on_line {
    num t;
    int facing; // -1 entering, 1 leaving.
} root_on_line;

struct geometry {
    bool unbounded;
    bool sheet;          // It has no inside.
    bool bends_unevenly; // A curved face is not known by its normal and its radius at one point.
    void (*prepare)(body *, const rg_definition *);

    // The signed distance to the surface, negative inside.
    num (*value)(const body *, const vec *point);

    // The length L of the surface bound from this origin, less an unbounded shape's t |d|.
    num (*far_side)(const body *, const vec *origin);

    // The greatest n . p over the shape. An unbounded shape is asked only about its own `steepest`
    // directions.
    num (*support)(const body *, const vec *n);

    int face_count;
    face (*face)(const body *, const vec *point, int index);

    // A convex shape gives these two. They only guide a search that proves its own bounds, so they may be
    // rough.
    vec (*steepest)(const body *, const vec *point); // Where the value grows fastest, of any length.
    num (*nearest)(const body *, const line *);      // A t near the line's lowest value.
    bool nearest_is_exact;
    bool needs_whole_normal; // Its support is finite only for the true `steepest`, so that is not rounded to
                             // a point.

    // Any other shape gives this: a lower bound of side * value on the segment from a to b.
    num (*segment_floor)(const body *, const vec *a, const vec *b, int side);

    // How far inside the shape's outline the line passes, seen along the line; not positive if it misses.
    // Needed only where that can exceed the depth reached inside the solid.
    num (*outline_depth)(const body *, const line *, num tolerance);

    // A mesh has this instead: how far from its edges the line crosses a face, between t = 0 and 1.
    num (*crossing_depth)(const body *, const line *);

    // Replaces the judgement by faces: the least movement that would make the claim true.
    num (*claim_movement)(const body *, const line *, const claim *);

    // The same where that depends on the place: for a surface point within reach of this one.
    num (*claim_movement_at)(const body *, const line *, const claim *, const vec *point, num reach);

    // For a value that is only a bound: whether the surface is surely this near a point on the given side.
    bool (*is_within_reach)(const body *, const vec *point, int side, num reach);

    // A surface of the second degree gives its crossings, in order, and returns how many they are.
    int (*crossings)(const body *, const line *, root_on_line found[2]);

    // For a sheet that has those: a lower bound of the segment's distance from the rim.
    num (*rim_floor)(const body *, const vec *a, const vec *b);

    // For a shape that is given by coefficients: how far they move the surface near the point as each changes
    // by its own size, to first order, once the point has been moved by `reach`.
    num (*slack)(const body *, const vec *point, num reach);

    // Whether no rounding is involved in finding the direction parallel to an unbounded surface.
    bool (*is_plainly_parallel)(const rg_definition *, rg_vec3 direction);
};

#define DECLARE_GEOMETRY(kind, name) extern const geometry TYPED(name##_geometry);
RG_SHAPES(DECLARE_GEOMETRY)
extern const geometry TYPED(composition_geometry), TYPED(endless_composition_geometry), TYPED(mesh_geometry);

#define tangent_along TYPED(tangent_along)
#define level_direction TYPED(level_direction)

#define difference_gradient TYPED(difference_gradient)
#define make_body TYPED(make_body)
#define solve_quadratic TYPED(solve_quadratic)
#define set_axis TYPED(set_axis)
#define nearest_to_axis TYPED(nearest_to_axis)
#define nearest_to_plane TYPED(nearest_to_plane)
#define nearest_to_point TYPED(nearest_to_point)

void make_body(body *b, const rg_shape *shape);

// Turns the frame so that its z runs along the axis, and sets the length. A zero axis leaves the frame alone.
void set_axis(body *b, vec axis);

// Rough values of t at which a line is closest to the z axis, to the plane z = 0, and to a point.
num nearest_to_axis(const body *b, const line *ray);
num nearest_to_plane(const body *b, const line *ray);
num nearest_to_point(const line *ray, vec point);

// The roots of a t^2 + 2 b t + c in order, as entries where it falls. An `a` that may be zero is taken to be.
int solve_quadratic(num a, num b, num c, root_on_line found[2]);

// The plane that touches a convex body and bounds its value from below: offset + slope t along a line.
typedef struct tangent {
    num offset, slope;
} tangent;

tangent tangent_along(const body *b, const line *ray, const vec *point);

// Some unit vector across z that points nearly from the axis to the point.
vec level_direction(const vec *point);

// Half the difference of the value across the point, along each of the world's axes.
vec difference_gradient(const body *b, const vec *point, num reach);

// What is left of a zero after a frame's rounding is printed as zero.
static inline float tidy_component(double x) {
    return fabs(x) < 0x1p-26 ? 0 : (float)x;
}

VECTOR_OP vec into_frame(const body *b, vec v) {
    return b->rotated ? (vec){dot(v, b->frame[0]), dot(v, b->frame[1]), dot(v, b->frame[2])} : v;
}

VECTOR_OP vec out_of_frame(const body *b, vec v) {
    return b->rotated ? plus(plus(times(b->frame[0], v.x), times(b->frame[1], v.y)), times(b->frame[2], v.z))
                      : v;
}

VECTOR_OP line line_in(const body *b, const rg_ray *ray) {
    vec direction = exact3(ray->direction);
    return (line){into_frame(b, minus(exact3(ray->origin), b->anchor)), into_frame(b, direction),
                  norm(direction)};
}

VECTOR_OP vec point_at(const line *ray, num t) {
    return plus(ray->origin, times(ray->direction, t));
}

// To a point that lies at `offset` from the start of an edge, from the edge's nearest point.
VECTOR_OP vec from_edge(vec offset, vec edge) {
    num length2 = norm2(edge);
    num share = is_positive(length2) ? clamped(divide(dot(offset, edge), length2), exact(0), exact(1))
                                     : hull(exact(0), exact(1));
    return minus(offset, times(edge, share));
}

static inline num box_support(vec lower, vec upper, const vec *n) {
    num sum = exact(0);
    for (int axis = 0; axis < 3; axis++) {
        sum = add(sum, most(mul(component(*n, axis), component(lower, axis)),
                            mul(component(*n, axis), component(upper, axis))));
    }
    return sum;
}

// How far z lies beyond the range from 0 to length: negative within it.
static inline num beyond_ends(num z, num length) {
    return most(neg(z), sub(z, length));
}

// The signed way from the range to z, for the normal of a rounding. It is never quite zero, so that a point
// in the core has a normal too.
static inline num past_nearer_end(num z, num length, num rounding) {
    return signed_by(estimate(sub(z, halved(length))) < 0 ? -1 : 1,
                     most(beyond_ends(z, length), scaled(rounding, 0x1p-40)));
}

// A tube about the z axis, where the point lies `beyond` past its ends.
static inline face tube_face(const vec *point, num radius, num beyond) {
    num from_axis = radial(*point);
    return (face){hypotenuse(sub(from_axis, radius), positive_part(beyond)),
                  direction_of(with_z(*point, exact(0)), from_axis), STRAIGHT_ALONG_Z, radius};
}

// The side of a cone that opens from the origin along +z, whose angle has the sine and cosine in the corner.
static inline face cone_face(const body *b, const vec *point, num distance) {
    return (face){distance, with_z(times(level_direction(point), b->corner.y), neg(b->corner.x)),
                  STRAIGHT_ALONG_Z, divide(radial(*point), b->corner.y)};
}

// The outline's depth of a solid that is a core grown by a radius. Where the line passes the core by, it gets
// as deep inside the solid as inside the outline, so nothing need be said.
static inline num grown_outline_depth(num core_depth, num radius) {
    if (is_positive(core_depth)) {
        return add(core_depth, radius);
    }
    return within(core_depth, 0) ? exact(0) : hull(exact(0), add(core_depth, radius));
}

#endif
