#include "parts.h"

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

void make_part_body(const part *p, body *b) {
    if (p->op == TURN) {
        make_turn(b, p->node);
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
