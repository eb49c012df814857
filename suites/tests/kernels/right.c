// Right kernels for every shape and for meshes, in every form, written independently of the library's.
//
// They compute in NUMBER, which is double unless it is defined. By default t is rounded and then tested
// against an open interval. -DROUND_LAST tests it first, and -DCLOSED takes a hit at t_min.
//
// scripts/check-mutants changes what follows each "Used by" line, and verifies the shapes that the line
// names.
#include <raygauge/plugin.h>
#include <stdbool.h>
#include <stdlib.h>
#include <tgmath.h>

#ifndef NUMBER
#define NUMBER double
#endif

const char raygauge_conventions[] = "any-direction double";

typedef NUMBER real;

typedef struct vector {
    real x, y, z;
} vector;

typedef struct line {
    vector origin, direction;
} line;

// The normal is outward, and of any length.
typedef struct crossing {
    real t;
    vector normal;
    bool entering;
} crossing;

// Where a line is inside a convex solid.
typedef struct span {
    crossing enter, leave;
} span;

static const span NOWHERE = {{INFINITY}, {-INFINITY}};
static const span EVERYWHERE = {{-INFINITY}, {INFINITY}};
static const crossing NO_CROSSING = {INFINITY};
static const vector AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

#ifdef CLOSED
#define IS_AFTER(t, t_min) ((float)(t) >= (t_min))
#elifdef ROUND_LAST
#define IS_AFTER(t, t_min) ((t) > (t_min))
#else
#define IS_AFTER(t, t_min) ((float)(t) > (t_min))
#endif

// Used by sphere, box, cylinder, cone.
static vector from(const float v[3]) {
    return (vector){v[0], v[1], v[2]};
}

