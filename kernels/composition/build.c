// Flattening a tree of nodes into a tape.
#include "bvh/boxes.h"
#include "centred_meshes.h"
#include "instances/instances.h"
#include "mesh/data.h"
#include "nodes.h"
#include "sheets.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

// Up to this many operands, trying each one on every lane beats walking a tree for each ray.
enum { MOST_WITHOUT_TREE = 96 };

static const char NO_MEMORY[] = "out of memory";
static const char OUT_OF_RANGE[] =
    "once moved and scaled, every part must be at least 2^-50 across and lie within 2^60 of (0, 0, 0)";

typedef struct builder {
    rg_tape *tape;
    const rg_tape *world; // If that is being built again, centred; else null.
    float *part_scales;
    uint32_t primitives, solid_room, far_parts;
    int32_t cached;
    sheet_list sheets;
    bool joins_meshes, has_solid, has_sheets;
    const char *problem;
} builder;

// What the nodes above have done to a node: its value is wanted as sign * scale * value + add.
typedef struct context {
    placement at;
    double sign, add;
    bool in_marched_part, under_tree, needs_inside;
} context;

static context translated(context c, wide3 by) {
    c.at = rg_translated(&c.at, by);
    return c;
}

// Goes down through the nodes that need no instruction of their own.
static const rg_node *absorb(const rg_node *node, context *c) {
    for (;; node = node->parts) {
        if (rg_is_transform(node->operation)) {
            c->at = rg_placed_by(&c->at, node);
        } else if (node->operation == RG_COMPLEMENT) {
            c->sign = -c->sign;
        } else if (node->operation == RG_OFFSET) {
            c->add -= c->sign * c->at.scale * node->as.offset.by;
        } else {
            return node;
        }
        c->needs_inside |= !rg_takes_sheets(node->operation);
    }
}

static void place(instruction *in, const placement *at, rg_vec3 anchor) {
    double shift[3];
    for (int i = 0; i < 3; i++) {
        const double *axis = at->duals[i];
        shift[i] = (axis[0] * at->origin[0] + axis[1] * at->origin[1] + axis[2] * at->origin[2]) / at->scale +
                   axis_of(widened(anchor), i);
    }
    in->turn = rg_turn_of(at);
    in->shift = narrowed((wide3){shift[0], shift[1], shift[2]});
    in->amount = (float)at->scale;
    in->per_scale = (float)(1 / at->scale);
    in->stretch = (float)at->stretch;
}

static int32_t add_solid(builder *b, const rg_shape *leaf, const placement *at, double growth) {
    rg_tape *tape = b->tape;
    uint32_t count = (uint32_t)rg_solid_count(leaf->kind, growth);
    if (tape->solid_count + count > b->solid_room) {
        solid *larger = realloc(tape->solids, (2 * b->solid_room + count) * sizeof *larger);
        if (!larger) {
            b->problem = NO_MEMORY;
            return 0;
        }
        tape->solids = larger;
        b->solid_room = 2 * b->solid_room + count;
    }
    solid *made = &tape->solids[tape->solid_count];
    rg_make_solid(made, leaf, at, growth);
    tape->solid_count += 1 + (uint32_t)made->piece_count;
    return (int32_t)(made - tape->solids);
}

static void emit_sheet(builder *b, instruction *in, const rg_node *node, const context *c) {
    const char *problem = nullptr;
    in->amount = 1;
    if (b->world) {
        return;
    }
    if (c->needs_inside) {
        problem =
            "a sheet or an open mesh has no inside, so it may stand only under unions, repetitions and transforms";
    } else if (rg_is_joined(node, &c->at, b->joins_meshes)) {
        problem = rg_add_sheet(&b->sheets, node, &c->at, &b->primitives, &in->box);
    } else {
        rg_shape sheet = rg_shape_of_leaf(node);
        rg_vec3 lower;
        rg_vec3 upper;
        rg_box_about(&sheet.prepared, &lower, &upper);
        in->box = rg_placed_box(&c->at, widened(lower), widened(upper));
        problem = rg_norm(rg_place_point(&c->at, widened(lower))) + rg_box_diagonal(in->box) <= RG_MAX_LENGTH
                      ? nullptr
                      : OUT_OF_RANGE;
    }
    b->problem = problem ? problem : b->problem;
    b->has_sheets = true;
}

