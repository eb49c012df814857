// Checking, copying and freeing the tree that describes a composition.
#include "nodes.h"

#include "mesh/data.h"
#include "placement.h"

#include <math.h>
#include <stdlib.h>

rg_node rg_leaf(rg_shape shape) {
    return shape.kind == RG_COMPOSITION ? shape.as.composition->root
                                        : (rg_node){RG_LEAF, shape.kind, .as.leaf = shape.as};
}

rg_shape rg_shape_of_leaf(const rg_node *leaf) {
    return leaf->kind == RG_MESH ? rg_shape_of_mesh(leaf->as.leaf.mesh)
                                 : rg_make_shape(leaf->kind, &leaf->as.leaf);
}

static bool is_length(float x) {
    return x >= RG_MIN_LENGTH && x <= RG_MAX_LENGTH;
}

static bool is_whole(float x, float most) {
    return x >= 1 && x <= most && x == floorf(x);
}

static const char *unless(bool fine, const char *problem) {
    return fine ? nullptr : problem;
}

static const char *noise_problem(const rg_node *node) {
    if (!is_length(node->as.noise.wavelength)) {
        return "the wavelength must be from 2^-50 to 2^60";
    }
    if (!is_length(node->as.noise.amplitude)) {
        return "the amplitude must be from 2^-50 to 2^60";
    }
    return unless(is_whole(node->as.noise.octaves, RG_MAX_OCTAVES),
                  "octaves must be a whole number from 1 to 8");
}

static const char *repetition_problem(const rg_node *node) {
    rg_vec3 count = node->as.repeat.count;
    if (!is_whole(count.x, RG_MAX_NODES) || !is_whole(count.y, RG_MAX_NODES) ||
        !is_whole(count.z, RG_MAX_NODES)) {
        return "each count must be a whole number from 1 to 2,000,000";
    }
    return rg_check_points(&node->as.repeat.period, 1);
}

static const char *matrix_problem(const rg_node *node) {
    const float (*m)[4] = node->as.transform.matrix;
    stretching factors = rg_stretching_of(node);
    if (!(factors.most <= RG_MAX_STRETCH * factors.least)) {
        return "the matrix must be finite and not singular: it may stretch at most 2^24 times as much one way as another";
    }
    if (factors.least < RG_MIN_LENGTH || factors.most > RG_MAX_LENGTH) {
        return "the matrix must scale lengths by 2^-50 to 2^60";
    }
    return unless(!rg_check_points(&(rg_vec3){m[0][3], m[1][3], m[2][3]}, 1),
                  "the matrix may move its part by at most 2^60");
}

static const char *numbers_problem(const rg_node *node) {
    const rg_custom *custom = &node->as.custom;
    rg_vec3 vector = node->as.translate.by;
    switch (node->operation) {
    case RG_LEAF:
        return node->kind == RG_MESH ? unless(node->as.leaf.mesh, "a mesh is missing")
                                     : rg_make_shape(node->kind, &node->as.leaf).problem;
    case RG_NOISE:
    case RG_DISPLACE:
        return noise_problem(node);
    case RG_CUSTOM:
        return unless(custom->value && custom->lower.x <= custom->upper.x &&
                          custom->lower.y <= custom->upper.y && custom->lower.z <= custom->upper.z &&
                          (unsigned)custom->quality <= RG_NOT_A_DISTANCE,
                      "a custom value needs a function, a box with lower <= upper, and a quality");
    case RG_SMOOTH_UNION:
    case RG_SMOOTH_INTERSECTION:
    case RG_SMOOTH_DIFFERENCE:
        return rg_check_radius(node->as.smooth.radius);
    case RG_TRANSLATE:
        return rg_check_points(&vector, 1);
    case RG_ROTATE:
        return unless(rg_is_direction(vector) && isfinite(node->as.rotate.degrees),
                      "the axis must be finite and not zero, and the degrees finite");
    case RG_REFLECT:
        return unless(rg_is_direction(vector), "the normal must be finite and not zero");
    case RG_SCALE:
        return unless(is_length(node->as.scale.factor), "the factor must be positive, from 2^-50 to 2^60");
    case RG_TRANSFORM:
        return matrix_problem(node);
    case RG_OFFSET:
        return unless(fabsf(node->as.offset.by) <= RG_MAX_LENGTH,
                      "the offset must be at most 2^60 either way");
    case RG_ANNULUS:
        return unless(is_length(node->as.annulus.half_thickness),
                      "half_thickness must be positive, from 2^-50 to 2^60");
    case RG_BLUR:
        return unless(is_length(node->as.blur.by), "the distance must be positive, from 2^-50 to 2^60");
    case RG_ELONGATE:
        return vector.x >= 0 && vector.y >= 0 && vector.z >= 0 ? rg_check_points(&vector, 1)
                                                               : "an elongation cannot be negative";
    case RG_REPEAT:
        return repetition_problem(node);
    default:
        return unless((unsigned)node->operation < RG_OPERATION_COUNT, "no such operation");
    }
}