static vector along(vector p, vector d, real t) {
    return (vector){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}

static vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static vector times(vector v, real factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static real dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static real length(vector v) {
    return sqrt(dot(v, v));
}

static vector unit(vector v) {
    return times(v, 1 / length(v));
}

// The part of v that is square to a unit axis.
static vector across(vector v, vector axis) {
    return cross(cross(axis, v), axis);
}

static line seen_from(const float point[3], const float origin[3], const float direction[3]) {
    return (line){minus(from(origin), from(point)), from(direction)};
}

static vector point_at(line l, real t) {
    return along(l.origin, l.direction, t);
}

static span overlap(span a, span b) {
    return (span){a.enter.t > b.enter.t ? a.enter : b.enter, a.leave.t < b.leave.t ? a.leave : b.leave};
}

static crossing first_end(span inside, float t_min) {
    inside.enter.entering = true;
    crossing first = IS_AFTER(inside.enter.t, t_min) ? inside.enter : inside.leave;
    return inside.enter.t <= inside.leave.t && IS_AFTER(first.t, t_min) ? first : NO_CROSSING;
}

// Between the planes where normal . p is low and high.
static span slab(line l, vector normal, real low, real high) {
    real height = dot(l.origin, normal);
    real rate = dot(l.direction, normal);
    if (rate == 0) {
        return height >= low && height <= high ? EVERYWHERE : NOWHERE;
    }
    crossing at_low = {(low - height) / rate, times(normal, -1)};
    crossing at_high = {(high - height) / rate, normal};
    return rate > 0 ? (span){at_low, at_high} : (span){at_high, at_low};
}

static span ball(line l, real radius) {
    real speed2 = dot(l.direction, l.direction);
    real middle = -dot(l.origin, l.direction) / speed2;
    vector closest = point_at(l, middle);
    real room = radius * radius - dot(closest, closest);
    if (room < 0) {
        return NOWHERE;
    }
    real half = sqrt(room / speed2);
    return (span){{middle - half, along(closest, l.direction, -half)},
                  {middle + half, along(closest, l.direction, half)}};
}

// Used by sphere.
static crossing sphere(const float centre[3], float radius, const float origin[3], const float direction[3],
                       float t_min) {
    return first_end(ball(seen_from(centre, origin, direction), radius), t_min);
}

// Used by plane.
static crossing plane(const float point[3], const float normal[3], const float origin[3],
                      const float direction[3], float t_min) {
    return first_end(slab(seen_from(point, origin, direction), from(normal), -INFINITY, 0), t_min);
}

// Used by disc.
static crossing disc(const float centre[3], const float normal[3], float radius, const float origin[3],
                     const float direction[3], float t_min) {
    line l = seen_from(centre, origin, direction);
    real rate = dot(l.direction, from(normal));
    real t = -dot(l.origin, from(normal)) / rate;
    return length(point_at(l, t)) <= radius && IS_AFTER(t, t_min) ? (crossing){t, from(normal), rate < 0}
                                                                  : NO_CROSSING;
}

// Used by box.
static crossing box(const float min[3], const float max[3], const float origin[3], const float direction[3],
                    float t_min) {
    span inside = EVERYWHERE;
    for (int i = 0; i < 3; i++) {
        inside = overlap(inside, slab((line){from(origin), from(direction)}, AXES[i], min[i], max[i]));
    }
    return first_end(inside, t_min);
}

// Used by infinite_cylinder, cylinder.
static span tube(line l, vector axis, real radius) {
    line flat = {across(l.origin, axis), across(l.direction, axis)};
    if (length(flat.direction) == 0) {
        return length(flat.origin) <= radius ? EVERYWHERE : NOWHERE;
    }
    return ball(flat, radius);
}

static crossing infinite_cylinder(const float point[3], const float axis[3], float radius,
                                  const float origin[3], const float direction[3], float t_min) {
    return first_end(tube(seen_from(point, origin, direction), unit(from(axis)), radius), t_min);
}

static span capped_tube(line l, vector axis, real radius) {
    return overlap(slab(l, unit(axis), 0, length(axis)), tube(l, unit(axis), radius));
}

static crossing cylinder(const float a[3], const float b[3], float radius, const float origin[3],
                         const float direction[3], float t_min) {
    return first_end(capped_tube(seen_from(a, origin, direction), minus(from(b), from(a)), radius), t_min);
}

// Used by capsule.
static span hull(span a, span b) {
    if (b.enter.t > b.leave.t) {
        return a;
    }
    return (span){a.enter.t < b.enter.t ? a.enter : b.enter, a.leave.t > b.leave.t ? a.leave : b.leave};
}

static crossing capsule(const float a[3], const float b[3], float radius, const float origin[3],
                        const float direction[3], float t_min) {
    vector axis = minus(from(b), from(a));
    span inside =
        hull(ball(seen_from(a, origin, direction), radius), ball(seen_from(b, origin, direction), radius));
    if (length(axis) > 0) {
        inside = hull(inside, capped_tube(seen_from(a, origin, direction), axis, radius));
    }
    return first_end(inside, t_min);
}

// Used by cone, infinite_cone.
static crossing on_cone(line l, vector axis, real sine, real cosine, real t) {
    vector outward = across(point_at(l, t), axis);
    // At the apex, the axis serves.
    return (crossing){t, length(outward) > 0 ? along(times(unit(outward), cosine), axis, -sine)
                                             : times(axis, -1)};
}

// Where (cosine * distance from the axis)^2 <= (sine * height)^2, which is a t^2 + 2 b t + c <= 0, and the
// height is positive.
static span nappe(line l, vector axis, real sine, real cosine) {
    line flat = {times(across(l.origin, axis), cosine), times(across(l.direction, axis), cosine)};
    real height = sine * dot(l.origin, axis);
    real rate = sine * dot(l.direction, axis);
    real a = dot(flat.direction, flat.direction) - rate * rate;
    real b = dot(flat.origin, flat.direction) - height * rate;
    real c = dot(flat.origin, flat.origin) - height * height;
    vector moment = cross(l.origin, l.direction);
    real swirl = cosine * dot(moment, axis);
    real swing = sine * length(across(moment, axis));
    real discriminant = (swing - swirl) * (swing + swirl);
    if (a >= 0 && discriminant <= 0) {
        return NOWHERE;
    }
    real q = -(b + copysign(cosine * sqrt(fmax(discriminant, 0)), b));
    real roots[] = {q / a, discriminant > 0 ? c / q : q / a};
    span between = {on_cone(l, axis, sine, cosine, fmin(roots[0], roots[1])),
                    on_cone(l, axis, sine, cosine, fmax(roots[0], roots[1]))};
    if (a < 0) {
        return rate > 0 ? (span){between.leave, EVERYWHERE.leave} : (span){EVERYWHERE.enter, between.enter};
    }
    return height * a > b * rate ? between : NOWHERE;
}

// A line that lies in the side has roots that are all rounding, and the apex's plane must end it.
static span nappe_up_to(line l, vector axis, real sine, real cosine, real height) {
    return overlap(slab(l, axis, 0, height), nappe(l, axis, sine, cosine));
}

static crossing infinite_cone(const float apex[3], const float axis[3], float degrees, const float origin[3],
                              const float direction[3], float t_min) {
    real angle = degrees * acos((real)-1) / 180;
    line l = seen_from(apex, origin, direction);
    return first_end(nappe_up_to(l, unit(from(axis)), sin(angle), cos(angle), INFINITY), t_min);
}

static crossing cone(const float apex[3], const float base[3], float radius, const float origin[3],
                     const float direction[3], float t_min) {
    line l = seen_from(apex, origin, direction);
    vector axis = minus(from(base), from(apex));
    real side = hypot(radius, length(axis));
    return first_end(nappe_up_to(l, unit(axis), radius / side, length(axis) / side, length(axis)), t_min);
}

// Used by rounded_box, rounded_cylinder.
// The points within the rounding of a convex core, which lies about (0, 0, 0).
typedef struct rounded {
    vector (*from_core)(const struct rounded *, vector point);
    vector half, axis;
    real rounding;
    vector edges[2]; // Of a triangle. The longer is also its `half`.
} rounded;

static real beyond(real x, real half) {
    return x - fmin(fmax(x, -half), half);
}

// Newton's method on the distance, which is convex along the line, from the end of the line that `side`
// names.
static crossing rounded_end(const rounded *shape, line l, real side) {
    real reach = length(l.origin) + length(shape->half) + shape->rounding;
    for (real t = 2 * side * reach / length(l.direction);;) {
        vector outward = shape->from_core(shape, point_at(l, t));
        // It stops short of the surface, where there is still a way out from the core.
        real distance = length(outward) - shape->rounding - 1e-11 * reach;
        if (distance < 1e-11 * reach) {
            return (crossing){t, outward};
        }
        real rate = dot(unit(outward), l.direction);
        if (rate * side <= 0) {
            return (crossing){-side * INFINITY};
        }
        t -= distance / rate;
    }
}

static crossing first_on_rounded(const rounded *shape, const float a[3], const float b[3], line l,
                                 float t_min) {
    l.origin = minus(l.origin, times(along(from(a), from(b), 1), 0.5));
    return first_end((span){rounded_end(shape, l, -1), rounded_end(shape, l, 1)}, t_min);
}

static vector from_box(const rounded *shape, vector p) {
    return (vector){beyond(p.x, shape->half.x), beyond(p.y, shape->half.y), beyond(p.z, shape->half.z)};
}

static crossing rounded_box(const float min[3], const float max[3], float radius, const float origin[3],
                            const float direction[3], float t_min) {
    rounded shape = {from_box,
                     minus(times(minus(from(max), from(min)), 0.5), (vector){radius, radius, radius}),
                     .rounding = radius};
    return first_on_rounded(&shape, min, max, (line){from(origin), from(direction)}, t_min);
}

static vector from_cylinder(const rounded *shape, vector p) {
    vector outward = across(p, shape->axis);
    real share = length(outward) > shape->half.x ? 1 - shape->half.x / length(outward) : 0;
    return along(times(outward, share), shape->axis, beyond(dot(p, shape->axis), shape->half.y));
}

static crossing rounded_cylinder(const float a[3], const float b[3], float radius, float rounding,
                                 const float origin[3], const float direction[3], float t_min) {
    vector axis = minus(from(b), from(a));
    rounded shape = {
        from_cylinder, {(real)radius - rounding, length(axis) / 2 - rounding}, unit(axis), rounding};
    return first_on_rounded(&shape, a, b, (line){from(origin), from(direction)}, t_min);
}

// Used by torus.
// The line has unit speed, and begins at its closest approach to the centre.
typedef struct ring {
    line l;
    real major, minor;
    real linear, constant; // A quarter of the quartic's slope is s^3 + linear s + constant.
} ring;

static vector from_ring(const ring *r, real s) {
    vector p = point_at(r->l, s);
    real from_axis = sqrt(p.x * p.x + p.y * p.y);
    return from_axis > 0 ? along(p, (vector){p.x, p.y, 0}, -r->major / from_axis)
                         : (vector){r->major, 0, p.z};
}

static bool is_in_ring(const ring *r, real s) {
    return length(from_ring(r, s)) < r->minor;
}

static bool quartic_falls(const ring *r, real s) {
    return (s * s + r->linear) * s + r->constant < 0;
}

// Where the test changes, if it does so once; else the upper end.
static real bisect(const ring *r, bool (*test)(const ring *, real), real low, real high) {
    bool at_low = test(r, low);
    for (int i = test(r, high) == at_low ? 0 : 36; i > 0; i--) {
        real middle = (low + high) / 2;
        *(test(r, middle) == at_low ? &low : &high) = middle;
    }
    return high;
}

// Between two turning points of the quartic there is at most one crossing, and between two of its inflections
// at most one turning point.
static crossing torus(const float centre[3], float major, float minor, const float origin[3],
                      const float direction[3], float t_min) {
    line given = seen_from(centre, origin, direction);
    vector d = unit(given.direction);
    real closest = -dot(given.origin, d);
    ring r = {{along(given.origin, d, closest), d}, major, minor};
    vector p = r.l.origin;
    r.linear = dot(p, p) - r.minor * r.minor + r.major * r.major * (2 * d.z * d.z - 1);
    r.constant = 2 * r.major * r.major * p.z * d.z;
    real outer = 2 * (r.major + r.minor);
    real inflection = sqrt(fmax(-r.linear / 3, 0));
    const real ends[] = {-outer, bisect(&r, quartic_falls, -outer, -inflection),
                         bisect(&r, quartic_falls, -inflection, inflection),
                         bisect(&r, quartic_falls, inflection, outer), outer};
    for (int i = 0; i < 4; i++) {
        real s = bisect(&r, is_in_ring, ends[i], ends[i + 1]);
        real t = (closest + s) / length(given.direction);
        if (is_in_ring(&r, ends[i]) != is_in_ring(&r, ends[i + 1]) && IS_AFTER(t, t_min)) {
            return (crossing){t, from_ring(&r, s), is_in_ring(&r, ends[i + 1])};
        }
    }
    return NO_CROSSING;
}

// Used by ellipsoid.
static vector over(vector v, const float divisors[3]) {
    return (vector){v.x / divisors[0], v.y / divisors[1], v.z / divisors[2]};
}

static crossing ellipsoid(const float centre[3], const float radii[3], const float origin[3],
                          const float direction[3], float t_min) {
    line l = seen_from(centre, origin, direction);
    crossing first = first_end(ball((line){over(l.origin, radii), over(l.direction, radii)}, 1), t_min);
    return (crossing){first.t, over(first.normal, radii), first.entering};
}

// Used by quadric, conic.
// Where a t^2 + 2 b t + c falls through 0, and where it rises. A root that is not there is not finite.
static span quadratic_roots(real a, real b, real c) {
    real q = -(b + copysign(sqrt(b * b - a * c), b));
    return signbit(b) ? (span){{c / q}, {q / a}} : (span){{q / a}, {c / q}};
}

static crossing nearer_after(crossing a, crossing b, float t_min) {
    a = isfinite(a.t) && IS_AFTER(a.t, t_min) ? a : NO_CROSSING;
    return IS_AFTER(b.t, t_min) && isfinite(b.t) && b.t < a.t ? b : a;
}

// Used by quadric.
// The gradient of the terms of the second degree.
static vector bent(const float k[10], vector p) {
    return (vector){2 * p.x * k[0] + p.y * k[3] + p.z * k[5], 2 * p.y * k[1] + p.x * k[3] + p.z * k[4],
                    2 * p.z * k[2] + p.y * k[4] + p.x * k[5]};
}

static vector gradient(const float k[10], vector p) {
    return along(bent(k, p), from(k + 6), 1);
}

static crossing quadric(const float k[10], const float origin[3], const float direction[3], float t_min) {
    line l = {from(origin), from(direction)};
    span roots =
        quadratic_roots(dot(bent(k, l.direction), l.direction), dot(gradient(k, l.origin), l.direction),
                        dot(along(gradient(k, l.origin), from(k + 6), 1), l.origin) + 2 * k[9]);
    crossing first = nearer_after((crossing){roots.enter.t, .entering = true}, roots.leave, t_min);
    first.normal = gradient(k, point_at(l, first.t));
    // At an apex, any normal serves.
    first.normal = length(first.normal) > 0 ? first.normal : times(l.direction, first.entering ? -1 : 1);
    return first;
}

// Used by conic.
static crossing conic(const float vertex[3], const float axis[3], float c, float k, float aperture,
                      const float origin[3], const float direction[3], float t_min) {
    line l = seen_from(vertex, origin, direction);
    vector up = unit(from(axis));
    line flat = {across(l.origin, up), across(l.direction, up)};
    real height = dot(l.origin, up);
    real rate = dot(l.direction, up);
    real bend = c * (k + (real)1);
    span roots = quadratic_roots(c * dot(flat.direction, flat.direction) + bend * rate * rate,
                                 c * dot(flat.origin, flat.direction) + (bend * height - 1) * rate,
                                 c * dot(flat.origin, flat.origin) + (bend * height - 2) * height);
    real sag = c * (real)aperture * aperture / (1 + sqrt(fmax(1 - bend * c * aperture * aperture, 0)));
    crossing found[] = {roots.enter, roots.leave};
    for (int i = 0; i < 2; i++) {
        vector outward = point_at(flat, found[i].t);
        real z = height + found[i].t * rate;
        real level = 1 - bend * z;
        // Where it is steep, the height tells better on which side of the rim a point is.
        bool is_within =
            fabsf(c) * length(outward) > fabs(level) ? fabs(z) <= fabs(sag) : length(outward) <= aperture;
        found[i] = level >= 0 && is_within
                       ? (crossing){found[i].t, along(times(up, level), outward, -c), i == 1}
                       : NO_CROSSING;
    }
    return nearer_after(found[0], found[1], t_min);
}

// Used by parallelogram.
static crossing parallelogram(const float corner[3], const float u[3], const float v[3],
                              const float origin[3], const float direction[3], float t_min) {
    line l = seen_from(corner, origin, direction);
    vector normal = cross(from(u), from(v));
    real rate = dot(l.direction, normal);
    vector moment = cross(l.direction, l.origin);
    real a = dot(moment, from(v)) / rate;
    real b = -dot(moment, from(u)) / rate;
    real t = -dot(l.origin, normal) / rate;
    return fmin(a, b) >= 0 && fmax(a, b) <= 1 && IS_AFTER(t, t_min) ? (crossing){t, normal, rate < 0}
                                                                    : NO_CROSSING;
}

// Used by oriented_box.
static span between_faces(line l, const float u[3], const float v[3], const float w[3]) {
    vector normal = cross(from(v), from(w));
    real high = fabs(dot(normal, from(u)));
    return slab(l, normal, -high, high);
}

static crossing oriented_box(const float centre[3], const float u[3], const float v[3], const float w[3],
                             const float origin[3], const float direction[3], float t_min) {
    line l = seen_from(centre, origin, direction);
    return first_end(
        overlap(overlap(between_faces(l, u, v, w), between_faces(l, v, w, u)), between_faces(l, w, u, v)),
        t_min);
}

// Used by rounded_triangle.
static vector from_triangle(const rounded *shape, vector p) {
    const vector corners[] = {{0}, shape->edges[0], shape->edges[1], {0}};
    vector normal = cross(corners[1], corners[2]);
    vector shortest = p;
    bool is_over = true;
    for (int i = 0; i < 3; i++) {
        vector edge = minus(corners[i + 1], corners[i]);
        vector offset = minus(p, corners[i]);
        is_over = is_over && dot(cross(edge, offset), normal) > 0;
        offset = along(offset, edge, -fmin(fmax(dot(offset, edge) / dot(edge, edge), 0), 1));
        shortest = length(offset) < length(shortest) ? offset : shortest;
    }
    return is_over ? times(unit(normal), dot(p, unit(normal))) : shortest;
}

static crossing rounded_triangle(const float a[3], const float b[3], const float c[3], float radius,
                                 const float origin[3], const float direction[3], float t_min) {
    rounded shape = {from_triangle, .rounding = radius, {minus(from(b), from(a)), minus(from(c), from(a))}};
    shape.half = shape.edges[length(shape.edges[1]) > length(shape.edges[0])];
    line l = seen_from(a, origin, direction);
    return first_end((span){rounded_end(&shape, l, -1), rounded_end(&shape, l, 1)}, t_min);
}

// Used by triangle.
// A corner as seen along the ray, rounded alike for every triangle that has it, and the t at which it is
// passed.
static vector projected(const float corner[3], const float origin[3], const float direction[3]) {
    int z = fabsf(direction[0]) > fabsf(direction[1]) ? 0 : 1;
    z = fabsf(direction[z]) > fabsf(direction[2]) ? z : 2;
    int x = (z + 1) % 3;
    int y = (z + 2) % 3;
    real t = ((real)corner[z] - origin[z]) / direction[z];
    // GCC's vectoriser may drop a pair of conversions to float and back.
    volatile float seen[] = {(float)((real)corner[x] - origin[x] - t * direction[x]),
                             (float)((real)corner[y] - origin[y] - t * direction[y])};
    return (vector){seen[0], seen[1], t};
}

// A triangle that is only a segment may face any way across it.
static vector facing_of(vector first, vector second, vector direction) {
    vector normal = cross(first, second);
    return length(normal) > 0 ? normal : across(direction, unit(length(first) > 0 ? first : second));
}

static crossing triangle(const float a[3], const float b[3], const float c[3], const float origin[3],
                         const float direction[3], float t_min) {
    vector p = projected(a, origin, direction);
    vector q = projected(b, origin, direction);
    vector r = projected(c, origin, direction);
    real u = q.x * r.y - q.y * r.x;
    real v = r.x * p.y - r.y * p.x;
    real w = p.x * q.y - p.y * q.x;
    real t = (u * p.z + v * q.z + w * r.z) / (u + v + w);
    if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || !IS_AFTER(t, t_min)) {
        return NO_CROSSING;
    }
    vector normal = facing_of(minus(from(b), from(a)), minus(from(c), from(a)), from(direction));
    return (crossing){t, normal, dot(normal, from(direction)) < 0};
}

// Used by mesh.

typedef struct node {
    float min[3], max[3];
    uint32_t first, count; // Its faces, in the tree's order.
    uint32_t children;     // The first of two, or 0 for a leaf.
} node;

typedef struct tree {
    const float *vertices;
    const uint32_t *corners;
    uint32_t *order;
    node *nodes;
    uint32_t node_count;
} tree;

static const float *corner_of(const tree *m, uint32_t place, uint32_t which) {
    return &m->vertices[3 * (size_t)m->corners[3 * m->order[place] + which]];
}

// Left as it is: a tree gives the same answers wherever it is split, and no answer shows how much room it
// has.
static tree *new_tree(const float *vertices, const uint32_t *corners, size_t triangle_count) {
    tree *m = malloc(sizeof *m);
    *m = (tree){vertices, corners, calloc(triangle_count, sizeof(uint32_t)),
                calloc(2 * triangle_count, sizeof(node)), 1};
    return m;
}

// At the middle of the box, or by count where that parts nothing. Returns the first child's count of faces.
static uint32_t split(tree *m, node *n) {
    int axis = n->max[0] - n->min[0] > n->max[1] - n->min[1] ? 0 : 1;
    axis = n->max[axis] - n->min[axis] > n->max[2] - n->min[2] ? axis : 2;
    uint32_t below = 0;
    for (uint32_t i = n->first; i < n->first + n->count; i++) {
        if (2 * corner_of(m, i, 0)[axis] < n->min[axis] + n->max[axis]) {
            uint32_t face = m->order[i];
            m->order[i] = m->order[n->first + below];
            m->order[n->first + below++] = face;
        }
    }
    if (n->count > 4) {
        n->children = m->node_count;
        m->node_count += 2;
    }
    return below % n->count == 0 ? n->count / 2 : below;
}

// Used by mesh.
static void grow(tree *m, node *n, uint32_t first, uint32_t count) {
    *n = (node){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, first, count, 0};
    for (uint32_t i = 0; i < 3 * count; i++) {
        for (int k = 0; k < 3; k++) {
            n->min[k] = fminf(n->min[k], corner_of(m, first + i / 3, i % 3)[k]);
            n->max[k] = fmaxf(n->max[k], corner_of(m, first + i / 3, i % 3)[k]);
        }
    }
    uint32_t below = split(m, n);
    if (n->children != 0) {
        grow(m, &m->nodes[n->children], first, below);
        grow(m, &m->nodes[n->children + 1], first + below, count - below);
    }
}

void *raygauge_mesh_build(const float *vertices, size_t vertex_count, const uint32_t *corners,
                          size_t triangle_count) {
    (void)vertex_count;
    tree *m = new_tree(vertices, corners, triangle_count);
    for (uint32_t i = 0; i < triangle_count; i++) {
        m->order[i] = i;
    }
    grow(m, m->nodes, 0, (uint32_t)triangle_count);
    return m;
}

// The box is grown by more than the rounding of any corner in it.
static bool may_meet(const node *n, const float origin[3], const float direction[3], float t_min) {
    real margin =
        0x1p-22 * (length(minus(from(n->min), from(origin))) + length(minus(from(n->max), from(n->min))));
    span inside = EVERYWHERE;
    for (int i = 0; i < 3; i++) {
        inside = overlap(inside, slab((line){from(origin), from(direction)}, AXES[i], n->min[i] - margin,
                                      n->max[i] + margin));
    }
    return inside.enter.t <= inside.leave.t && inside.leave.t >= t_min;
}

static crossing nearer(crossing a, crossing b) {
    return b.t < a.t ? b : a;
}

static crossing first_in(const tree *m, const node *n, const float origin[3], const float direction[3],
                         float t_min) {
    crossing first = NO_CROSSING;
    if (!may_meet(n, origin, direction, t_min)) {
        return first;
    }
    if (n->children != 0) {
        return nearer(first_in(m, &m->nodes[n->children], origin, direction, t_min),
                      first_in(m, &m->nodes[n->children + 1], origin, direction, t_min));
    }
    for (uint32_t i = n->first; i < n->first + n->count; i++) {
        first = nearer(first, triangle(corner_of(m, i, 0), corner_of(m, i, 1), corner_of(m, i, 2), origin,
                                       direction, t_min));
    }
    return first;
}

static crossing mesh(const tree *m, const float origin[3], const float direction[3], float t_min) {
    return first_in(m, m->nodes, origin, direction, t_min);
}

int raygauge_mesh_any_hit(void *m, RAYGAUGE_RAY) {
    return mesh(m, origin, direction, t_min).t < t_max;
}

void raygauge_mesh_any_hit_batch(void *m, const raygauge_rays *rays, uint8_t *hit) {
    for (size_t i = 0; i < rays->count; i++) {
        const float origin[] = {rays->ox[i], rays->oy[i], rays->oz[i]};
        const float direction[] = {rays->dx[i], rays->dy[i], rays->dz[i]};
        hit[i] = (uint8_t)raygauge_mesh_any_hit(m, origin, direction, rays->t_min[i], rays->t_max[i]);
    }
}

// Used by sphere, box.
static float t_or_miss(crossing found, float t_max) {
    return found.t < t_max ? (float)found.t : t_max;
}

static float in_full(crossing found, float t_max, float normal[3], int *entering) {
    vector n = unit(found.normal);
    normal[0] = (float)n.x;
    normal[1] = (float)n.y;
    normal[2] = (float)n.z;
    *entering = found.entering;
    return t_or_miss(found, t_max);
}

enum { GROUP = 8 };

// A batch is taken as vector code takes it: whole groups first, and then the rest.
typedef struct group {
    size_t count;
    float origins[GROUP][3], directions[GROUP][3];
} group;

static group group_at(const raygauge_rays *rays, size_t first) {
    group g = {first + GROUP <= rays->count ? GROUP : rays->count % GROUP};
    const float *const columns[] = {rays->ox, rays->oy, rays->oz, rays->dx, rays->dy, rays->dz};
    for (size_t i = 0; i < g.count; i++) {
        for (int k = 0; k < 3; k++) {
            g.origins[i][k] = columns[k][first + i];
            g.directions[i][k] = columns[k + 3][first + i];
        }
    }
    return g;
}

#define EXPAND(...) __VA_ARGS__
#define DEFINE_FORMS(shape, parameters, ...)                                                                 \
    float raygauge_##shape##_hit(EXPAND parameters, RAYGAUGE_RAY) {                                          \
        return t_or_miss(shape(__VA_ARGS__, origin, direction, t_min), t_max);                               \
    }                                                                                                        \
    float raygauge_##shape##_full_hit(EXPAND parameters, RAYGAUGE_RAY, float normal[3], int *entering) {     \
        return in_full(shape(__VA_ARGS__, origin, direction, t_min), t_max, normal, entering);               \
    }                                                                                                        \
    void raygauge_##shape##_hit_batch(EXPAND parameters, const raygauge_rays *rays, float *t) {              \
        for (size_t first = 0; first < rays->count; first += GROUP) {                                        \
            group g = group_at(rays, first);                                                                 \
            for (size_t i = 0; i < g.count; i++) {                                                           \
                crossing found = shape(__VA_ARGS__, g.origins[i], g.directions[i], rays->t_min[first + i]);  \
                t[first + i] = t_or_miss(found, rays->t_max[first + i]);                                     \
            }                                                                                                \
        }                                                                                                    \
    }