static void emit_leaf(builder *b, instruction *in, const rg_node *node, const context *c) {
    in->op = OP_LEAF;
    if (rg_is_sheet(node)) {
        emit_sheet(b, in, node, c);
        return;
    }
    in->shape = rg_shape_of_leaf(node);
    rg_vec3 lower;
    rg_vec3 upper;
    rg_bounding_box(&in->shape, &lower, &upper);
    in->box = rg_placed_box(&c->at, widened(lower), widened(upper));
    rg_vec3 anchor = in->shape.prepared.anchor;
    if (b->world && rg_is_far_mesh(&in->shape)) {
        const centred_mesh *mesh = rg_centred_mesh(&b->tape->meshes, &in->shape);
        b->problem = mesh ? b->problem : NO_MEMORY;
        // The rounding of its own coordinates may be all that closes it.
        if (mesh && mesh->copy.as.mesh->has_inside) {
            in->shape = mesh->copy;
            anchor = mesh->centre;
        }
    }
    place(in, &c->at, anchor);
    double size = c->at.scale * fmaxf(in->shape.prepared.unit, in->shape.prepared.diagonal);
    if (!(rg_norm(rg_place_point(&c->at, widened(in->shape.prepared.anchor))) + size * c->at.stretch <=
          RG_MAX_LENGTH) ||
        (size > 0 && size < RG_MIN_LENGTH / 2) || !isnormal(in->amount * in->per_scale)) {
        b->problem = OUT_OF_RANGE;
    }
}

static void emit(builder *b, const rg_node *node, context c);

static void emit_operands(builder *b, instruction *in, const rg_node *node, context inner) {
    rg_operation op = node->operation;
    bool smooth = op >= RG_SMOOTH_UNION && op <= RG_SMOOTH_DIFFERENCE;
    op = smooth ? op - RG_SMOOTH_UNION + RG_UNION : op;
    in->op = smooth ? OP_BLEND : OP_LEAST;
    in->amount = smooth ? (float)(inner.at.scale * node->as.smooth.radius) : 0;
    // An intersection is the complement of the union of the complements.
    in->sign = op == RG_INTERSECTION || op == RG_DIFFERENCE ? -in->sign : in->sign;
    uint32_t count = rg_operand_count(node);
    inner.under_tree |= count > MOST_WITHOUT_TREE;
    placement at = inner.at;
    for (uint32_t i = 0; i < count; i++) {
        inner.sign = op == RG_INTERSECTION || (op == RG_DIFFERENCE && i == 0) ? -1 : 1;
        inner.at = at;
        const rg_node *operand = rg_operand(node, i, &inner.at);
        emit(b, operand, inner);
    }
}

static void emit_noise(instruction *in, const rg_node *node, const placement *at) {
    in->op = OP_NOISE;
    in->quality = RG_NOT_A_DISTANCE;
    place(in, at, (rg_vec3){0});
    in->vector = (rg_vec3){1 / node->as.noise.wavelength, node->as.noise.amplitude, node->as.noise.octaves};
    in->per_slope = (float)fmin(1 / (NOISE_SLOPE * in->vector.x * in->vector.y * in->vector.z), 0x1p20);
}

static void emit_sum(builder *b, instruction *in, const rg_node *node, context inner) {
    in->op = OP_SUM;
    in->amount = node->operation == RG_BLUR ? 1.0F / 6 : 1;
    uint32_t first = b->primitives;
    for (int i = 0; i < (node->operation == RG_BLUR ? 6 : 1); i++) {
        double by = node->operation == RG_BLUR ? (i % 2 ? -1.0 : 1.0) * node->as.blur.by : 0;
        b->primitives = first;
        emit(b, node->parts,
             translated(inner, (wide3){i / 2 == 0 ? by : 0, i / 2 == 1 ? by : 0, i / 2 == 2 ? by : 0}));
    }
    if (node->operation == RG_DISPLACE) {
        instruction *noise = &b->tape->code[b->tape->length++];
        *noise = (instruction){.end = b->tape->length, .sign = 1};
        emit_noise(noise, node, &inner.at);
    }
}

