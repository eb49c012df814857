// Shapes are plain data: copy them freely, and change one by making it again.
#ifndef RAYGAUGE_SHAPE_H
#define RAYGAUGE_SHAPE_H

#include <raygauge/ray.h>

// Every simple shape, as X(ENUMERATOR, name). The tables of the library and the harness are made from this
// list.
#define RG_SHAPES(X)                                                                                         \
    X(RG_SPHERE, sphere)                                                                                     \
    X(RG_PLANE, plane)                                                                                       \
    X(RG_BOX, box)                                                                                           \
    X(RG_INFINITE_CYLINDER, infinite_cylinder)                                                               \
    X(RG_CYLINDER, cylinder)                                                                                 \
    X(RG_CAPSULE, capsule)                                                                                   \
    X(RG_TRIANGLE, triangle)                                                                                 \
    X(RG_TORUS, torus)                                                                                       \
    X(RG_CONE, cone)                                                                                         \
    X(RG_INFINITE_CONE, infinite_cone)                                                                       \
    X(RG_ROUNDED_BOX, rounded_box)                                                                           \
    X(RG_ROUNDED_CYLINDER, rounded_cylinder)                                                                 \
    X(RG_DISC, disc)                                                                                         \
    X(RG_ELLIPSOID, ellipsoid)                                                                               \
    X(RG_QUADRIC, quadric)                                                                                   \
    X(RG_CONIC, conic)                                                                                       \
    X(RG_PARALLELOGRAM, parallelogram)                                                                       \
    X(RG_ORIENTED_BOX, oriented_box)                                                                         \
    X(RG_ROUNDED_TRIANGLE, rounded_triangle)

// The fields of each, in order, as X(name, field, ROLE). A POINT, a VECTOR or a DIRECTION has three numbers;
// a LENGTH, a CURVATURE or a NUMBER one; and a POLYNOMIAL ten.
#define RG_FIELDS_sphere(X) X(sphere, centre, POINT) X(sphere, radius, LENGTH)
#define RG_FIELDS_plane(X) X(plane, point, POINT) X(plane, normal, DIRECTION)
#define RG_FIELDS_box(X) X(box, min, POINT) X(box, max, POINT)
#define RG_FIELDS_infinite_cylinder(X)                                                                       \
    X(infinite_cylinder, point, POINT)                                                                       \
    X(infinite_cylinder, axis, DIRECTION) X(infinite_cylinder, radius, LENGTH)
#define RG_FIELDS_cylinder(X) X(cylinder, a, POINT) X(cylinder, b, POINT) X(cylinder, radius, LENGTH)
#define RG_FIELDS_capsule(X) X(capsule, a, POINT) X(capsule, b, POINT) X(capsule, radius, LENGTH)
#define RG_FIELDS_triangle(X) X(triangle, a, POINT) X(triangle, b, POINT) X(triangle, c, POINT)
#define RG_FIELDS_torus(X) X(torus, centre, POINT) X(torus, major, LENGTH) X(torus, minor, LENGTH)
#define RG_FIELDS_cone(X) X(cone, apex, POINT) X(cone, base, POINT) X(cone, radius, LENGTH)
#define RG_FIELDS_infinite_cone(X)                                                                           \
    X(infinite_cone, apex, POINT) X(infinite_cone, axis, DIRECTION) X(infinite_cone, degrees, NUMBER)
#define RG_FIELDS_rounded_box(X)                                                                             \
    X(rounded_box, min, POINT) X(rounded_box, max, POINT) X(rounded_box, radius, LENGTH)
#define RG_FIELDS_rounded_cylinder(X)                                                                        \
    X(rounded_cylinder, a, POINT)                                                                            \
    X(rounded_cylinder, b, POINT) X(rounded_cylinder, radius, LENGTH) X(rounded_cylinder, rounding, LENGTH)