static const char *count_problem(rg_operation operation, size_t count) {
    if (operation < RG_UNION) {
        return unless(count == 0, "it takes no parts");
    }
    if (operation < RG_COMPLEMENT) {
        return unless(count > 0, "it needs at least one part");
    }
    return unless(count == 1, "it takes exactly one part");
}

const char *rg_node_problem(const rg_node *node) {
    const char *problem = count_problem(node->operation, node->parts ? node->part_count : 0);
    return problem ? problem : numbers_problem(node);
}

// How often its parts are written out.
static double copies_of_parts(const rg_node *node) {
    if (node->operation == RG_REPEAT) {
        return (double)node->as.repeat.count.x * node->as.repeat.count.y * node->as.repeat.count.z;
    }
    return node->operation == RG_BLUR ? 6 : 1;
}

const char *rg_check_tree(const rg_node *node, int depth, double *written_out) {
    if (depth > RG_MAX_DEPTH) {
        return "nodes may be nested at most 200 deep";
    }
    const char *problem = rg_node_problem(node);
    *written_out = node->operation == RG_DISPLACE ? 2 : 1;
    for (size_t i = 0; !problem && node->parts && i < node->part_count; i++) {
        double each = 0;
        problem = rg_check_tree(&node->parts[i], depth + 1, &each);
        *written_out += copies_of_parts(node) * each;
        if (!problem && *written_out > RG_MAX_NODES) {
            return "there may be at most 2,000,000 nodes, with repetitions and blurs written out";
        }
    }
    return problem;
}

bool rg_copy_tree(rg_node *copy, const rg_node *node) {
    size_t count = node->parts ? node->part_count : 0;
    rg_node *parts = count > 0 ? calloc(count, sizeof *parts) : nullptr;
    *copy = *node;
    if (node->operation == RG_LEAF && node->kind == RG_MESH) {
        rg_hold_mesh(node->as.leaf.mesh);
    }
    copy->parts = parts;
    copy->part_count = parts ? count : 0;
    bool copied = copy->part_count == count;
    for (size_t i = 0; i < copy->part_count; i++) {
        copied &= rg_copy_tree(&parts[i], &node->parts[i]);
    }
    return copied;
}

void rg_free_tree(rg_node *copy) {
    for (size_t i = 0; i < copy->part_count; i++) {
        rg_free_tree((rg_node *)&copy->parts[i]);
    }
    if (copy->operation == RG_LEAF && copy->kind == RG_MESH) {
        rg_release_mesh(copy->as.leaf.mesh);
    }
    free((rg_node *)copy->parts);
}

static double own_size(const rg_node *node) {
    switch (node->operation) {
    case RG_LEAF: {
        rg_shape shape = rg_shape_of_leaf(node);
        return shape.prepared.diagonal > 0 ? shape.prepared.diagonal : INFINITY;
    }
    case RG_CUSTOM:
        return rg_norm(rg_difference(node->as.custom.upper, node->as.custom.lower));
    case RG_NOISE:
    case RG_DISPLACE:
        // The default step is then a twelfth of a wavelength.
        return 16.0 * node->as.noise.wavelength;
    default:
        return INFINITY;
    }
}

double rg_smallest_feature(const rg_node *node) {
    double smallest = own_size(node);
    for (size_t i = 0; i < node->part_count; i++) {
        smallest = fmin(smallest, rg_smallest_feature(&node->parts[i]));
    }
    if (node->operation == RG_TRANSFORM) {
        return smallest * rg_stretching_of(node).least;
    }
    return node->operation == RG_SCALE ? smallest * node->as.scale.factor : smallest;
}
