#include "assembly.h"

#include "base/memory.h"
#include "bounds.h"
#include "offsets.h"
#include "oracle/internal.h"
#include "oracle/mesh/shells.h"

#include <stdlib.h>

typedef struct growing {
    assembly *whole;
    uint32_t primitives;
    double scale, stretch, transforms, offsets;
    const bool *is_joined; // For each primitive.
    bool in_marched_part;
    bool in_chain; // Of offsets, transforms and annuli. Its topmost node says whether it may be marched.
} growing;

static const bounding_ball NO_BALL = {{0, 0, 0}, INFINITY};

// Bounds for one octave of amplitude and wavelength 1. Along an axis its slope is at most 1 from the
// gradients, and 15/8 from the fade times 4 from the ramps.
static const double NOISE_SIZE = 2;
static const double NOISE_STEEPNESS = 15;

static void make_children(part *p, part_op op, size_t count) {
    p->op = op;
    p->count = count;
    p->children = zeroed(count, sizeof *p->children);
}

static part *wrap(part *p, part_op op) {
    make_children(p, op, 1);
    return p->children;
}

static double distance_between(const double a[3], const double b[3]) {
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

static bounding_ball around_both(bounding_ball a, bounding_ball b) {
    double apart = distance_between(a.centre, b.centre);
    if (apart + b.radius <= a.radius || apart + a.radius <= b.radius) {
        return a.radius > b.radius ? a : b;
    }
    bounding_ball both = {.radius = (apart + a.radius + b.radius) / 2};
    for (int i = 0; i < 3; i++) {
        both.centre[i] = a.centre[i] + (b.centre[i] - a.centre[i]) * (both.radius - a.radius) / apart;
    }
    return both;
}

static bounding_ball leaf_ball(const part *p, bool as_extent) {
    number_mark mark = mark_numbers();
    body room;
    const body *b = body_of(p, &room);
    vec centre = exact3((rg_vec3){0});
    if (!b->geometry->unbounded) {
        num middles[3];
        for (int i = 0; i < 3; i++) {
            vec forward = into_frame(b, coordinate_axis(i));
            vec backward = reversed(forward);
            middles[i] =
                middle(halved(sub(b->geometry->support(b, &forward), b->geometry->support(b, &backward))));
        }
        centre = (vec){middles[0], middles[1], middles[2]};
    }
    vec local = into_frame(b, centre);
    centre = plus(centre, b->anchor);
    bounding_ball found = {{estimate(centre.x), estimate(centre.y), estimate(centre.z)},
                           high(b->geometry->far_side(b, &local))};
    found = b->geometry->unbounded && !as_extent ? NO_BALL : found;
    rewind_numbers(mark);
    return found;
}

static bounding_ball mapped_ball(const part *p, bounding_ball inner) {
    number_mark mark = mark_numbers();
    body room;
    const body *turn = p->op == TURN ? body_of(p, &room) : nullptr;
    double factor = p->op == SCALE ? p->amount : 1;
    bounding_ball outer = {.radius = inner.radius * (p->op == AFFINE ? p->amount * p->stretch : factor)};
    for (int i = 0; i < 3; i++) {
        outer.centre[i] = p->by[i] + (has_matrix(p) ? 0 : inner.centre[i] * factor);
        for (int k = 0; k < 3 && has_matrix(p); k++) {
            outer.centre[i] +=
                (turn ? estimate(component(turn->frame[k], i)) : p->node->as.transform.matrix[i][k]) *
                inner.centre[k];
        }
    }
    rewind_numbers(mark);
    return outer;
}

static double growth_of(const part *p) {
    rg_vec3 by = p->node->as.elongate.by;
    switch (p->op) {
    case LOWER:
        return fabs(p->amount);
    case LEAST:
        return p->amount / 4;
    case ELONGATE:
        return distance_between((double[]){by.x, by.y, by.z}, NO_BALL.centre);
    case SUM:
        return p->amount == 1 ? 2 * NOISE_SIZE * p->node->as.displace.amplitude : 0;
    default:
        return 0;
    }
}

// With a polarity of 1 or -1, a ball under that times the value. With 0, a ball about all the parts.
static bounding_ball ball_of(const part *p, int polarity) {
    if (p->op == ABSENT) {
        return polarity < 0 ? NO_BALL : (bounding_ball){{0, 0, 0}, 0};
    }
    if (p->op == LEAF || p->op == NOISE) {
        if (polarity == 0 && p->op == NOISE) {
            return (bounding_ball){{0, 0, 0}, p->node->as.noise.wavelength};
        }
        return polarity < 0 || p->op == NOISE ? NO_BALL : leaf_ball(p, polarity == 0);
    }
    if (p->op == GROUP && polarity > 0 && p->floor.radius > 0) {
        return p->floor;
    }
    bounding_ball found = p->op == SHELL && polarity < 0
                              ? NO_BALL
                              : ball_of(p->children, p->op == NEGATE ? -polarity : polarity);
    bool any_will_do = polarity < 0 && (p->op == LEAST || p->op == GROUP);
    for (size_t i = 1; i < p->count && !(p->op == SUM && p->amount == 1); i++) {
        bounding_ball other = ball_of(&p->children[i], polarity);
        bounding_ball smaller = other.radius < found.radius ? other : found;
        found = any_will_do ? smaller : around_both(found, other);
    }
    found = is_map(p) ? mapped_ball(p, found) : found;
    // A stretched value falls behind the distance to any ball.
    found.radius = p->op == AFFINE && polarity != 0 && found.radius > 0 ? INFINITY : found.radius;
    found.radius += p->op == GROUP ? 0 : growth_of(p);
    return found;
}

static int by_position(const void *a, const void *b, void *axis) {
    const part *first = a;
    const part *second = b;
    double x = first->floor.centre[*(const int *)axis];
    double y = second->floor.centre[*(const int *)axis];
    return x != y ? (x > y) - (x < y)
                  : (first->primitive > second->primitive) - (first->primitive < second->primitive);
}

// Splits many operands into two groups, along each axis in turn.
static void group_operands(part *p, int axis) {
    if (p->count <= 4) {
        return;
    }
    qsort_r(p->children, p->count, sizeof *p->children, by_position, &axis);
    part *operands = p->children;
    size_t sizes[] = {p->count / 2, p->count - p->count / 2};
    make_children(p, p->op, 2);
    for (size_t half = 0; half < 2; half++) {
        part *group = &p->children[half];
        make_children(group, GROUP, sizes[half]);
        group->node = p->node;
        for (size_t i = 0; i < sizes[half]; i++) {
            group->children[i] = operands[half * sizes[0] + i];
        }
        group_operands(group, (axis + 1) % 3);
        group->floor = group->children[0].floor;
        for (size_t i = 1; i < group->count; i++) {
            group->floor = around_both(group->floor, group->children[i].floor);
        }
    }
    free(operands);
}

static void grow(part *p, const rg_node *node, growing *g);

static void grow_under(part *p, part_op op, const rg_node *node, const rg_node *inner, growing *g) {
    growing deeper = *g;
    p->node = node;
    p->op = op;
    // A matrix both moves and turns.
    deeper.transforms += is_map(p) + (op == AFFINE);
    deeper.offsets += g->scale * g->stretch * distance_between(p->by, NO_BALL.centre);
    deeper.scale *= op == SCALE || op == AFFINE ? p->amount : 1;
    deeper.stretch *= op == AFFINE ? p->stretch : 1;
    g->whole->stretch = fmax(g->whole->stretch, deeper.stretch);
    g->whole->transforms = fmax(g->whole->transforms, deeper.transforms);
    g->whole->offsets = fmax(g->whole->offsets, deeper.offsets);
    grow(wrap(p, op), inner, &deeper);
    if (has_matrix(p) && working_bits() <= 53) {
        make_part_body(p, &p->cached);
    }
    g->primitives = deeper.primitives;
}

static void grow_moved(part *p, double x, double y, double z, const rg_node *node, growing *g) {
    p->by[0] = x;
    p->by[1] = y;
    p->by[2] = z;
    grow_under(p, MOVE, node, node->parts, g);
}

static void grow_operands(part *p, const rg_node *node, growing *g) {
    rg_operation op = node->operation;
    bool smooth = op >= RG_SMOOTH_UNION && op <= RG_SMOOTH_DIFFERENCE;
    op = smooth ? op - RG_SMOOTH_UNION + RG_UNION : op;
    g->whole->exact_outside &= !smooth && (op == RG_UNION || op == RG_REPEAT);
    p = op == RG_INTERSECTION || op == RG_DIFFERENCE ? wrap(p, NEGATE) : p;
    p->node = node;
    p->amount = smooth ? node->as.smooth.radius : 0;
    rg_vec3 counts = op == RG_REPEAT ? node->as.repeat.count : (rg_vec3){(float)node->part_count, 1, 1};
    make_children(p, LEAST, (size_t)counts.x * (size_t)counts.y * (size_t)counts.z);
    for (size_t i = 0; i < p->count; i++) {
        part *child = &p->children[i];
        size_t cell[] = {i % (size_t)counts.x, i / (size_t)counts.x % (size_t)counts.y,
                         i / (size_t)counts.x / (size_t)counts.y};
        rg_vec3 period = node->as.repeat.period;
        uint32_t first = g->primitives;
        if (op == RG_REPEAT) {
            grow_moved(child, (double)cell[0] * period.x, (double)cell[1] * period.y,
                       (double)cell[2] * period.z, node, g);
        } else if (op == RG_INTERSECTION || (op == RG_DIFFERENCE && i == 0)) {
            grow_under(child, NEGATE, node, &node->parts[i], g);
        } else {
            grow(child, &node->parts[i], g);
        }
        child->primitive = first;
        child->floor = ball_of(child, 1);
    }
    group_operands(p, 0);
}

static void grow_sum(part *p, const rg_node *node, growing *g) {
    bool blurs = node->operation == RG_BLUR;
    make_children(p, SUM, blurs ? 6 : 2);
    p->amount = blurs ? 6 : 1;
    if (!blurs) {
        grow(p->children, node->parts, g);
        p->children[1] = (part){NOISE, .node = node, .has_solid = true};
    }
    uint32_t first = g->primitives;
    for (int i = 0; i < 6 && blurs; i++) {
        double by = i % 2 ? node->as.blur.by : -node->as.blur.by;
        g->primitives = first;
        grow_moved(&p->children[i], i / 2 == 0 ? by : 0, i / 2 == 1 ? by : 0, i / 2 == 2 ? by : 0, node, g);
    }
}

static bool is_transform_or_offset(rg_operation op) {
    return op == RG_COMPLEMENT || op == RG_OFFSET || rg_is_transform(op);
}

// Whether a chain of offsets, transforms and annuli needs no march of its own: its offsets cancel, or it has
// at most one annulus, ends in a leaf, and each of its surfaces is again that of a simple shape.
static bool is_exact_chain(const rg_node *node) {
    // The surfaces are the levels middle +- spread of the value of the node reached so far.
    double middle = 0;
    double spread = 0;
    double scale = 1;
    int annuli = 0;
    for (; is_transform_or_offset(node->operation) || node->operation == RG_ANNULUS; node = node->parts) {
        if (node->operation == RG_ANNULUS) {
            spread = fabs(middle + scale * node->as.annulus.half_thickness);
            middle = 0;
            annuli++;
        }
        middle += node->operation == RG_OFFSET ? scale * node->as.offset.by : 0;
        middle = node->operation == RG_COMPLEMENT ? -middle : middle;
        scale *= least_factor(node);
    }
    if (annuli == 0 && middle == 0) {
        return true;
    }
    if (node->operation != RG_LEAF || annuli > 1 || !has_grown_body(node->kind)) {
        return false;
    }
    // A cone that grows gets a round tip.
    return (node->kind != RG_CONE && node->kind != RG_INFINITE_CONE) || middle + spread <= 0;
}

// Whether the rules allow this node to be marched as a whole.
static bool may_be_marched(const rg_node *node) {
    rg_operation op = node->operation;
    if (op == RG_OFFSET || op == RG_ANNULUS) {
        return !is_exact_chain(node);
    }
    return op != RG_LEAF && !(op >= RG_UNION && op <= RG_DIFFERENCE) && !is_transform_or_offset(op) &&
           op != RG_REPEAT;
}

static void grow_operation(part *p, const rg_node *node, growing *g) {
    static const part_op WRAPPERS[RG_OPERATION_COUNT] = {[RG_COMPLEMENT] = NEGATE, [RG_ROTATE] = TURN,
                                                         [RG_REFLECT] = TURN,      [RG_SCALE] = SCALE,
                                                         [RG_OFFSET] = LOWER,      [RG_ELONGATE] = ELONGATE};
    rg_operation op = node->operation;
    if (op < RG_UNION) {
        part_op leaf_op = rg_is_sheet(node) ? ABSENT : LEAF;
        p->op = op == RG_LEAF ? leaf_op : NOISE;
        p->has_solid = p->op != ABSENT;
        p->has_instance = p->op == ABSENT && !g->is_joined[g->primitives];
        g->primitives++;
        g->whole->solids += p->has_solid;
        g->whole->has_sheet_instances |= p->has_instance;
        g->whole->has_custom |= op == RG_CUSTOM;
        if ((p->op == LEAF || p->has_instance) && working_bits() <= 53) {
            make_part_body(p, &p->cached);
        }
        g->whole->has_many_parts |= g->primitives > 1;
        if (p->op == LEAF) {
            g->whole->least_radius = fmin(g->whole->least_radius, g->scale * leaf_ball(p, true).radius);
        }
    } else if (op == RG_TRANSLATE) {
        grow_moved(p, node->as.translate.by.x, node->as.translate.by.y, node->as.translate.by.z, node, g);
    } else if (op == RG_TRANSFORM) {
        set_factors(p, node);
        for (int i = 0; i < 3; i++) {
            p->by[i] = node->as.transform.matrix[i][3];
        }
        grow_under(p, AFFINE, node, node->parts, g);
    } else if (op == RG_ANNULUS) {
        p->amount = node->as.annulus.half_thickness;
        grow_under(wrap(p, LOWER), SHELL, node, node->parts, g);
    } else if (op == RG_BLUR || op == RG_DISPLACE) {
        grow_sum(p, node, g);
    } else if (WRAPPERS[op] != LEAF) {
        p->amount = node->as.offset.by;
        grow_under(p, WRAPPERS[op], node, node->parts, g);
    } else {
        grow_operands(p, node, g);
    }
}

static double least_width(const rg_node *leaf) {
    number_mark mark = mark_numbers();
    body b;
    make_body(&b, &(rg_shape){leaf->kind, .as = leaf->as.leaf});
    vec halves = leaf->kind == RG_ORIENTED_BOX ? b.slabs.heights : b.corner;
    double width =
        2 *
        estimate(leaf->kind == RG_ROUNDED_TRIANGLE ? b.radius : least(halves.x, least(halves.y, halves.z)));
    rewind_numbers(mark);
    return width;
}

static double own_thickness(const rg_node *node) {
    const rg_definition *leaf = &node->as.leaf;
    if (node->operation == RG_ANNULUS) {
        return 2.0 * node->as.annulus.half_thickness;
    }
    if (node->operation == RG_LEAF && node->kind == RG_MESH && !rg_is_sheet(node)) {
        return index_of(leaf->mesh)->solid->thinnest;
    }
    if (node->operation == RG_LEAF &&
        (node->kind == RG_ELLIPSOID || node->kind == RG_ORIENTED_BOX || node->kind == RG_ROUNDED_TRIANGLE)) {
        return least_width(node);
    }
    bool is_box = node->kind == RG_BOX || node->kind == RG_ROUNDED_BOX;
    bool has_ends = node->kind == RG_CYLINDER || node->kind == RG_ROUNDED_CYLINDER || node->kind == RG_CONE;
    if (node->operation != RG_LEAF || !(is_box || has_ends)) {
        return INFINITY;
    }
    double sides[] = {(double)leaf->box.max.x - leaf->box.min.x, (double)leaf->box.max.y - leaf->box.min.y,
                      (double)leaf->box.max.z - leaf->box.min.z};
    return is_box ? fmin(sides[0], fmin(sides[1], sides[2])) : distance_between(sides, NO_BALL.centre);
}

// Inside such a torus, the value is only a bound.
static bool overlaps_itself(const rg_node *leaf) {
    return leaf->kind == RG_TORUS && leaf->as.leaf.torus.minor > leaf->as.leaf.torus.major;
}

static void grow(part *p, const rg_node *node, growing *g) {
    rg_operation op = node->operation;
    *p = (part){.node = node, .primitive = g->primitives};
    bool was_in_marched_part = g->in_marched_part;
    bool was_in_chain = g->in_chain;
    bool moves_surface = op == RG_OFFSET || op == RG_ANNULUS;
    g->in_chain = moves_surface || (was_in_chain && is_transform_or_offset(op));
    if (!was_in_marched_part && !(was_in_chain && moves_surface) && may_be_marched(node)) {
        double feature = smallest_feature(node);
        p->scale = isfinite(feature) ? g->scale * feature : 1;
        g->in_marched_part = true;
        g->whole->largest_scale = fmax(g->whole->largest_scale, p->scale);
    }
    double thickness = g->in_marched_part ? INFINITY : g->scale * own_thickness(node);
    g->whole->exact_outside &=
        (op == RG_LEAF && node->kind != RG_QUADRIC) || (op >= RG_UNION && op <= RG_SMOOTH_DIFFERENCE) ||
        (op >= RG_TRANSLATE && op <= RG_SCALE) || op == RG_REPEAT ||
        (op == RG_ANNULUS && node->parts->operation == RG_LEAF && !overlaps_itself(node->parts));
    grow_operation(p, node, g);
    p->is_wall = isfinite(thickness);
    p->thinnest = thickness;
    g->in_marched_part = was_in_marched_part;
    g->in_chain = was_in_chain;
}

// Parts have been moved by sorting, so their links and totals are made last.
static void finish(part *p, bool solids_are_instances) {
    p->has_instance |= p->op == LEAF && solids_are_instances;
    p->reach = p->has_instance ? leaf_ball(p, false) : p->reach;
    p->no_distance = p->op == NOISE;
    p->steepness = p->op == NOISE ? NOISE_STEEPNESS * p->node->as.noise.octaves *
                                        p->node->as.noise.amplitude / p->node->as.noise.wavelength
                                  : p->op == LEAF;
    p->thinnest = p->is_wall ? p->thinnest : INFINITY;
    for (size_t i = 0; i < p->count; i++) {
        part *child = &p->children[i];
        child->parent = p;
        finish(child, solids_are_instances);
        if (child->has_instance) {
            p->reach = p->has_instance ? around_both(p->reach, child->reach) : child->reach;
        }
        p->has_instance |= child->has_instance;
        p->has_solid |= child->has_solid;
        p->no_distance |= child->no_distance;
        p->steepness =
            p->op == SUM ? p->steepness + child->steepness / p->amount : fmax(p->steepness, child->steepness);
        p->thinnest = fmin(p->thinnest, child->thinnest);
    }
    p->reach = is_map(p) && p->has_instance ? mapped_ball(p, p->reach) : p->reach;
}

// Whether every solid is a leaf under unions and transforms, and a mesh unless it is alone. Notes whether any
// stands under a matrix.
static bool is_union_of_leaves(const rg_node *node, bool is_alone, bool is_under_matrix,
                               bool *has_matrix_above) {
    if (node->operation == RG_LEAF) {
        *has_matrix_above |= is_under_matrix && !rg_is_sheet(node);
        return is_alone || node->kind == RG_MESH || rg_is_sheet(node);
    }
    bool all = rg_takes_sheets(node->operation);
    for (size_t i = 0; i < node->part_count && all; i++) {
        all = is_union_of_leaves(&node->parts[i], is_alone,
                                 is_under_matrix || node->operation == RG_TRANSFORM, has_matrix_above);
    }
    return all;
}

static bool *joined_primitives(const rg_composition *composition) {
    bool *is_joined = zeroed(composition->primitive_count + 1, sizeof *is_joined);
    for (size_t i = 0; composition->sheets && i < composition->sheets->arrays.triangle_count; i++) {
        is_joined[composition->sheets->arrays.faces[i]] = true;
    }
    return is_joined;
}

static void free_children(part *p) {
    for (size_t i = 0; i < p->count; i++) {
        free_children(&p->children[i]);
    }
    free(p->children);
}

void TYPED(release_assembly)(void) {
    assembly **last = &active_oracle->TYPED(caches).assembly;
    if (*last) {
        free_children(&(*last)->root);
    }
    free(*last);
    *last = nullptr;
}

const assembly *assembly_of(const rg_shape *shape) {
    const rg_composition *composition = shape->as.composition;
    assembly **last = &active_oracle->TYPED(caches).assembly;
    if (*last && (*last)->serial == composition->serial) {
        return *last;
    }
    TYPED(release_assembly)();
    assembly *whole = *last = zeroed(1, sizeof *whole);
    *whole = (assembly){
        .serial = composition->serial, .least_radius = INFINITY, .stretch = 1, .exact_outside = true};
    bool *is_joined = joined_primitives(composition);
    grow(&whole->root, &composition->root,
         &(growing){whole, .scale = 1, .stretch = 1, .is_joined = is_joined});
    free(is_joined);
    bool has_matrix_above = false;
    whole->has_solid_instances =
        is_union_of_leaves(&composition->root, whole->solids == 1, false, &has_matrix_above) &&
        has_matrix_above;
    finish(&whole->root, whole->has_solid_instances);
    whole->extent = ball_of(&whole->root, 0);
    whole->box = bounding_box_of(&whole->root);
    return whole;
}