static void emit_operation(builder *b, instruction *in, const rg_node *node, const context *c,
                           context inner) {
    switch (node->operation) {
    case RG_LEAF:
        emit_leaf(b, in, node, c);
        break;
    case RG_NOISE:
        emit_noise(in, node, &c->at);
        break;
    case RG_CUSTOM:
        in->op = OP_CUSTOM;
        in->custom = &node->as.custom;
        in->quality = in->custom->quality;
        in->box = rg_placed_box(&c->at, widened(in->custom->lower), widened(in->custom->upper));
        place(in, &c->at, (rg_vec3){0});
        break;
    case RG_ANNULUS:
        in->op = OP_SHELL;
        inner.in_marched_part = true;
        emit(b, node->parts, inner);
        break;
    case RG_ELONGATE:
        in->op = OP_ELONGATE;
        in->vector = node->as.elongate.by;
        b->problem =
            c->at.is_affine ? "an elongation cannot stand under a transform by a matrix" : b->problem;
        place(in, &c->at, (rg_vec3){0});
        emit(b, node->parts, inner);
        break;
    case RG_BLUR:
    case RG_DISPLACE:
        emit_sum(b, in, node, inner);
        break;
    default:
        emit_operands(b, in, node, inner);
    }
    b->primitives += node->operation < RG_UNION;
    b->has_solid |= node->operation < RG_UNION && !rg_is_sheet(node);
}

// How far the offsets above have moved a surface outward.
static double growth_of(const context *c) {
    return -c->sign * c->add;
}

static bool is_marched(const rg_node *node, const context *c) {
    if (rg_is_sheet(node)) {
        return false;
    }
    if (node->operation == RG_ANNULUS) {
        context inner = {c->at, .sign = 1};
        const rg_node *part = absorb(node->parts, &inner);
        return part->operation != RG_LEAF ||
               rg_solid_count(part->kind, growth_of(&inner) + growth_of(c)) == 0 ||
               rg_solid_count(part->kind, growth_of(&inner) - growth_of(c)) == 0;
    }
    bool boolean =
        (node->operation >= RG_UNION && node->operation <= RG_DIFFERENCE) || node->operation == RG_REPEAT;
    return node->operation == RG_LEAF && node->kind != RG_MESH
               ? rg_solid_count(node->kind, growth_of(c)) == 0
               : !(boolean || node->operation == RG_LEAF) || c->add != 0;
}

static void add_solids(builder *b, instruction *in, const rg_node *node, const context *c, context inner) {
    if (in->op == OP_LEAF) {
        in->solids[0] = add_solid(b, &in->shape, &c->at, growth_of(c));
    } else {
        absorb(node->parts, &inner);
        in->solids[0] = add_solid(b, &in[1].shape, &inner.at, growth_of(&inner) + growth_of(c));
        in->solids[1] = add_solid(b, &in[1].shape, &inner.at, growth_of(&inner) - growth_of(c));
    }
}

static rg_bvh_item item_for(const instruction *code, uint32_t at) {
    const instruction *in = &code[at];
    if (in->op == OP_LEAF && in->shape.kind == RG_SPHERE && in->sign > 0 && in->add == 0 && in->amount == 1 &&
        !in->turn.needed) {
        rg_vec3 c = in->shift;
        return (rg_bvh_item){{{c.x, c.y, c.z}, {c.x, c.y, c.z}}, in->shape.as.sphere.radius, at, true};
    }
    return (rg_bvh_item){rg_level_box(code, at, 1, 0, true), .id = at};
}

