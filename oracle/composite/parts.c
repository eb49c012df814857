#include "parts.h"

#include <string.h>

static void make_turn(body *b, const rg_node *node) {
    vec axis = exact3(node->as.rotate.axis);
    axis = times(axis, divide(exact(1), norm(axis)));
    bool rotates = node->operation == RG_ROTATE;
    num sine = rotates ? sine_of_degrees(node->as.rotate.degrees, 0) : exact(0);
    num cosine = rotates ? sine_of_degrees(node->as.rotate.degrees, 1) : exact(1);
    *b = (body){.rotated = true};
    for (int i = 0; i < 3; i++) {
        vec own = coordinate_axis(i);
        vec along = times(axis, component(axis, i));
        b->frame[i] = plus(plus(times(minus(own, along), cosine), times(cross(axis, own), sine)),
                           rotates ? along : reversed(along));
    }
}

static vec column_of(const rg_node *transform, int index) {
    const float (*m)[4] = transform->as.transform.matrix;
    return exact3((rg_vec3){m[0][index], m[1][index], m[2][index]});
}

static void make_inverse(body *b, const rg_node *transform) {
    *b = (body){.rotated = true};
    for (int i = 0; i < 3; i++) {
        vec cofactors = cross(column_of(transform, (i + 1) % 3), column_of(transform, (i + 2) % 3));
        b->frame[i] = times(cofactors, divide(exact(1), dot(cofactors, column_of(transform, i))));
    }
}

// The largest singular value. Of the Gram matrix's nth power, the nth root of the trace is within a factor of
// 3^(1/n) of the largest eigenvalue, and n is doubled until that is lost in rounding.
static double greatest_factor(const vec vectors[3]) {
    double m[9];
    for (int i = 0; i < 9; i++) {
        m[i] = estimate(dot(vectors[i / 3], vectors[i % 3]));
    }
    double log_of_eigenvalue = 0;
    for (int doublings = 0; doublings < 54; doublings++) {
        double trace = m[0] + m[4] + m[8];
        log_of_eigenvalue += ldexp(log2(trace), -doublings);
        double squared[9] = {0};
        for (int i = 0; i < 27; i++) {
            squared[i / 3] += m[i / 9 * 3 + i % 3] / trace * (m[i % 3 * 3 + i / 3 % 3] / trace);
        }
        memcpy(m, squared, sizeof m);
    }
    return exp2(log_of_eigenvalue / 2);
}

void set_factors(part *p, const rg_node *transform) {
    number_mark mark = mark_numbers();
    body inverse;
    make_inverse(&inverse, transform);
    p->amount = 1 / greatest_factor(inverse.frame);
    p->stretch = fmax(
        greatest_factor((vec[]){column_of(transform, 0), column_of(transform, 1), column_of(transform, 2)}) /
            p->amount,
        1);
    rewind_numbers(mark);
}

double least_factor(const rg_node *node) {
    if (node->operation != RG_TRANSFORM) {
        return node->operation == RG_SCALE ? node->as.scale.factor : 1;
    }
    part matrix;
    set_factors(&matrix, node);
    return matrix.amount;
}

void make_part_body(const part *p, body *b) {
    if (p->op == TURN) {
        make_turn(b, p->node);
    } else if (p->op == AFFINE) {
        make_inverse(b, p->node);
    } else {
        make_body(b, &(rg_shape){p->node->kind, .as = p->node->as.leaf});
    }
}

const body *body_of(const part *p, body *room) {
    if (working_bits() > 53) {
        make_part_body(p, room);
        return room;
    }
    return &p->cached;
}

vec direction_within(const part *p, const body *matrix, vec direction) {
    if (p->op == SCALE) {
        return times(direction, divide(exact(1), exact(p->amount)));
    }
    return has_matrix(p) ? into_frame(matrix, direction) : direction;
}

static vec normal_in_part(const part *p, vec in_world) {
    const part *above = p->parent;
    if (!above) {
        return in_world;
    }
    vec n = normal_in_part(above, in_world);
    if (above->op == AFFINE) {
        return (vec){dot(n, column_of(above->node, 0)), dot(n, column_of(above->node, 1)),
                     dot(n, column_of(above->node, 2))};
    }
    body room;
    return above->op == TURN ? into_frame(body_of(above, &room), n) : n;
}

vec blurred_normal(const part *p, rg_vec3 given, double factor) {
    num blur = hull(exact(-4 * factor * unit_roundoff()), exact(4 * factor * unit_roundoff()));
    vec own = normal_in_part(p, plus(exact3(given), (vec){blur, blur, blur}));
    return direction_of(own, norm(own));
}

vec normal_in_world(const part *p, vec own) {
    for (const part *above = p->parent; above; above = above->parent) {
        body room;
        own = has_matrix(above) ? out_of_frame(body_of(above, &room), own) : own;
    }
    return own;
}
