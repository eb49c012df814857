#include "families.h"

const working_range FULL_RANGE = {1e-12, 1e12, 1e5, 1e5};

const family_info FAMILIES[FAMILY_COUNT] = {
    {"aimed", true, false, false},
    {"grazing", true, true, false},
    {"inside", false, false, false},
    {"surface", false, false, false},
    {"behind", false, true, false},
    {"edges", true, true, false},
    {"parallel", true, false, false},
    {"short", true, true, false},
    {"far", true, true, false},
    {"scaled", true, true, true},
    {"offset", true, true, true},
    {"nonunit", true, true, false},
    {"vertices", true, false, false, true},
    {"seams", true, false, false, true},
    {"slivers", true, false, false, true},
    {"silhouettes", true, false, false, true},
    {"relaunched", false, false, false, true},
    {"camera", false, false, false},
    {"camera-inside", false, false, false},
    {"panorama", false, false, false},
    {"panorama-inside", false, false, false},
    {"lidar", false, false, false},
    {"intervals", true, true, false},
    {"coherent", true, true, false},
    {"degenerate", false, false, true},
    {"trees", true, true, true, true},
    {"scaled-seams", true, false, true, true},
};

const char *family_unfit(const ray_source *source) {
    const family_info *info = &FAMILIES[source->family];
    if (source->scene && info->changes_scene) {
        return "it makes scenes of its own";
    }
    if (info->needs_mesh && source->kind != RG_MESH) {
        return "it is for meshes";
    }
    if (source->family == FAMILY_EDGES && !entry_of(source->kind)->has_edges) {
        return "the shape has no edges";
    }
    if (source->family == FAMILY_DEGENERATE &&
        (source->no_degenerate || entry_of(source->kind)->cannot_degenerate)) {
        return source->no_degenerate ? "the kernel declares no-degenerate" : "the shape cannot degenerate";
    }
    if ((source->family == FAMILY_DEGENERATE || source->family == FAMILY_TREES) && source->kind == RG_MESH &&
        source->needs_inside) {
        return "its meshes have no inside to march";
    }
    if (!source->scene && source->kind == RG_COMPOSITION) {
        return source->family >= FAMILY_CAMERA && source->family <= FAMILY_LIDAR ? "it needs a scene"
                                                                                 : nullptr;
    }
    rg_shape shape = source->scene ? *source->scene : standard_shape(source->kind);
    return source->family == FAMILY_INSIDE && !describe_shape(&shape).has_inside ? "the shape has no inside"
                                                                                 : nullptr;
}
