// Choosing a composition's instances, and building their parts and their tree.
#include "bvh/boxes.h"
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

    uint32_t instance;
} part_source;

// The first walk only counts.
typedef struct survey {
    const rg_tape *tape;
    bool joins_meshes, takes_solids;
    uint32_t sheets, solids, solid_meshes;
    bool has_affine_solid;
    rg_instances *made;
    part_source *sources;
    rg_bvh_item *items;
} survey;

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

// Once turned, the boxes under a mesh's root lie well within the box of the whole, and fewer rays meet them.
static rg_box box_of_placed_mesh(const mesh_data *m, const placement *at) {
    const rg_bvh_node *root = m->tree.nodes;
    rg_box hull = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int slot = 0; root->used >> slot & 1; slot++) {
        wide3 lower = {root->lower[0][slot], root->lower[1][slot], root->lower[2][slot]};
        wide3 upper = {root->upper[0][slot], root->upper[1][slot], root->upper[2][slot]};
        hull = rg_box_hull(
            hull, rg_placed_box(at, stretched_by(lower, m->frame.unit), stretched_by(upper, m->frame.unit)));
    }
    return hull;
}

static void add_instance(survey *s, const rg_node *node, placement at, uint32_t index) {
    rg_instances *made = s->made;
    rg_box box = is_mesh(node) ? box_of_placed_mesh(data_of(node->as.leaf.mesh), &at)
                               : rg_level_box(s->tape->code, index, 1, 0, false);
    s->sources[made->count] =
        (part_source){is_mesh(node) ? (uintptr_t)node->as.leaf.mesh : (uintptr_t)node, node, made->count};
    s->items[made->count] = (rg_bvh_item){box, .id = BVH_LEAF | made->count};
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
    if (node->operation == RG_UNION || node->operation == RG_REPEAT) {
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

    if (s->made && (!is_solid || s->takes_solids)) {
        add_instance(s, node, at, index);
    }
}

static int by_shared_part(const void *a, const void *b) {
    const part_source *first = a;
    const part_source *second = b;
    return first->shared != second->shared
               ? (first->shared > second->shared) - (first->shared < second->shared)
               : (first->instance > second->instance) - (first->instance < second->instance);
}

static rg_shape part_from(const rg_node *node) {
    return node->operation == RG_LEAF && !is_mesh(node) ? rg_shape_of_leaf(node) : rg_compose(node);
}

static const char *make_parts(rg_instances *made, part_source *sources) {
    qsort(sources, made->count, sizeof *sources, by_shared_part);
    size_t distinct = 1;
    for (uint32_t i = 1; i < made->count; i++) {
        distinct += sources[i].shared != sources[i - 1].shared;
    }
    made->parts = calloc(distinct, sizeof *made->parts);
    const char *problem = made->parts ? nullptr : "out of memory";
    for (const part_source *source = sources; source < sources + made->count && !problem; source++) {
        if (source == sources || source->shared != source[-1].shared) {
            made->parts[made->part_count] = part_from(source->node);
            problem = made->parts[made->part_count++].problem;
        }
        made->list[source->instance].part = made->part_count - 1;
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
    if (boxed > 0 && !rg_build_item_bvh(&made->tree, items, boxed)) {
        return false;
    }
    // Summed over the axes, half of a box's sides make at most sqrt(3) / 2 of its diagonal.
    made->frame =
        (tree_frame){1, 1, narrowed(rg_box_centre(made->tree.box)), (float)rg_box_diagonal(made->tree.box)};
    return true;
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

const char *rg_list_instances(const rg_shape *whole, bool joins_meshes) {
    rg_composition *composition = (rg_composition *)whole->as.composition;
    survey s = {composition->tape, joins_meshes};
    survey_node(&s, &composition->root, (placement)NO_PLACEMENT, 0);
    // A marched part's tolerance and normal are the world's.
    s.takes_solids =
        composition->is_exact && s.has_affine_solid && (s.solids == 1 || s.solids == s.solid_meshes);
    uint32_t solids = s.takes_solids ? s.solids : 0;
    uint32_t count = s.sheets + solids;
    if (count == 0) {
        return nullptr;
    }
    rg_instances *made = s.made = composition->instances = calloc(1, sizeof *made);
    s.sources = calloc(count, sizeof *s.sources);
    s.items = calloc(count, sizeof *s.items);
    if (made) {
        *made = (rg_instances){rg_allocate_for_tracing(count * sizeof *made->list), .solid_count = solids,
                               .tree.loose = calloc(count, sizeof(uint32_t))};
    }
    const char *problem = "out of memory";
    if (made && made->list && made->tree.loose && s.sources && s.items) {
        survey_node(&s, &composition->root, (placement)NO_PLACEMENT, 0);
        set_tape_and_rest(made, whole);
        problem = make_tree(made, s.items) ? make_parts(made, s.sources) : problem;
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
