// The oriented box, from its centre: the overlap of three slabs, which need not be square to each other.
#include "oracle/geometry.h"

// More than any length in range, or its square.
static const double UNBOUNDED_LENGTH = 1e100;

static void prepare(body *b, const rg_definition *given) {
    b->anchor = exact3(given->oriented_box.centre);
    b->edges[0] = exact3(given->oriented_box.u);
    b->edges[1] = exact3(given->oriented_box.v);
    b->edges[2] = exact3(given->oriented_box.w);
    num heights[3];
    for (int i = 0; i < 3; i++) {
        vec across = cross(b->edges[(i + 1) % 3], b->edges[(i + 2) % 3]);
        num area = signed_by(estimate(dot(across, b->edges[i])) < 0 ? -1 : 1, norm(across));
        b->slabs.normals[i] = times(across, divide(exact(1), area));
        heights[i] = dot(b->slabs.normals[i], b->edges[i]);
    }
    b->slabs.heights = (vec){heights[0], heights[1], heights[2]};
}

static num beyond_slab(const body *b, vec point, int axis) {
    return sub(absolute(dot(point, b->slabs.normals[axis % 3])), component(b->slabs.heights, axis % 3));
}

static vec signed_vector(int sign, vec v) {
    return sign < 0 ? reversed(v) : v;
}

typedef struct from_face {
    num distance;
    vec way; // From about its nearest point.
} from_face;

static from_face face_distance(const body *b, const vec *point, int axis, int side) {
    vec normal = signed_vector(side, b->slabs.normals[axis]);
    num height = sub(dot(*point, normal), component(b->slabs.heights, axis));
    vec foot = minus(*point, times(normal, height));
    num beside = most(beyond_slab(b, foot, axis + 1), beyond_slab(b, foot, axis + 2));
    if (within(beside, 0)) {
        return (from_face){absolute(height), normal};
    }
    vec from_middle = minus(*point, signed_vector(side, b->edges[axis]));
    from_face nearest = {exact(UNBOUNDED_LENGTH), normal};
    for (int i = 0; i < 4; i++) {
        vec along = b->edges[(axis + 1 + i / 2) % 3];
        vec start = minus(signed_vector(i % 2 ? -1 : 1, b->edges[(axis + 2 - i / 2) % 3]), along);
        vec way = from_edge(minus(from_middle, start), plus(along, along));
        num distance2 = norm2(way);
        nearest.way = estimate(distance2) < estimate(nearest.distance) ? way : nearest.way;
        nearest.distance = least(nearest.distance, distance2);
    }
    nearest.distance = root(nearest.distance);
    nearest.distance = is_positive(beside) ? nearest.distance : hull(absolute(height), nearest.distance);
    return nearest;
}

// From outside, the nearest point is on a face whose plane the point is beyond.
static from_face from_box(const body *b, const vec *point) {
    num gaps[3];
    int sides[3];
    int widest = 0;
    for (int i = 0; i < 3; i++) {
        gaps[i] = beyond_slab(b, *point, i);
        sides[i] = estimate(dot(*point, b->slabs.normals[i])) < 0 ? -1 : 1;
        widest = estimate(gaps[i]) > estimate(gaps[widest]) ? i : widest;
    }
    from_face inside = {most(gaps[0], most(gaps[1], gaps[2])),
                        signed_vector(sides[widest], b->slabs.normals[widest])};
    if (within(inside.distance, 0)) {
        return inside;
    }
    from_face nearest = {exact(UNBOUNDED_LENGTH), inside.way};
    for (int i = 0; i < 3; i++) {
        if (!is_negative(gaps[i])) {
            from_face found = face_distance(b, point, i, sides[i]);
            nearest.way = estimate(found.distance) < estimate(nearest.distance) ? found.way : nearest.way;
            nearest.distance = least(nearest.distance, found.distance);
        }
    }
    return is_positive(inside.distance) ? nearest
                                        : (from_face){hull(inside.distance, nearest.distance), inside.way};
}

static num value(const body *b, const vec *point) {
    return from_box(b, point).distance;
}

static vec steepest(const body *b, const vec *point) {
    return from_box(b, point).way;
}

static num far_side(const body *b, const vec *origin) {
    num farthest2 = exact(0);
    for (int i = 0; i < 4; i++) {
        vec corner = plus(b->edges[0], plus(signed_vector(i & 1 ? -1 : 1, b->edges[1]),
                                            signed_vector(i & 2 ? -1 : 1, b->edges[2])));
        farthest2 = most(farthest2, add(norm2(corner), scaled(absolute(dot(corner, *origin)), 2)));
    }
    return root(add(farthest2, norm2(*origin)));
}

static num support(const body *b, const vec *n) {
    return add(absolute(dot(*n, b->edges[0])),
               add(absolute(dot(*n, b->edges[1])), absolute(dot(*n, b->edges[2]))));
}

static face face_at(const body *b, const vec *point, int index) {
    int side = index % 2 ? 1 : -1;
    return (face){face_distance(b, point, index / 2, side).distance,
                  signed_vector(side, b->slabs.normals[index / 2]), FLAT};
}

static num nearest(const body *b, const line *ray) {
    (void)b;
    return nearest_to_point(ray, exact3((rg_vec3){0}));
}

// The outline's sides are the shadows of the edges: one pair for each that the line is not along.
static num outline_depth(const body *b, const line *ray, num tolerance) {
    (void)tolerance;
    num depth = exact(UNBOUNDED_LENGTH);
    for (int i = 0; i < 3; i++) {
        vec across = cross(ray->direction, b->edges[i]);
        if (!within(norm(across), 0)) {
            across = direction_of(across, norm(across));
            depth = least(depth, sub(support(b, &across), absolute(dot(across, ray->origin))));
        }
    }
    return depth;
}

const geometry TYPED(oriented_box_geometry) = {.prepare = prepare,
                                               .value = value,
                                               .far_side = far_side,
                                               .support = support,
                                               .face_count = 6,
                                               .face = face_at,
                                               .steepest = steepest,
                                               .nearest = nearest,
                                               .outline_depth = outline_depth};
