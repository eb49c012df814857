#include "regression.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

// The least error that can be gross, and the most that is slight. A slight fault cannot round its way to a
// gross one.
static const double GROSS_ERROR = 0x1p12;
static const double SLIGHT_ERROR = 0x1p8;

// A fault is gross once it is this many times what the usual formula explains.
static const double MARGIN = 64;

// A discriminant's rounding grows with the distance in radii, but moves the surface by at most a few times
// sqrt(u) L. With the margin, this allows eight.
static const double MOST_BY_DISCRIMINANT = 0x1p9;

static double reach_of(const shape_info *s, const rg_ray *ray) {
    return v3_length(v3_sub(v3_from(ray->origin), s->centre)) + s->size;
}

// About how many times the usual formula for the shape magnifies a rounding error, for this ray.
static double magnification(const shape_info *s, const rg_ray *ray) {
    double reach = reach_of(s, ray);
    double speed = v3_length(v3_from(ray->direction));
    // Products of six lengths overflow or underflow from 2^20 and 2^-20 on, and a fused operation may avoid
    // that.
    if (s->is_degenerate || fmax(fabs(log2(reach)), fabs(log2(s->thinnest))) + fabs(log2(speed)) > 20) {
        return INFINITY;
    }
    // World coordinates are rounded at their own size.
    double from_world = reach + v3_length(s->centre);
    double by_offset = from_world / reach;
    double by_discriminant = fmin(from_world / s->thinnest, MOST_BY_DISCRIMINANT);
    v3 d = v3_scaled(v3_from(ray->direction), 1 / speed);
    double cosine = fabs(v3_dot(d, s->axes[2]));
    if (rg_is_simple_sheet(s->shape.kind)) {
        return by_offset * s->size / s->thinnest / cosine;
    }
    switch (s->shape.kind) {
    case RG_BOX:
        return by_offset;
    case RG_PLANE:
        return by_offset / cosine;
    case RG_SPHERE:
        return by_offset * by_discriminant;
    case RG_MESH:
    case RG_COMPOSITION:
        // Any of its parts may be small, or seen edge on.
        return by_offset * MOST_BY_DISCRIMINANT;
    case RG_TORUS:
        return by_offset * pow(from_world / s->thinnest, 3);
    default:
        // The leading coefficient is the squared sine of the angle to the axis, found as a difference.
        return by_offset * by_discriminant / fmax(1 - cosine * cosine, 0);
    }
}

// Whether moving the ray this far changes which face it meets, if any. The library only probes here: the
// verdict is already in.
static bool is_near_a_boundary(const rg_shape *shape, const rg_ray *ray, double distance) {
    rg_hit own = rg_first_hit(shape, ray);
    v3 forward = v3_unit(v3_from(ray->direction));
    const v3 axes[] = {forward, v3_across(forward), v3_cross(forward, v3_across(forward))};
    bool changes = false;
    for (int i = 0; i < 6 && !changes; i++) {
        rg_ray moved = *ray;
        moved.origin = v3_rounded(v3_along(v3_from(ray->origin), axes[i / 2], i % 2 ? -distance : distance));
        rg_hit other = rg_first_hit(shape, &moved);
        changes = other.status != own.status ||
                  (own.status == RG_HIT && (other.entering != own.entering ||
                                            v3_dot(v3_from(own.normal), v3_from(other.normal)) < 0.5));
    }
    return changes;
}

static bool is_gross(const shape_info *s, const finding *f) {
    fault kind = f->verdict.fault;
    if (is_incident(kind) || kind == FAULT_UNANSWERED || kind == FAULT_OVERRUN) {
        return true;
    }
    // The last bit decides these, whatever their size.
    if (kind == FAULT_LEAK || is_walk_fault(kind)) {
        return false;
    }
    double explained = fmax(GROSS_ERROR, MARGIN * magnification(s, &f->ray));
    if (!(f->verdict.error > explained)) {
        return false;
    }
    // At an edge, a tangent or an end of the interval, the last bit can turn a hit into a miss, or into NaN.
    // It can put one far off the surface only where the ray starts on that, and a root is a quotient of two
    // roundings.
    bool is_misplaced = kind == FAULT_OFF_SURFACE || kind == FAULT_FALSE_HIT;
    if (is_misplaced && f->verdict.start != START_ON_SURFACE) {
        return true;
    }
    return f->source != FAMILY_EDGES &&
           !is_near_a_boundary(&f->shape, &f->ray, explained * BINARY32_ROUNDOFF * reach_of(s, &f->ray));
}

