// Choosing a composition's instances, and building their parts and their tree.
#include "composition/nodes.h"
#include "composition/sheets.h"
#include "instances.h"
#include "mesh/data.h"

#include <math.h>
#include <stdlib.h>

// What an instance is of. Those that have the same `shared` have the same part.
typedef struct part_source {
    uintptr_t shared;
    const rg_node *node;
    rg_vec3 centre; // Of its frame, in the node's.
    uint32_t instance;
} part_source;

// The first walk only counts.
typedef struct survey {
    const rg_tape *tape;
    bool joins_meshes, may_frame, takes_solids;
    uint32_t sheets, solids, solid_meshes;
    bool has_affine_solid, has_far_solid;
    rg_instances *made;
    part_source *sources;
    rg_bvh_item *items;
} survey;

static bool has_leaf(const rg_node *node, bool (*is_sought)(const rg_node *)) {
    bool found = is_sought(node);
    for (size_t i = 0; i < node->part_count && !found; i++) {
        found = has_leaf(&node->parts[i], is_sought);
    }
    return found;
}

static bool is_mesh(const rg_node *node) {
    return node->operation == RG_LEAF && node->kind == RG_MESH;
}

static wide3 origin_of(const placement *at) {
    return (wide3){at->origin[0], at->origin[1], at->origin[2]};
}

static wide3 row_to_own(const placement *at, int row) {
    const double *dual = at->duals[row];
    return (wide3){dual[0] / at->scale, dual[1] / at->scale, dual[2] / at->scale};
}

static wide3 centre_of(const rg_box *box) {
    return (wide3){((double)box->lower[0] + box->upper[0]) / 2, ((double)box->lower[1] + box->upper[1]) / 2,
                   ((double)box->lower[2] + box->upper[2]) / 2};
}

// Within this many diagonals of (0, 0, 0), coordinates are rounded by under 4u of the diagonal, and the t of
// a ray that is not traced from a new origin by under 8u: half of what the bound lets a part move on its own.
static const double NEAR_DIAGONALS = 3;

// A point near the middle of a combination, in its own frame. It is a multiple of a power of two near its
// size, so that the parts' numbers are moved exactly. A mesh's are not moved at all.
static rg_vec3 own_centre(const rg_node *node, const placement *at, const rg_box *box) {
    if (!rg_box_is_bounded(*box) || has_leaf(node, is_mesh)) {
        return (rg_vec3){0};
    }
    wide3 offset = moved(centre_of(box), origin_of(at), -1);
    wide3 own = {wide_dot(row_to_own(at, 0), offset), wide_dot(row_to_own(at, 1), offset),
                 wide_dot(row_to_own(at, 2), offset)};
    double size = rg_box_diagonal(*box) / (at->scale * at->stretch);
    if (!(size > 0 && rg_norm(own) > NEAR_DIAGONALS * size)) {
        return (rg_vec3){0};
    }
    double grid = ldexp(1, ilogb(size) - 1);
    return narrowed(
        stretched_by((wide3){round(own.x / grid), round(own.y / grid), round(own.z / grid)}, grid));
}

static bool needs_frame(const survey *s, const rg_node *node, const placement *at, uint32_t index) {
    if (!s->may_frame || s->tape->code[index].op != OP_LEAST) {
        return false;
    }
    rg_box box = rg_level_box(s->tape->code, index, 1, 0, false);
    bool is_far = rg_box_is_bounded(box) ? rg_norm(centre_of(&box)) > NEAR_DIAGONALS * rg_box_diagonal(box)
                                         : rg_norm(origin_of(at)) > NEAR_DIAGONALS * s->tape->least_extent;
    return is_far && !has_leaf(node, rg_is_sheet) &&
           rg_norm(origin_of(at)) + rg_norm(widened(own_centre(node, at, &box))) > 0;
}

static void add_instance(survey *s, const rg_node *node, placement at, uint32_t index, bool is_framed) {
    rg_instances *made = s->made;
    rg_box box = rg_level_box(s->tape->code, index, 1, 0, false);
    rg_vec3 centre = is_framed ? own_centre(node, &at, &box) : (rg_vec3){0};
    s->sources[made->count] = (part_source){is_mesh(node) ? (uintptr_t)node->as.leaf.mesh : (uintptr_t)node,
                                            node, centre, made->count};
    s->items[made->count] = (rg_bvh_item){box, .id = made->count};
    made->list[made->count++] = (instance){{row_to_own(&at, 0), row_to_own(&at, 1), row_to_own(&at, 2)},
                                           origin_of(&at),
                                           .primitive = s->tape->code[index].primitive,
                                           .is_solid = !rg_is_sheet(node)};
}

// The node's instruction is at `index`.
static void survey_node(survey *s, const rg_node *node, placement at, uint32_t index) {
    for (; rg_is_transform(node->operation); node = node->parts) {
        at = rg_placed_by(&at, node);
    }
    bool is_framed = needs_frame(s, node, &at, index);
    if (!is_framed && (node->operation == RG_UNION || node->operation == RG_REPEAT)) {
        for (uint32_t i = 0, next = index + 1; i < rg_operand_count(node);
             i++, next = s->tape->code[next].end) {
            placement inner = at;
            const rg_node *operand = rg_operand(node, i, &inner);
            survey_node(s, operand, inner, next);
        }
        return;
    }
    bool is_solid = !rg_is_sheet(node);
    if (!is_solid && rg_is_joined(node, &at, s->joins_meshes)) {
        return;
    }
    s->sheets += !is_solid;
    s->solids += is_solid;
    s->solid_meshes += is_solid && is_mesh(node);
    s->has_affine_solid |= is_solid && at.is_affine;
    s->has_far_solid |= is_framed;
    if (s->made && (!is_solid || s->takes_solids)) {
        add_instance(s, node, at, index, is_framed);
    }
}