#define RG_FIELDS_disc(X) X(disc, centre, POINT) X(disc, normal, DIRECTION) X(disc, radius, LENGTH)
#define RG_FIELDS_ellipsoid(X) X(ellipsoid, centre, POINT) X(ellipsoid, radii, VECTOR)
#define RG_FIELDS_quadric(X) X(quadric, coefficients, POLYNOMIAL)
#define RG_FIELDS_conic(X)                                                                                   \
    X(conic, vertex, POINT)                                                                                  \
    X(conic, axis, DIRECTION)                                                                                \
    X(conic, curvature, CURVATURE) X(conic, conic, NUMBER) X(conic, aperture, LENGTH)
#define RG_FIELDS_parallelogram(X)                                                                           \
    X(parallelogram, corner, POINT) X(parallelogram, u, VECTOR) X(parallelogram, v, VECTOR)
#define RG_FIELDS_oriented_box(X)                                                                            \
    X(oriented_box, centre, POINT)                                                                           \
    X(oriented_box, u, VECTOR) X(oriented_box, v, VECTOR) X(oriented_box, w, VECTOR)
#define RG_FIELDS_rounded_triangle(X)                                                                        \
    X(rounded_triangle, a, POINT)                                                                            \
    X(rounded_triangle, b, POINT) X(rounded_triangle, c, POINT) X(rounded_triangle, radius, LENGTH)

#define RG_ENUMERATOR(kind, name) kind,
typedef enum rg_kind { RG_NO_SHAPE, RG_SHAPES(RG_ENUMERATOR) RG_COMPOSITION, RG_MESH, RG_KIND_COUNT } rg_kind;
#undef RG_ENUMERATOR

#define RG_LAST_SIMPLE ((rg_kind)(RG_COMPOSITION - 1))

// A simple shape is its numbers, and holds no memory. Nor does one that was refused.
static inline bool rg_is_simple(rg_kind kind) {
    return kind != RG_COMPOSITION && kind != RG_MESH;
}

// A sheet has two sides and no inside.
static inline bool rg_is_simple_sheet(rg_kind kind) {
    return kind == RG_TRIANGLE || kind == RG_DISC || kind == RG_CONIC || kind == RG_PARALLELOGRAM;
}

enum { RG_MAX_NUMBERS = 12 };

// Where pointers lead when the kernels are compiled for a device.
#ifndef RG_MEMORY
#define RG_MEMORY
#endif

typedef struct rg_composition rg_composition; // See compose.h.
typedef struct rg_mesh rg_mesh;               // See mesh.h.

// The numbers that define a shape, by name or in order.
typedef union rg_definition {
    float numbers[RG_MAX_NUMBERS];
    struct {
        rg_vec3 centre;
        float radius;
    } sphere;
    struct {
        rg_vec3 point, normal;
    } plane;
    struct {
        rg_vec3 min, max;
    } box;
    struct {
        rg_vec3 point, axis;
        float radius;
    } infinite_cylinder;
    struct {
        rg_vec3 a, b;
        float radius;
    } cylinder, capsule;
    struct {
        rg_vec3 a, b, c;
    } triangle;
    struct {
        rg_vec3 centre;
        float major, minor;
    } torus;
    struct {
        rg_vec3 apex, base;
        float radius;
    } cone;
    struct {
        rg_vec3 apex, axis;
        float degrees;
    } infinite_cone;
    struct {
        rg_vec3 min, max;
        float radius;
    } rounded_box;
    struct {
        rg_vec3 a, b;
        float radius, rounding;
    } rounded_cylinder;
    struct {
        rg_vec3 centre, normal;
        float radius;
    } disc;
    struct {
        rg_vec3 centre, radii;
    } ellipsoid;
    struct {
        float coefficients[10];
    } quadric;
    struct {
        rg_vec3 vertex, axis;
        float curvature, conic, aperture;
    } conic;
    struct {
        rg_vec3 corner, u, v;
    } parallelogram;
    struct {
        rg_vec3 centre, u, v, w;
    } oriented_box;
    struct {
        rg_vec3 a, b, c;
        float radius;
    } rounded_triangle;
    RG_MEMORY const rg_composition *composition;
    RG_MEMORY const rg_mesh *mesh;
} rg_definition;