severity severity_of(const shape_info *s, const finding *f) {
    if (f->verdict.error <= SLIGHT_ERROR) {
        return SLIGHT_FAULT;
    }
    return is_gross(s, f) ? GROSS_FAULT : LARGE_FAULT;
}

void add_faulty_ray(fault_list *list, faulty_ray ray) {
    list->rays = with_room(list->rays, list->count, sizeof *list->rays);
    list->rays[list->count++] = ray;
}

static int by_index(const void *a, const void *b) {
    uint64_t first = ((const faulty_ray *)a)->index;
    uint64_t second = ((const faulty_ray *)b)->index;
    return (first > second) - (first < second);
}

// Each ray is the step from the last index, times SEVERITY_COUNT, plus its severity. That is written in base
// 32 from its lowest digit on, with 32 added to every digit but the last.
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *fault_list_text(const fault_list *list) {
    char *text = nullptr;
    size_t size = 0;
    FILE *file = must_have(open_memstream(&text, &size));
    if (list->count > 0) {
        qsort(list->rays, list->count, sizeof *list->rays, by_index);
    }
    for (size_t i = 0; i < list->count; i++) {
        uint64_t step = list->rays[i].index - (i > 0 ? list->rays[i - 1].index : 0);
        uint64_t number = step * SEVERITY_COUNT + list->rays[i].severity;
        for (; number >= 32; number /= 32) {
            fputc(DIGITS[32 + number % 32], file);
        }
        fputc(DIGITS[number], file);
    }
    fclose(file);
    return text;
}

bool read_fault_list(const char *text, fault_list *list) {
    uint64_t index = 0;
    uint64_t number = 0;
    int shift = 0;
    for (const char *digit = nullptr; *text && shift < 64 && (digit = strchr(DIGITS, *text)); text++) {
        number |= (uint64_t)((digit - DIGITS) % 32) << shift;
        shift += 5;
        if (digit - DIGITS < 32) {
            index += number / SEVERITY_COUNT;
            add_faulty_ray(list, (faulty_ray){index, (severity)(number % SEVERITY_COUNT)});
            number = 0;
            shift = 0;
        }
    }
    return *text == '\0' && shift == 0;
}

const faulty_ray *find_faulty_ray(const fault_list *list, uint64_t index) {
    return list->count > 0
               ? bsearch(&(faulty_ray){.index = index}, list->rays, list->count, sizeof *list->rays, by_index)
               : nullptr;
}

bool is_newly_gross(const fault_list *before, faulty_ray now) {
    const faulty_ray *then = find_faulty_ray(before, now.index);
    return now.severity == GROSS_FAULT && (!then || then->severity == SLIGHT_FAULT);
}

// Other rounding frees about as many rays as it catches, where a kernel that is worse only adds to them. The
// margins cover what GCC's levels, contraction and -ffast-math do to the textbook's and the peers' faults.
const char *regression_in(const fault_change *part, const fault_change *whole) {
    enum { BY_CHANCE = 3 };
    const unsigned incidents = 1U << FAULT_CRASHED | 1U << FAULT_HUNG | 1U << FAULT_CHANGED_MODE;
    if (part->now.faults == 0) {
        return nullptr;
    }
    // A run that was cut short has not shown that the rest is no worse.
    if (part->now.kinds & incidents) {
        return "it crashes, hangs or changes the floating-point mode";
    }
    if (part->newly_gross > 0) {
        return "rays that were right are now grossly wrong";
    }
    if (whole->before.faults == 0) {
        return "it had no faults";
    }
    uint64_t kept = whole->now.faults - whole->appeared;
    uint64_t vanished = whole->before.faults > kept ? whole->before.faults - kept : 0;
    bool has_more = whole->appeared > 4 * vanished + BY_CHANCE ||
                    whole->now.faults > 2 * (whole->before.faults + BY_CHANCE);
    if (has_more && part->appeared > 0) {
        return "it has more faults";
    }
    bool is_reshuffled =
        !has_more && vanished > 0 && (whole->appeared > 0 || 10 * vanished >= whole->before.faults);
    if (is_reshuffled) {
        return part->now.error > 64 * whole->before.error ? "its errors are larger" : nullptr;
    }
    // The oracle's figures are good to under 1%, and one rounding more or less is worth a few units.
    if (part->now.error > 1.01 * fmax(part->before.error, ERROR_LIMIT) + 4) {
        return "its errors are larger";
    }
    return part->now.kinds & ~whole->before.kinds ? "it has a new kind of fault" : nullptr;
}
