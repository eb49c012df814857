#include "finding.h"

const char *source_name(int source) {
    static const char *const OTHERS[SOURCE_COUNT - FAMILY_COUNT] = {"meshes", "walk", "input", "corpus",
                                                                    "search"};
    return source < FAMILY_COUNT ? FAMILIES[source].name : OTHERS[source - FAMILY_COUNT];
}

static unsigned bit_if(bool holds, int trait_bit) {
    return holds ? 1U << trait_bit : 0;
}

static unsigned interval_traits(const rg_ray *ray) {
    if (ray->tmin > ray->tmax) {
        return 1U << TRAIT_REVERSED;
    }
    return bit_if(ray->tmin > 0, TRAIT_TMIN) | bit_if(ray->tmin < 0, TRAIT_NEGATIVE_TMIN) |
           bit_if(isfinite(ray->tmax), TRAIT_TMAX);
}

// The direction's length times the sine of its angle to the shape's axis or plane, if it has one.
static double scaled_sine(const shape_info *s, v3 d) {
    switch (entry_of(s->shape.kind)->weak) {
    case ALONG_AXIS:
        return v3_length(v3_cross(d, s->axes[2]));
    case ALONG_SURFACE:
        return fabs(v3_dot(d, s->axes[2]));
    default:
        return v3_length(d);
    }
}

ray_features features_of(const shape_info *s, const rg_ray *ray, start_side from) {
    ray_features at = {s->size, v3_length(v3_sub(v3_from(ray->origin), s->centre)) / s->thinnest,
                       v3_length(s->centre) / s->size, 0};
    v3 d = v3_from(ray->direction);
    double speed = v3_length(d);
    rg_kind kind = s->shape.kind;
    double sine = scaled_sine(s, d);
    at.traits =
        bit_if(at.distance > 4, TRAIT_FAR) | bit_if(at.size < 0.1, TRAIT_TINY) |
        bit_if(at.size > 10, TRAIT_HUGE) | bit_if(at.offset > 4, TRAIT_OFFSET) |
        bit_if(fabs(speed - 1) > 1e-6, TRAIT_NONUNIT) | interval_traits(ray) |
        bit_if(s->is_degenerate, TRAIT_DEGENERATE) | bit_if(kind == RG_BOX && !s->has_inside, TRAIT_FLAT) |
        bit_if(sine < 0.02 * speed, TRAIT_ALONG_AXIS) | bit_if(from != START_OUTSIDE, TRAIT_FROM_INSIDE);
    for (int axis = 0; axis < 3; axis++) {
        double x = v3_at(d, axis);
        at.traits |= bit_if(fabs(x) <= 0x1p-39 * speed, TRAIT_ZERO_COMPONENT) |
                     bit_if(x > 0, TRAIT_SIGNS + 2 * axis) | bit_if(x < 0, TRAIT_SIGNS + 2 * axis + 1);
    }
    return at;
}

bool is_within(const ray_features *at, const working_range *range) {
    const double slack = 1.001;
    // At the default distance, slender shapes may be seen from farther than it.
    return at->size * slack >= range->min_size && at->size <= range->max_size * slack &&
           at->offset <= range->max_offset * slack + 1e-6 &&
           (at->distance <= range->max_distance * slack || range->max_distance == FULL_RANGE.max_distance);
}

bool is_earlier(const finding *a, const finding *b) {
    if (!is_finding(a) || !is_finding(b)) {
        return is_finding(a);
    }
    if (a->source != b->source) {
        return a->source < b->source;
    }
    return a->index != b->index ? a->index < b->index : a->shape.kind < b->shape.kind;
}

bool is_worse(const finding *a, const finding *b) {
    bool comparable = is_finding(a) && is_finding(b) && a->verdict.error != b->verdict.error;
    return comparable ? a->verdict.error > b->verdict.error : is_earlier(a, b);
}

// Each unusual trait counts for as much as a factor of four in distance, size or offset. A fault that is well
// over the limit is a little plainer than one that is barely so.
static double strangeness(const finding *f) {
    const ray_features *at = &f->features;
    return 2.0 * __builtin_popcount(at->traits & ((1U << UNUSUAL_TRAITS) - 1)) + rough_log(1 + at->distance) +
           fabs(rough_log(at->size) - rough_log(1)) / 2 + rough_log(1 + at->offset) -
           rough_log(fmin(f->verdict.error, 256)) / 4;
}

bool is_plainer(const finding *a, const finding *b) {
    bool comparable = is_finding(a) && is_finding(b) && strangeness(a) != strangeness(b);
    return comparable ? strangeness(a) < strangeness(b) : is_earlier(a, b);
}