// Left as it is.
DEFINE_FORMS(sphere, (const float centre[3], float radius), centre, radius)
DEFINE_FORMS(plane, (const float point[3], const float normal_of_plane[3]), point, normal_of_plane)
DEFINE_FORMS(box, (const float min[3], const float max[3]), min, max)
DEFINE_FORMS(infinite_cylinder, (const float point[3], const float axis[3], float radius), point, axis,
             radius)
DEFINE_FORMS(cylinder, (const float a[3], const float b[3], float radius), a, b, radius)
DEFINE_FORMS(capsule, (const float a[3], const float b[3], float radius), a, b, radius)
DEFINE_FORMS(triangle, (const float a[3], const float b[3], const float c[3]), a, b, c)
DEFINE_FORMS(torus, (const float centre[3], float major, float minor), centre, major, minor)
DEFINE_FORMS(cone, (const float apex[3], const float base[3], float radius), apex, base, radius)
DEFINE_FORMS(infinite_cone, (const float apex[3], const float axis[3], float degrees), apex, axis, degrees)
DEFINE_FORMS(rounded_box, (const float min[3], const float max[3], float radius), min, max, radius)
DEFINE_FORMS(rounded_cylinder, (const float a[3], const float b[3], float radius, float rounding), a, b,
             radius, rounding)
DEFINE_FORMS(disc, (const float centre[3], const float normal_of_disc[3], float radius), centre,
             normal_of_disc, radius)
DEFINE_FORMS(ellipsoid, (const float centre[3], const float radii[3]), centre, radii)
DEFINE_FORMS(quadric, (const float coefficients[10]), coefficients)
DEFINE_FORMS(conic, (const float vertex[3], const float axis[3], float c, float k, float aperture), vertex,
             axis, c, k, aperture)
DEFINE_FORMS(parallelogram, (const float corner[3], const float u[3], const float v[3]), corner, u, v)
DEFINE_FORMS(oriented_box, (const float centre[3], const float u[3], const float v[3], const float w[3]),
             centre, u, v, w)
DEFINE_FORMS(rounded_triangle, (const float a[3], const float b[3], const float c[3], float radius), a, b, c,
             radius)
DEFINE_FORMS(mesh, (void *mesh_tree), mesh_tree)

void raygauge_mesh_free(void *mesh_tree) {
    tree *m = mesh_tree;
    free(m->order);
    free(m->nodes);
    free(m);
}
