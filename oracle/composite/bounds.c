#include "bounds.h"

static const aligned_box EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
static const aligned_box NOWHERE = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

// A part's frame in the world's: its point p lies at origin + scale * sum of p[k] * axes[k].
typedef struct frame {
    double origin[3], axes[3][3], scale;
    double stretch; // The axes shorten nothing, and lengthen nothing by more.
} frame;

static const frame WORLD = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .scale = 1, .stretch = 1};

static bool is_bounded(const aligned_box *box) {
    return isfinite(diagonal_of(box));
}

static frame frame_within(const part *p, const frame *outer) {
    frame inner = *outer;
    inner.scale *= p->op == SCALE || p->op == AFFINE ? p->amount : 1;
    inner.stretch *= p->op == AFFINE ? p->stretch : 1;
    number_mark mark = mark_numbers();
    body room;
    const body *turn = p->op == TURN ? body_of(p, &room) : nullptr;
    for (int world = 0; world < 3; world++) {
        for (int k = 0; k < 3; k++) {
            inner.origin[world] += outer->scale * p->by[k] * outer->axes[k][world];
            if (p->op == AFFINE) {
                const float (*m)[4] = p->node->as.transform.matrix;
                inner.axes[k][world] = (m[0][k] * outer->axes[0][world] + m[1][k] * outer->axes[1][world] +
                                        m[2][k] * outer->axes[2][world]) /
                                       p->amount;
            } else if (turn) {
                vec column = {exact(outer->axes[0][world]), exact(outer->axes[1][world]),
                              exact(outer->axes[2][world])};
                inner.axes[k][world] = estimate(dot(turn->frame[k], column));
            }
        }
    }
    rewind_numbers(mark);
    return inner;
}

static aligned_box leaf_box(const rg_node *leaf) {
    number_mark mark = mark_numbers();
    body b;
    make_body(&b, &(rg_shape){leaf->kind, .as = leaf->as.leaf});
    aligned_box box = EVERYWHERE;
    for (int axis = 0; axis < 3 && !b.geometry->unbounded; axis++) {
        vec forward = into_frame(&b, coordinate_axis(axis));
        vec backward = reversed(forward);
        box.lower[axis] = estimate(sub(component(b.anchor, axis), b.geometry->support(&b, &backward)));
        box.upper[axis] = estimate(add(component(b.anchor, axis), b.geometry->support(&b, &forward)));
    }
    rewind_numbers(mark);
    return box;
}

// How far a box of these half-sides in the frame reaches along one of the world's axes.
static double reach_along(const frame *f, const double half[3], int axis) {
    return f->scale * (half[0] * fabs(f->axes[0][axis]) + half[1] * fabs(f->axes[1][axis]) +
                       half[2] * fabs(f->axes[2][axis]));
}

// Rounded outward by an ulp of binary32, so that boxes which touch also meet.
static aligned_box placed(const aligned_box *own, const frame *f, double growth) {
    if (!is_bounded(own)) {
        return EVERYWHERE;
    }
    double half[3];
    for (int k = 0; k < 3; k++) {
        half[k] = (own->upper[k] - own->lower[k]) / 2;
    }
    aligned_box box;
    for (int axis = 0; axis < 3; axis++) {
        double centre = f->origin[axis];
        for (int k = 0; k < 3; k++) {
            centre += f->scale * (own->lower[k] + half[k]) * f->axes[k][axis];
        }
        double reach = reach_along(f, half, axis) + fmax(growth, 0) * f->stretch;
        reach += 0x1p-23 * (fabs(centre) + reach);
        box.lower[axis] = centre - reach;
        box.upper[axis] = centre + reach;
    }
    return box;
}

static aligned_box around_both(aligned_box a, const aligned_box *b) {
    for (int axis = 0; axis < 3; axis++) {
        a.lower[axis] = fmin(a.lower[axis], b->lower[axis]);
        a.upper[axis] = fmax(a.upper[axis], b->upper[axis]);
    }
    return a;
}