static int by_shared_part(const void *a, const void *b) {
    const part_source *first = a;
    const part_source *second = b;
    return first->shared != second->shared
               ? (first->shared > second->shared) - (first->shared < second->shared)
               : (first->instance > second->instance) - (first->instance < second->instance);
}

static rg_shape part_from(const part_source *source, int frames) {
    if (source->node->operation == RG_LEAF && !is_mesh(source->node)) {
        return rg_shape_of_leaf(source->node);
    }
    rg_vec3 c = source->centre;
    rg_node centred = {RG_TRANSLATE, .parts = source->node, .part_count = 1,
                       .as.translate.by = {-c.x, -c.y, -c.z}};
    return rg_compose_in_frames(is_mesh(source->node) ? source->node : &centred, frames);
}

// The point whose own coordinates are `centre`, by Cramer's rule.
static wide3 world_point(const instance *one, rg_vec3 centre) {
    const wide3 *rows = one->to_own;
    wide3 point = one->origin;
    for (int i = 0; i < 3; i++) {
        wide3 column = wide_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]);
        point = moved(point, column, axis_of(widened(centre), i) / wide_dot(column, rows[i]));
    }
    return point;
}

static const char *make_parts(rg_instances *made, part_source *sources, int frames) {
    qsort(sources, made->count, sizeof *sources, by_shared_part);
    size_t distinct = 1;
    for (uint32_t i = 1; i < made->count; i++) {
        distinct += sources[i].shared != sources[i - 1].shared;
    }
    made->parts = calloc(distinct, sizeof *made->parts);
    const char *problem = made->parts ? nullptr : "out of memory";
    const part_source *first = sources;
    for (const part_source *source = sources; source < sources + made->count && !problem; source++) {
        if (source == sources || source->shared != first->shared) {
            first = source;
            made->parts[made->part_count] = part_from(first, frames);
            problem = made->parts[made->part_count++].problem;
        }
        instance *one = &made->list[source->instance];
        one->part = made->part_count - 1;
        one->origin = world_point(one, first->centre);
    }
    return problem;
}

static bool make_tree(rg_instances *made, rg_bvh_item *items) {
    uint32_t boxed = 0;
    for (uint32_t i = 0; i < made->count; i++) {
        bool is_bounded = rg_box_is_bounded(items[i].core);
        made->has_endless_solid |= !is_bounded;
        if (is_bounded && made->count > 1) {
            items[boxed++] = items[i];
        } else {
            made->tree.loose[made->tree.loose_count++] = i;
        }
    }
    return boxed == 0 || rg_build_item_bvh(&made->tree, items, boxed);
}

static void set_tape_and_rest(rg_instances *made, const rg_shape *whole) {
    made->as_tape = *whole->as.composition;
    made->as_tape.instances = nullptr;
    made->tape = *whole;
    made->tape.as.composition = &made->as_tape;
    if (made->as_tape.tape->has_solid && made->solid_count == 0) {
        made->rest = made->tape;
    } else if (made->as_tape.sheets) {
        made->rest = rg_shape_of_mesh(made->as_tape.sheets);
    }
}

const char *rg_list_instances(const rg_shape *whole, bool joins_meshes, int frames) {
    rg_composition *composition = (rg_composition *)whole->as.composition;
    // A marched part's tolerance and normal are the world's.
    bool may_frame = frames > 0 && composition->is_exact;
    survey s = {composition->tape, joins_meshes, may_frame};
    survey_node(&s, &composition->root, (placement)NO_PLACEMENT, 0);
    s.takes_solids =
        s.has_far_solid || (may_frame && s.has_affine_solid && (s.solids == 1 || s.solids == s.solid_meshes));
    uint32_t solids = s.takes_solids ? s.solids : 0;
    uint32_t count = s.sheets + solids;
    if (count == 0) {
        return nullptr;
    }
    rg_instances *made = s.made = composition->instances = calloc(1, sizeof *made);
    s.sources = calloc(count, sizeof *s.sources);
    s.items = calloc(count, sizeof *s.items);
    if (made) {
        *made = (rg_instances){calloc(count, sizeof *made->list), .solid_count = solids,
                               .tree.loose = calloc(count, sizeof(uint32_t))};
    }
    const char *problem = "out of memory";
    if (made && made->list && made->tree.loose && s.sources && s.items) {
        survey_node(&s, &composition->root, (placement)NO_PLACEMENT, 0);
        set_tape_and_rest(made, whole);
        problem = make_tree(made, s.items) ? make_parts(made, s.sources, frames - 1) : problem;
    }
    free(s.sources);
    free(s.items);
    return problem;
}

void rg_free_instances(rg_instances *instances) {
    if (!instances) {
        return;
    }
    for (uint32_t i = 0; i < instances->part_count; i++) {
        rg_free_shape(&instances->parts[i]);
    }
    free(instances->parts);
    free(instances->list);
    free(instances->tree.nodes);
    free(instances->tree.loose);
    free(instances);
}