static void add_tree(builder *b, instruction *in, uint32_t at, uint32_t count) {
    const instruction *code = b->tape->code;
    rg_bvh_item *items = calloc(count, sizeof *items);
    rg_bvh *tree = in->tree = calloc(1, sizeof *tree);
    if (tree) {
        tree->loose = calloc(count, sizeof *tree->loose);
    }
    if (!items || !tree || !tree->loose) {
        b->problem = NO_MEMORY;
        free(items);
        return;
    }
    uint32_t boxed = 0;
    uint32_t balls = 0;
    double sizes = 0;
    for (uint32_t i = at + 1; i < in->end; i = code[i].end) {
        items[boxed] = item_for(code, i);
        if (rg_box_is_bounded(items[boxed].core)) {
            sizes += rg_box_diagonal(rg_box_grown(items[boxed].core, items[boxed].radius));
            balls += items[boxed++].is_ball;
        } else {
            tree->loose[tree->loose_count++] = i;
        }
    }
    b->problem = boxed == 0 || rg_build_item_bvh(tree, items, boxed) ? b->problem : NO_MEMORY;
    b->tape->has_trees = true;
    b->tape->is_cloud = at == 0 && boxed == count && in->sign > 0 && in->add == 0;
    b->tape->is_ball_cloud = b->tape->is_cloud && balls == count && in->op == OP_LEAST;
    if (boxed > 0 && sizes > 0) {
        b->tape->farthest_look = fminf(b->tape->farthest_look, (float)(sizes / boxed / 2));
    }
    free(items);
}

// Every operation but a sum is as steep as its steepest operand.
static float per_slope_of(const instruction *code, uint32_t at) {
    const instruction *in = &code[at];
    if (in->end == at + 1) {
        // A user's bound may be as steep as it likes, and so says nothing once noise is added to it.
        if (in->op == OP_NOISE) {
            return in->per_slope;
        }
        return in->op == OP_LEAF || in->custom->quality == RG_EXACT_DISTANCE ? 1.0F : 0.0F;
    }
    double slope = 0;
    for (uint32_t i = at + 1; i < in->end; i = code[i].end) {
        double own = code[i].per_slope > 0 ? 1.0 / code[i].per_slope : INFINITY;
        slope = in->op == OP_SUM ? slope + in->amount * own : fmax(slope, own);
    }
    return (float)(1 / slope);
}

// A level of a distance other than its zero is a distance only on the far side of a convex shape, or of a
// torus whose tube does not overlap itself.
static bool is_a_distance(const rg_shape *leaf, double growth) {
    bool overlaps = leaf->kind == RG_TORUS && leaf->as.torus.minor + growth > leaf->as.torus.major;
    return !overlaps && leaf->kind != RG_QUADRIC && (growth == 0 || (growth > 0 && leaf->kind != RG_MESH));
}

// What follows from an instruction's operands, once they are emitted. Returns how many they are.
static uint32_t inherit(instruction *code, uint32_t at, const context *c) {
    instruction *in = &code[at];
    bool still_exact = in->op == OP_LEAF ? is_a_distance(&in->shape, growth_of(c) / c->at.scale)
                                         : in->op == OP_CUSTOM && c->add == 0;
    still_exact &= c->at.stretch == 1;
    in->quality = in->quality == RG_EXACT_DISTANCE && !still_exact ? RG_DISTANCE_BOUND : in->quality;
    in->per_slope = per_slope_of(code, at);
    uint32_t operands = 0;
    for (uint32_t i = at + 1; i < in->end; i = code[i].end, operands++) {
        in->has_marched |= code[i].has_marched;
        in->quality = code[i].quality > in->quality ? code[i].quality : in->quality;
    }
    return operands;
}

// That of its smallest feature, which a larger neighbour's tolerance would swallow. Fixed steps with no bound
// on the slope must get across the whole part within their budget.
static float part_scale(const instruction *in, const rg_node *node, const context *c) {
    bool takes_fixed_steps = in->quality == RG_NOT_A_DISTANCE && in->per_slope == 0;
    double scale = takes_fixed_steps ? rg_box_diagonal(in->reach) : c->at.scale * rg_smallest_feature(node);
    return isfinite(scale) && scale > 0 ? (float)scale : 1;
}

// Only these have faces that are square to the axes and given by the same numbers in any part that has them.
static bool is_square(const solid *s) {
    bool is_solved_alike = s->form != NAPPE && s->form != CONE && s->form != TORUS && s->form != WHOLE_SHAPE;
    return is_solved_alike && !s->turn.needed && is_along_an_axis(widened(s->axis));
}