// Where they do not meet, the first stands, unless the second is clearly smaller.
static aligned_box common_to(aligned_box a, const aligned_box *b) {
    aligned_box common;
    bool meets = true;
    for (int axis = 0; axis < 3; axis++) {
        common.lower[axis] = fmax(a.lower[axis], b->lower[axis]);
        common.upper[axis] = fmin(a.upper[axis], b->upper[axis]);
        meets &= common.lower[axis] <= common.upper[axis];
    }
    if (meets) {
        return common;
    }
    return is_bounded(&a) && is_bounded(b) && diagonal_of(b) < 0.99 * diagonal_of(&a) ? *b : a;
}

static aligned_box level_box(const part *p, const frame *f, int polarity, double level);

static aligned_box box_of_operands(const part *p, const frame *f, int polarity, double level, bool in_all) {
    aligned_box box = level_box(p->children, f, polarity, level);
    for (size_t i = 1; i < p->count; i++) {
        aligned_box other = level_box(&p->children[i], f, polarity, level);
        box = in_all ? common_to(box, &other) : around_both(box, &other);
    }
    return box;
}

static aligned_box elongated(aligned_box box, const frame *f, rg_vec3 by) {
    for (int axis = 0; axis < 3; axis++) {
        double reach = reach_along(f, (double[]){by.x, by.y, by.z}, axis);
        box.lower[axis] -= reach;
        box.upper[axis] += reach;
    }
    return box;
}

// A box about the points where polarity * value <= level, in the world's units.
static aligned_box level_box(const part *p, const frame *f, int polarity, double level) {
    switch (p->op) {
    case ABSENT:
        return polarity > 0 ? NOWHERE : EVERYWHERE;
    case NOISE:
        return EVERYWHERE;
    case LEAF: {
        aligned_box own = polarity > 0 ? leaf_box(p->node) : EVERYWHERE;
        return placed(&own, f, level);
    }
    case NEGATE:
        return level_box(p->children, f, -polarity, level);
    case LOWER:
        return level_box(p->children, f, polarity, level + polarity * f->scale * p->amount);
    case SHELL: {
        // The wall is near the surface of a solid, or of what the solid is the complement of.
        aligned_box box = polarity > 0 ? level_box(p->children, f, 1, level) : EVERYWHERE;
        return polarity < 0 || is_bounded(&box) ? box : level_box(p->children, f, -1, level);
    }
    case LEAST:
    case GROUP:
        // A blend lies at most a quarter of its radius below the least of its operands.
        return box_of_operands(p, f, polarity, level + (polarity > 0 ? f->scale * p->amount / 4 : 0),
                               polarity < 0);
    case ELONGATE:
        return elongated(level_box(p->children, f, polarity, level), f, p->node->as.elongate.by);
    case SUM: {
        if (p->children[1].op != NOISE || p->amount != 1) {
            return box_of_operands(p, f, polarity, level, false);
        }
        // An octave of Perlin's noise stays under 1.05 of its amplitude.
        double octaves = 2 - ldexp(2, -(int)p->node->as.displace.octaves);
        return level_box(p->children, f, polarity,
                         level + 1.05 * octaves * f->scale * p->node->as.displace.amplitude);
    }
    default: {
        frame inner = frame_within(p, f);
        return level_box(p->children, &inner, polarity, level);
    }
    }
}

aligned_box bounding_box_of(const part *root) {
    return level_box(root, &WORLD, 1, 0);
}

double smallest_feature(const rg_node *node) {
    double smallest = INFINITY;
    if (node->operation == RG_LEAF) {
        aligned_box box = leaf_box(node);
        smallest = diagonal_of(&box);
    } else if (node->operation == RG_NOISE || node->operation == RG_DISPLACE) {
        smallest = 16.0 * node->as.noise.wavelength;
    }
    for (size_t i = 0; i < node->part_count; i++) {
        smallest = fmin(smallest, smallest_feature(&node->parts[i]));
    }
    return smallest * least_factor(node);
}
