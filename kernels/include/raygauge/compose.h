// Compositions: shapes that are combined, moved and reshaped. Describe one as a tree of nodes, build it with
// rg_compose, and query it like any other shape.
#ifndef RAYGAUGE_COMPOSE_H
#define RAYGAUGE_COMPOSE_H

#include <raygauge/mesh.h>

enum {
    RG_MAX_DEPTH = 200,     // Nodes within nodes.
    RG_MAX_NODES = 2000000, // After repetitions and blurs are written out.
    RG_MAX_OCTAVES = 8,
    RG_MAX_STRETCH = 1 << 24, // The greatest ratio of two factors by which transforms may stretch a part.
    RG_MAX_JOINED_TRIANGLES = 1 << 20
};

// What the size of a value says about the distance to the surface.
typedef enum rg_quality { RG_EXACT_DISTANCE, RG_DISTANCE_BOUND, RG_NOT_A_DISTANCE } rg_quality;

// With f the value of the one part, and the numbers of each in the member of rg_node that has its name.
typedef enum rg_operation {
    // No parts:
    RG_LEAF,   // Any shape of shape.h, or a mesh.
    RG_NOISE,  // Perlin noise. Each octave has half the wavelength and half the amplitude of the last.
    RG_CUSTOM, // Your own value.
    // One part or more. A difference is the first less the others.
    RG_UNION,
    RG_INTERSECTION,
    RG_DIFFERENCE,
    RG_SMOOTH_UNION, // The two least values a <= b give a - max(radius - (b - a), 0)^2 / (4 radius).
    RG_SMOOTH_INTERSECTION,
    RG_SMOOTH_DIFFERENCE,
    // One part:
    RG_COMPLEMENT,
    RG_TRANSLATE,
    RG_ROTATE,    // Anticlockwise, seen from the tip of an axis through (0, 0, 0).
    RG_REFLECT,   // In a plane through (0, 0, 0).
    RG_SCALE,     // About (0, 0, 0).
    RG_OFFSET,    // f - by
    RG_ANNULUS,   // |f| - half_thickness
    RG_ELONGATE,  // Cut along the three coordinate planes and pulled apart, by this much each way.
    RG_REPEAT,    // The union of copies moved by (i, j, k) times the period, from 0 up to the counts.
    RG_BLUR,      // The mean of f at the six points that lie this far along the axes.
    RG_DISPLACE,  // f + noise
    RG_TRANSFORM, // By any affine map. The value is f times the least factor by which that stretches a
                  // length.
    RG_OPERATION_COUNT
} rg_operation;

typedef struct rg_custom {
    float (*value)(const float point[3], void *context); // Negative inside. Threads may call it at once.
    void *context;
    rg_vec3 lower, upper; // A box that holds the solid; infinite if none does.
    rg_quality quality;
} rg_custom;

typedef struct rg_node {
    rg_operation operation;
    rg_kind kind; // Of a leaf.
    const struct rg_node *parts;
    size_t part_count;
    union {
        float numbers[RG_MAX_NUMBERS];
        rg_definition leaf;
        rg_custom custom;
        struct {
            float wavelength, amplitude, octaves;
        } noise, displace;
        struct {
            float radius;
        } smooth;
        struct {
            rg_vec3 by;
        } translate, elongate;
        struct {
            rg_vec3 axis;
            float degrees;
        } rotate;
        struct {
            rg_vec3 normal;
        } reflect;
        struct {
            float factor;
        } scale;
        struct {
            float by;
        } offset, blur;
        struct {
            float matrix[3][4]; // The part's point p goes to matrix * (p, 1).
        } transform;
        struct {
            float half_thickness;
        } annulus;
        struct {
            rg_vec3 period, count;
        } repeat;
    } as;
} rg_node;

// What building a composition finds. Its box is that of rg_bounding_box.
struct rg_composition {
    rg_node root; // A copy of the whole tree.
    rg_quality quality;
    bool is_exact; // No part has to be marched.
    // A hit's primitive counts the nodes that have no parts, in order, with each copy of a repetition in
    // turn. A part that is marched as a whole goes by the first of its numbers.
    uint32_t primitive_count;
    const float *part_scales; // For each primitive, the scale of the marched part that it begins; else 0.
    uint64_t serial;          // Differs between any two compositions in a process.
    bool has_sheets;
    const rg_mesh *sheets; // Those that are joined, or NULL.

    // Private:
    struct rg_tape *tape;
    struct rg_instances *instances;
};

RG_API rg_node rg_leaf(rg_shape shape);

// What is wrong with the node itself, apart from its parts; or NULL.
RG_API const char *rg_node_problem(const rg_node *node);

// A simple sheet, or a mesh with no inside. It may stand only under unions, repetitions and transforms.
static inline bool rg_is_sheet(const rg_node *node) {
    return node->operation == RG_LEAF &&
           (rg_is_simple_sheet(node->kind) || (node->kind == RG_MESH && !node->as.leaf.mesh->has_inside));
}

static inline bool rg_is_transform(rg_operation operation) {
    return (operation >= RG_TRANSLATE && operation <= RG_SCALE) || operation == RG_TRANSFORM;
}

static inline bool rg_takes_sheets(rg_operation operation) {
    return operation == RG_UNION || operation == RG_REPEAT || rg_is_transform(operation);
}

// The tree is copied, and the meshes in it are shared. Release the shape with rg_free_shape.
//
// A ray hits sheets wherever they lie, and the whole cannot be marched. Triangles and meshes among them are
// moved into place, rounded, and joined into one mesh beside the solid. If there is nothing else, or the tree
// is one mesh under transforms, the result is a mesh.
//
// A mesh is an instance instead if it stands under an RG_TRANSFORM, or if joining would copy over
// RG_MAX_JOINED_TRIANGLES. It is then stored once, and rays are taken into its own frame. A hit's primitive
// names the instance.
RG_API rg_shape rg_compose(const rg_node *root);

#endif