// What the search for skins needs of a part that has a state of its own.
static void measure_part(rg_tape *tape, uint32_t at) {
    instruction *in = &tape->code[at];
    bool is_solid = !in->marched && in->shape.kind != RG_MESH;
    in->is_loose = !is_solid || !is_square(&tape->solids[in->solids[0]]);
    solid_form form = is_solid ? tape->solids[in->solids[0]].form : NOTHING;
    in->is_curved = is_solid && form != BOX && form != HALF_SPACE;
    in->rounds_origin = !is_solid;
    tape->has_loose_parts |= in->is_loose && at > 0;
    for (const instruction *leaf = in; leaf < tape->code + in->end; leaf++) {
        const rg_prepared *own = &leaf->shape.prepared;
        double extent = leaf->amount * (own->diagonal > 0 ? own->diagonal : 2 * own->unit) + fabsf(in->add);
        bool is_moved =
            leaf->op != OP_LEAST && leaf->op != OP_BLEND && leaf->op != OP_SUM && leaf->op != OP_SHELL &&
            (leaf->turn.needed || leaf->amount != 1 || rg_norm(rg_difference(leaf->shift, own->anchor)) > 0);
        in->rounds_origin |= is_moved;
        double anchor = in->rounds_origin ? leaf->amount * rg_norm(widened(leaf->shift)) : 0;
        bool has_extent = leaf->op == OP_LEAF && (own->diagonal > 0 || own->unit > 0);
        in->span_of_numbers = (float)fmax(in->span_of_numbers, fmax(has_extent ? extent / 2 : 0, anchor));
        tape->least_extent = has_extent ? fminf(tape->least_extent, (float)extent) : tape->least_extent;
    }
    // The rounding of a large neighbour must not swallow a marched part's small features.
    in->span_of_numbers = in->marched ? fminf(in->span_of_numbers, 128 * in->scale) : in->span_of_numbers;
}

// A part with no end may move by 16u of the way from its anchor, so only what is near that can be blurred.
static void note_if_far(builder *b, instruction *in, const rg_node *node, context c) {
    const instruction *leaf = in;
    for (; node->part_count > 0; leaf++) {
        node = absorb(node->parts, &c);
    }
    bool is_bounded = rg_box_is_bounded(in->reach);
    wide3 centre =
        is_bounded ? rg_box_centre(in->reach) : rg_place_point(&c.at, widened(leaf->shape.prepared.anchor));
    double radius = is_bounded ? rg_box_diagonal(in->reach) / 2 : rg_norm(centre) / NEAR_DIAGONALS;
    bool is_solid = in->op != OP_LEAF || in->shape.kind != RG_NO_SHAPE;
    bool is_far = !is_bounded || rg_norm(centre) > 2 * NEAR_DIAGONALS * radius;
    // Such a mesh is blurred wherever it is moved to, so even a near part may lose a wall to it.
    in->blurs_alone = !is_far && rg_is_far_mesh(&leaf->shape) && in != b->tape->code;
    if (is_solid && radius > 0 && (is_far || in->blurs_alone)) {
        in->centre = narrowed(centre);
        in->far_radius = (float)radius;
        b->far_parts += 1U + in->blurs_alone;
    }
}

static void add_part(builder *b, uint32_t at, const rg_node *node, const context *c, context inner) {
    instruction *in = &b->tape->code[at];
    in->reach = rg_level_box(b->tape->code, at, in->sign < 0 ? -1 : 1, 0, false);
    if (in->marched) {
        in->is_bounded = rg_box_is_bounded(in->reach);
        b->part_scales[in->primitive] = in->scale = part_scale(in, node, c);
        b->tape->largest_scale = fmaxf(b->tape->largest_scale, in->scale);
    } else if (in->shape.kind != RG_MESH) {
        add_solids(b, in, node, c, inner);
    }
    if (b->problem) {
        return;
    }
    measure_part(b->tape, at);
    if (b->world) {
        in->is_loose = b->tape->has_loose_parts = true;
    } else {
        note_if_far(b, in, node, *c);
    }
}

