// One judged ray with everything needed to repeat it, and what is unusual about it.
#ifndef SUITES_RESULTS_FINDING_H
#define SUITES_RESULTS_FINDING_H

#include "subjects/block.h"
#include "suites/rays/families.h"

// Where rays come from: a family, or one of these.
enum { SOURCE_MESHES = FAMILY_COUNT, SOURCE_WALK, SOURCE_INPUT, SOURCE_CORPUS, SOURCE_SEARCH, SOURCE_COUNT };

const char *source_name(int source);

// For hashes and indices that files hold: it stays as it is when a family is added.
static inline uint64_t lasting_number(int source) {
    return (uint64_t)(source < FAMILY_COUNT ? source : source - FAMILY_COUNT + FAMILY_LIDAR + 1);
}

typedef enum trait {
    TRAIT_FAR,
    TRAIT_TINY,
    TRAIT_HUGE,
    TRAIT_OFFSET,
    TRAIT_NONUNIT,
    TRAIT_TMIN,
    TRAIT_TMAX,
    TRAIT_FLAT,
    TRAIT_ZERO_COMPONENT,
    TRAIT_ALONG_AXIS,
    TRAIT_FROM_INSIDE,
    TRAIT_NEGATIVE_TMIN,
    TRAIT_REVERSED,
    TRAIT_DEGENERATE,
    TRAIT_COHERENT,
    TRAIT_FURTHER_BATCH,
    UNUSUAL_TRAITS,
    TRAIT_SIGNS = UNUSUAL_TRAITS, // Six bits: x above 0, x below 0, and so on for the direction.
} trait;

typedef struct ray_features {
    double size, distance, offset; // As in working_range.
    unsigned traits;               // One bit for each.
} ray_features;

ray_features features_of(const shape_info *s, const rg_ray *ray, start_side from);

// The sizes of rounded shapes are allowed a little slack.
bool is_within(const ray_features *at, const working_range *range);

enum { MOST_FACES = 16, FACE_NUMBERS = 9 };

typedef struct small_mesh {
    int face_count;
    float faces[MOST_FACES][FACE_NUMBERS];
} small_mesh;

static inline rg_shape face_of(const small_mesh *mesh, int index) {
    rg_definition corners = {0};
    memcpy(corners.numbers, mesh->faces[index], sizeof mesh->faces[index]);
    return rg_make_shape(RG_TRIANGLE, &corners);
}

typedef struct finding {
    rg_shape shape; // RG_NO_SHAPE: there is no finding.
    rg_ray ray;
    answer given;
    verdict verdict;
    form form;
    int source;
    uint64_t index;
    ray_features features;
    small_mesh mesh; // The faces that a leaking ray missed.
    batch_place batch;
    char detail[160];   // How the kernel crashed, or in which batch it went wrong; or "".
    char mesh_file[32]; // The name of its mesh, if it was read from a result and so has no mesh.
} finding;

static inline bool is_finding(const finding *f) {
    return f->shape.kind != RG_NO_SHAPE;
}

// Whether the fault ended the kernel's process, so that there is no answer.
static inline bool is_incident(fault kind) {
    return kind == FAULT_CRASHED || kind == FAULT_HUNG || kind == FAULT_CHANGED_MODE;
}

static inline bool is_walk_fault(fault kind) {
    return kind == FAULT_STUCK || kind == FAULT_NOT_ALTERNATING || kind == FAULT_ENDS_INSIDE;
}

// Orders in which any finding comes before none, and no two findings tie.
bool is_earlier(const finding *a, const finding *b);
bool is_worse(const finding *a, const finding *b);
bool is_plainer(const finding *a, const finding *b);

#endif