// Private: a cone's side, by its angle to the axis.
typedef struct rg_slant {
    float sine, cosine, length;
} rg_slant;

// Private: the radii of a torus, or of the tori that round a cylinder's rims.
typedef struct rg_radii {
    float major, minor;
} rg_radii;

// Private: a conic, in its unit. A point of it is within the aperture if rim_radial r + rim_axial z <=
// rim_level.
typedef struct rg_profile {
    float curvature, axial_curvature; // c, and (1 + k) c.
    float rim_radial, rim_axial, rim_level;
} rg_profile;

// Private: a rounded triangle's core in the plane z = 0, in its unit. Its longest edge runs along x from (0,
// 0).
typedef struct rg_core {
    float x, y, radius;                     // The third corner, and the rounding.
    float cosines[2], sines[2], lengths[2]; // Of the other two edges, in order.
} rg_core;

// Private: a shape that is round about an axis. What is `scaled` is in the shape's unit.
typedef struct rg_axial {
    rg_vec3 scaled_anchor;
    rg_vec3 frame[3]; // Orthonormal; the last is the axis.
    float scaled_radius2, scaled_length, length;
    union {
        rg_slant slant;
        rg_radii scaled_radii;
        rg_profile profile;
        rg_core core;
    };
} rg_axial;

typedef struct rg_prepared_plane {
    rg_vec3 scaled_normal, unit_normal;
} rg_prepared_plane;

typedef struct rg_prepared_triangle {
    rg_vec3 scaled_corners[3], unit_normal;
} rg_prepared_triangle;

typedef struct rg_prepared_rounded_box {
    rg_vec3 scaled_min, scaled_max;
} rg_prepared_rounded_box;

typedef struct rg_prepared_ellipsoid {
    rg_vec3 per_radii, scaled_radii;
    rg_vec3 gaps; // Of each scaled radius's square above the least.
} rg_prepared_ellipsoid;

// In its principal axes it is the sum of squares y^2 + 2 linear y, plus offsets[0]. With the first k axes
// measured from the centre, they have no linear term and the offset is offsets[k]. The axes are in order of
// the centre's distance along them, which is infinite where there is no square.
typedef struct rg_prepared_quadric {
    rg_vec3 frame[3], squares, linear, centre;
    float offsets[4];
    float bend; // The root of the sum of the squares of `squares`.
    float size; // The length at which the squares are as large as the other terms.
} rg_prepared_quadric;

typedef struct rg_prepared_parallelogram {
    rg_vec3 scaled_corner, scaled_u, scaled_v, unit_normal;
} rg_prepared_parallelogram;

// Its edges are in the order of a QR factorisation with pivoting.
typedef struct rg_prepared_oriented_box {
    rg_vec3 frame[3]; // Orthogonal, and each divided by the box's reach along it.
    rg_vec3 shear;    // From that frame to the cube: y into x, z into x, and z into y.
    rg_vec3 normals[3], heights;
    uint8_t order[3];
    bool is_square;
} rg_prepared_oriented_box;

// Private: what the kernels would otherwise work out again for every ray.
typedef struct rg_prepared {
    float unit, per_unit; // A power of two near the shape's size, and its inverse.
    rg_vec3 anchor;       // A march measures its points from here.
    rg_vec3 lower, upper; // The bounding box, from the anchor.
    float diagonal;       // Of that; 0 if there is none, or for a simple sheet.
    union {
        rg_axial axial;
        rg_prepared_plane plane;
        rg_prepared_triangle triangle;
        rg_prepared_rounded_box rounded_box;
        rg_prepared_ellipsoid ellipsoid;
        rg_prepared_quadric quadric;
        rg_prepared_parallelogram parallelogram;
        rg_prepared_oriented_box oriented_box;
    };
} rg_prepared;

typedef struct rg_shape {
    rg_kind kind; // RG_NO_SHAPE if the definition was refused. Every query on that answers RG_INVALID.
    rg_definition as;
    rg_prepared prepared;
    RG_MEMORY const char *problem; // Why the definition was refused, or NULL.
} rg_shape;