static void emit(builder *b, const rg_node *node, context c) {
    node = absorb(node, &c);
    rg_vec3 centre = b->world ? b->world->code[b->tape->length].centre : (rg_vec3){0};
    for (int i = 0; i < 3; i++) {
        c.at.origin[i] -= axis_of(widened(centre), i);
    }
    if (node->operation == RG_ANNULUS) {
        c.add -= c.sign * c.at.scale * node->as.annulus.half_thickness;
    }
    instruction *code = b->tape->code;
    uint32_t at = b->tape->length++;
    instruction *in = &code[at];
    *in = (instruction){.sign = (float)c.sign,
                        .add = (float)c.add,
                        .stretch = 1,
                        .primitive = b->primitives,
                        .cache = -1,
                        .centre = centre};
    if (c.at.stretch > RG_MAX_STRETCH) {
        b->problem =
            "together, the matrices above a part may stretch it at most 2^24 times as much one way as another";
    }
    in->has_marched = in->marched = !c.in_marched_part && is_marched(node, &c);
    context inner = {c.at,
                     1,
                     0,
                     c.in_marched_part || in->marched,
                     c.under_tree,
                     c.needs_inside || !rg_takes_sheets(node->operation)};
    emit_operation(b, in, node, &c, inner);
    in->end = b->tape->length;
    uint32_t operands = inherit(code, at, &c);
    if (b->world && !inner.in_marched_part) {
        in->tree = b->world->code[at].tree;
    } else if (operands > MOST_WITHOUT_TREE && !b->problem) {
        add_tree(b, in, at, operands);
    }
    rg_kind solved = in->op == OP_SHELL ? in[1].shape.kind : in->shape.kind;
    in->has_two_spans = !inner.in_marched_part && (solved == RG_TORUS || solved == RG_QUADRIC);
    int32_t slots = (in->op == OP_SHELL ? 2 : 1) * (in->has_two_spans ? 2 : 1);
    if (!c.in_marched_part && !c.under_tree && (in->marched || in->op != OP_LEAST) &&
        b->cached + slots <= CACHED_SPANS) {
        in->cache = b->cached;
        b->cached += slots;
    }
    b->tape->has_cuts |= !c.in_marched_part && in->sign < 0;
    if (!c.in_marched_part && (in->op != OP_LEAST || in->marched) && !b->problem) {
        add_part(b, at, node, &c, inner);
    }
}

static const context WORLD = {NO_PLACEMENT, .sign = 1};

static rg_tape *new_tape(size_t length) {
    rg_tape *tape = malloc(sizeof *tape);
    if (tape) {
        *tape = (rg_tape){calloc(length, sizeof *tape->code), .least_extent = INFINITY,
                          .farthest_look = INFINITY};
    }
    return tape;
}

// A centred tape borrows the world's trees of parts.
static void free_tape(rg_tape *tape, const rg_tape *world) {
    if (!tape) {
        return;
    }
    free_tape(tape->centred, tape);
    for (uint32_t i = 0; i < tape->length; i++) {
        rg_bvh *tree = tape->code[i].tree;
        if (tree && !(world && tree == world->code[i].tree)) {
            free(tree->nodes);
            free(tree->loose);
            free(tree);
        }
    }
    free(tape->code);
    free(tape->solids);
    rg_free_centred_meshes(tape->meshes);
    free(tape);
}

static const char *add_centred_tape(const builder *world, const rg_node *root) {
    builder b = {world->tape->centred = new_tape(world->tape->length), world->tape, world->part_scales};
    if (!b.tape || !b.tape->code) {
        return NO_MEMORY;
    }
    emit(&b, root, WORLD);
    b.tape->has_trees = world->tape->has_trees;
    return b.problem;
}

