// A triangle or a parallelogram, as CORNERS is 3 or 4, in the plane z = 0 and facing +z. Its longest edge
// runs from the origin along x for the body's length, and its last vertex is the corner.
#ifndef ORACLE_POLYGON_TEMPLATE_H
#define ORACLE_POLYGON_TEMPLATE_H

#include "oracle/geometry.h"

// Each edge runs from its vertex to the next.
static void prepare_polygon(body *b, const vec vertices[CORNERS], const vec edges[CORNERS]) {
    int base = 0;
    for (int i = 1; i < CORNERS; i++) {
        base = estimate(norm2(edges[i])) > estimate(norm2(edges[base])) ? i : base;
    }
    b->anchor = vertices[base];
    b->corner = exact3((rg_vec3){0});
    vec to_last = reversed(edges[(base + CORNERS - 1) % CORNERS]);
    set_axis(b, edges[base]);
    if (!b->rotated) {
        return;
    }
    vec normal = cross(edges[base], to_last);
    num area = norm(normal);
    // One that is only a segment may face any way across it.
    vec z = within(area, 0) ? b->frame[0] : times(normal, divide(exact(1), area));
    b->frame[0] = b->frame[2];
    b->frame[1] = cross(z, b->frame[0]);
    b->frame[2] = z;
    b->corner = (vec){dot(to_last, b->frame[0]), divide(area, b->length), exact(0)};
}

static vec vertex(const body *b, int index) {
    index %= CORNERS;
    if (index < 2) {
        return (vec){index == 1 ? b->length : exact(0), exact(0), exact(0)};
    }
    return index == CORNERS - 1 ? b->corner : (vec){add(b->corner.x, b->length), b->corner.y, exact(0)};
}

static vec edge_from(const body *b, int index) {
    return minus(vertex(b, index + 1), vertex(b, index));
}

typedef struct placement {
    num inward;   // Positive if the point is over the polygon, negative if not.
    num rim2;     // The squared distance to the rim, in the plane.
    vec from_rim; // From about the nearest point of the rim.
} placement;

static placement place(const body *b, const vec *point) {
    // Without the range of x, a segment's whole line would count as over it.
    placement found = {.inward = least(sub(point->x, least(b->corner.x, exact(0))),
                                       sub(most(vertex(b, 2).x, b->length), point->x))};
    for (int i = 0; i < CORNERS; i++) {
        vec edge = edge_from(b, i);
        vec offset = minus(*point, vertex(b, i));
        num length2 = add(square(edge.x), square(edge.y));
        num along = add(mul(offset.x, edge.x), mul(offset.y, edge.y));
        num share = is_positive(length2) ? clamped(divide(along, length2), exact(0), exact(1))
                                         : hull(exact(0), exact(1));
        vec from_edge = {sub(offset.x, mul(share, edge.x)), sub(offset.y, mul(share, edge.y)), point->z};
        num distance2 = add(square(from_edge.x), square(from_edge.y));
        if (i == 0 || estimate(distance2) < estimate(found.rim2)) {
            found.from_rim = from_edge;
        }
        found.rim2 = i == 0 ? distance2 : least(found.rim2, distance2);
        found.inward = least(found.inward, sub(mul(edge.x, offset.y), mul(edge.y, offset.x)));
    }
    return found;
}

static num value(const body *b, const vec *point) {
    placement found = place(b, point);
    if (is_positive(found.inward)) {
        return absolute(point->z);
    }
    return root(add(square(point->z), within(found.inward, 0) ? found.rim2 : hull(exact(0), found.rim2)));
}

static num far_side(const body *b, const vec *origin) {
    num farthest2 = norm2(*origin);
    for (int i = 1; i < CORNERS; i++) {
        farthest2 = most(farthest2, norm2(minus(*origin, vertex(b, i))));
    }
    return root(farthest2);
}

static num support(const body *b, const vec *n) {
    num greatest = positive_part(mul(n->x, b->length));
    for (int i = 2; i < CORNERS; i++) {
        greatest = most(greatest, dot(*n, vertex(b, i)));
    }
    return greatest;
}

static face only_face(const body *b, const vec *point, int index) {
    (void)index;
    return (face){value(b, point), coordinate_axis(2), FLAT};
}

static vec steepest(const body *b, const vec *point) {
    placement found = place(b, point);
    // On the rim itself, what is left of from_rim is rounding, and the plane's normal serves.
    return estimate(found.inward) > 0 || !is_positive(found.rim2)
               ? (vec){exact(0), exact(0), exact(estimate(point->z) < 0 ? -1 : 1)}
               : found.from_rim;
}

// The polygon's least width as seen from direction v: negative if that shows its back.
static num width_from(const body *b, vec v) {
    num longest2 = exact(0);
    for (int i = 0; i < CORNERS; i++) {
        longest2 = most(longest2, norm2(cross(v, edge_from(b, i))));
    }
    num most_width = b->corner.y;
    return is_positive(longest2) ? divide(mul(mul(b->length, b->corner.y), v.z), root(longest2))
                                 : hull(neg(most_width), most_width);
}

static num outline_depth(const body *b, const line *ray, num tolerance) {
    vec d = ray->direction;
    num width = least(b->corner.y, divide(mul(b->length, absolute(d.z)), ray->speed));
    if (within(width, high(tolerance))) {
        return hull(exact(0), width);
    }
    num depth = width;
    for (int i = 0; i < CORNERS; i++) {
        vec across = cross(d, edge_from(b, i));
        num inward = divide(dot(minus(ray->origin, vertex(b, i)), across), norm(across));
        if (!is_positive(d.z)) {
            inward = is_negative(d.z) ? neg(inward) : hull(inward, neg(inward));
        }
        depth = least(depth, inward);
    }
    return depth;
}

// Moving each vertex by e can level heights that differ by 2e, and can turn over a width of 2e.
static num claim_movement(const body *b, const line *ray, const claim *claimed) {
    num movement = exact(0);
    if (claimed->has_normal) {
        vec back = reversed(claimed->normal);
        num spread = add(support(b, &claimed->normal), support(b, &back));
        movement = most(spread, neg(width_from(b, claimed->normal)));
    }
    if (claimed->facing != 0) {
        movement = most(movement, signed_by(-claimed->facing, width_from(b, ray->direction)));
    }
    return halved(movement);
}

#define POLYGON_GEOMETRY(prepare_shape)                                                                      \
    {.sheet = true,                                                                                          \
     .prepare = prepare_shape,                                                                               \
     .value = value,                                                                                         \
     .far_side = far_side,                                                                                   \
     .support = support,                                                                                     \
     .face_count = 1,                                                                                        \
     .face = only_face,                                                                                      \
     .steepest = steepest,                                                                                   \
     .nearest = nearest_to_plane,                                                                            \
     .outline_depth = outline_depth,                                                                         \
     .claim_movement = claim_movement}

#endif