RG_API rg_shape rg_make_shape(rg_kind kind, const rg_definition *definition);

RG_API rg_shape rg_make_sphere(rg_vec3 centre, float radius);

// The solid half-space behind a plane. The normal points outward and may have any length but zero.
RG_API rg_shape rg_make_plane(rg_vec3 point, rg_vec3 normal);

// An axis-aligned box. It may be flat.
RG_API rg_shape rg_make_box(rg_vec3 min, rg_vec3 max);

// The axis may have any length but zero.
RG_API rg_shape rg_make_infinite_cylinder(rg_vec3 point, rg_vec3 axis, float radius);

// A cylinder with flat caps centred on a and b.
RG_API rg_shape rg_make_cylinder(rg_vec3 a, rg_vec3 b, float radius);

// The points within the radius of the segment from a to b, which may coincide.
RG_API rg_shape rg_make_capsule(rg_vec3 a, rg_vec3 b, float radius);

// A two-sided triangle. No ray slips between triangles that share an edge or a vertex.
RG_API rg_shape rg_make_triangle(rg_vec3 a, rg_vec3 b, rg_vec3 c);

// The points within `minor` of a circle of radius `major` about the z axis. With minor > major there is no
// hole, and no surface where the tube overlaps itself.
RG_API rg_shape rg_make_torus(rg_vec3 centre, float major, float minor);

// The radius is that of the flat base, which is centred on `base`.
RG_API rg_shape rg_make_cone(rg_vec3 apex, rg_vec3 base, float radius);

// It opens along the axis, with its side at this angle to it: between 0 and 90 degrees.
RG_API rg_shape rg_make_infinite_cone(rg_vec3 apex, rg_vec3 axis, float degrees);

// These fit within the box and the cylinder that have the same first arguments.
RG_API rg_shape rg_make_rounded_box(rg_vec3 min, rg_vec3 max, float radius);
RG_API rg_shape rg_make_rounded_cylinder(rg_vec3 a, rg_vec3 b, float radius, float rounding);

// A two-sided disc. A ray enters it from the side that the normal points to, which may have any length but
// zero.
RG_API rg_shape rg_make_disc(rg_vec3 centre, rg_vec3 normal, float radius);

// The radii lie along the world's axes, and within a factor of 2^32 of each other.
RG_API rg_shape rg_make_ellipsoid(rg_vec3 centre, rg_vec3 radii);

// Where A x^2 + B y^2 + C z^2 + D x y + E y z + F z x + G x + H y + J z + K is negative. It must take both
// signs.
RG_API rg_shape rg_make_quadric(const float coefficients[10]);

// An optical surface: the sheet whose sag along the axis is c r^2 / (1 + sqrt(1 - (1 + k) c^2 r^2)), for r up
// to the aperture or the equator. Its normal at the vertex is the axis, which may have any length but zero.
RG_API rg_shape rg_make_conic(rg_vec3 vertex, rg_vec3 axis, float curvature, float conic, float aperture);

// The sheet of corner + a u + b v, for a and b from 0 to 1. Its normal is along u x v.
RG_API rg_shape rg_make_parallelogram(rg_vec3 corner, rg_vec3 u, rg_vec3 v);

// The vectors lead from the centre to the middles of three faces. They need not be square to each other.
RG_API rg_shape rg_make_oriented_box(rg_vec3 centre, rg_vec3 u, rg_vec3 v, rg_vec3 w);

// The points within the radius of a triangle: what the centre of a ball meets as it is swept toward that.
RG_API rg_shape rg_make_rounded_triangle(rg_vec3 a, rg_vec3 b, rg_vec3 c, float radius);

// A mesh or a composition holds memory. This releases it, and so every copy of the rg_shape. It does nothing
// to other shapes.
RG_API void rg_free_shape(rg_shape *shape);

// A box that holds the solid. If none does, or the shape is a sheet, it is infinite and the result false.
RG_API bool rg_bounding_box(const rg_shape *shape, rg_vec3 *lower, rg_vec3 *upper);

#endif