static const char *build(rg_composition *made, const rg_node *root, double written_out, rg_shape *shape) {
    rg_prepared *prepared = &shape->prepared;
    builder b = {.tape = made->tape = new_tape((size_t)written_out),
                 .joins_meshes = rg_may_join_meshes(root)};
    made->part_scales = b.part_scales = calloc((size_t)written_out, sizeof *b.part_scales);
    if (!rg_copy_tree(&made->root, root) || !b.tape || !b.part_scales || !b.tape->code) {
        return NO_MEMORY;
    }

    emit(&b, &made->root, WORLD);
    rg_shape sheets = rg_join_sheets(&b.sheets, b.problem);
    made->sheets = sheets.as.mesh;
    made->has_sheets = b.has_sheets;
    made->tape->has_solid = b.has_solid;
    if (sheets.problem || !rg_share_faces(b.tape)) {
        return sheets.problem ? sheets.problem : NO_MEMORY;
    }
    b.tape->is_all_cached = b.tape->code->op == OP_LEAST && !b.tape->code->has_marched;
    for (const instruction *in = b.tape->code; in < b.tape->code + b.tape->length; in++) {
        b.tape->is_all_cached &= in->op == OP_LEAST ? !in->tree
                                                    : in->op == OP_LEAF && in->cache >= 0 &&
                                                          in->shape.kind != RG_MESH && !in->has_two_spans;
    }
    static atomic_uint_fast64_t serial;
    made->serial = ++serial;
    made->quality = b.tape->code->quality;
    made->is_exact = !b.tape->code->has_marched;
    made->primitive_count = b.primitives;
    rg_box box = rg_level_box(b.tape->code, 0, 1, 0, false);
    prepared->lower = (rg_vec3){box.lower[0], box.lower[1], box.lower[2]};
    prepared->upper = (rg_vec3){box.upper[0], box.upper[1], box.upper[2]};
    prepared->diagonal = rg_box_is_bounded(box) ? (float)rg_box_diagonal(box) : 0;
    b.tape->centre =
        (rg_vec3){fminf(fmaxf(0, box.lower[0]), box.upper[0]), fminf(fmaxf(0, box.lower[1]), box.upper[1]),
                  fminf(fmaxf(0, box.lower[2]), box.upper[2])};
    b.tape->least_extent = isfinite(b.tape->least_extent) ? b.tape->least_extent : 0;
    const char *problem = b.far_parts > 1 ? add_centred_tape(&b, &made->root) : nullptr;
    return problem ? problem : rg_list_instances(shape, b.joins_meshes);
}

static rg_shape moved_mesh(const rg_node *leaf, const placement *at) {
    sheet_list list = {0};
    rg_box unused;
    const char *problem = rg_add_sheet(&list, leaf, at, nullptr, &unused);
    return rg_join_sheets(&list, problem);
}

rg_shape rg_compose(const rg_node *root) {
    double written_out = 0;
    const char *problem = rg_check_tree(root, 1, &written_out);
    if (problem) {
        return (rg_shape){.problem = problem};
    }
    context c = WORLD;
    const rg_node *innermost = absorb(root, &c);
    if (innermost->operation == RG_LEAF && innermost->kind == RG_MESH && !c.needs_inside && !c.at.is_affine) {
        if (innermost == root) {
            rg_hold_mesh(root->as.leaf.mesh);
            return rg_shape_of_mesh(root->as.leaf.mesh);
        }
        return moved_mesh(innermost, &c.at);
    }
    rg_composition *made = calloc(1, sizeof *made);
    rg_shape shape = {made ? RG_COMPOSITION : RG_NO_SHAPE, .as.composition = made};
    problem = made ? build(made, root, written_out, &shape) : NO_MEMORY;
    if (problem || (!made->tape->has_solid && !made->instances)) {
        rg_shape only_sheets = problem ? (rg_shape){.problem = problem} : rg_shape_of_mesh(made->sheets);
        if (!problem) {
            made->sheets = nullptr;
        }
        rg_free_shape(&shape);
        return only_sheets;
    }
    return shape;
}

void rg_free_shape(rg_shape *shape) {
    if (shape->kind == RG_MESH) {
        rg_release_mesh(shape->as.mesh);
        *shape = (rg_shape){0};
    }
    if (shape->kind != RG_COMPOSITION) {
        return;
    }
    rg_composition *made = (rg_composition *)shape->as.composition;
    free_tape(made->tape, nullptr);
    rg_free_instances(made->instances);
    free((float *)made->part_scales);
    rg_free_tree(&made->root);
    rg_release_mesh(made->sheets);
    free(made);
    *shape = (rg_shape){0};
}
