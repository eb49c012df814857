// Finding the facets near a stretch of a ray. These tests only rule facets out, and only by a wide margin.
#include "fragments.h"

#include "oracle/context.h"
#include "oracle/internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline double size_of(const double v[3]) {
    return fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
}

// Seen along the line, it lies clear on the left of one edge and clear on the right of another.
static inline bool is_passed_by(const facet *f, const stretch *s, double margin) {
    const double *d = s->direction;
    bool left = false;
    bool right = false;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rg_vec3 a = f->corners[i];
        rg_vec3 b = f->corners[(i + 1) % 3];
        double edge[] = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
        double across[] = {edge[1] * d[2] - edge[2] * d[1], edge[2] * d[0] - edge[0] * d[2],
                           edge[0] * d[1] - edge[1] * d[0]};
        double side = across[0] * (a.x - s->origin[0]) + across[1] * (a.y - s->origin[1]) +
                      across[2] * (a.z - s->origin[2]);
        left |= side > margin * size_of(edge);
        right |= side < -margin * size_of(edge);
    }
    return left && right;
}

// The stretch against boxes that are grown by the margin.
typedef struct slabs {
    double inverse[3], near[3], far[3], from, to;
    int near_row[3], far_row[3];
} slabs;

typedef double eight __attribute__((vector_size(8 * FAN)));
typedef int64_t eight_bits __attribute__((vector_size(8 * FAN)));

static inline __attribute__((always_inline)) void cross_row(eight *t, const float *row, double origin,
                                                            double inverse) {
    float __attribute__((vector_size(4 * FAN))) planes;
    memcpy(&planes, row, sizeof planes);
    *t = (__builtin_convertvector(planes, eight) - origin) * inverse;
}

// A box is missed if the stretch leaves some slab before it enters another. The sign bit of a lane says so.
static inline __attribute__((always_inline)) void find_missed(eight_bits *missed, const boxes *group,
                                                              const slabs *s) {
    eight enters[3];
    eight leaves[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        cross_row(&enters[axis], group->rows[s->near_row[axis]], s->near[axis], s->inverse[axis]);
        cross_row(&leaves[axis], group->rows[s->far_row[axis]], s->far[axis], s->inverse[axis]);
    }
    *missed = (eight_bits)(leaves[0] - enters[0]);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        *missed |= (eight_bits)(leaves[axis] - enters[(axis + 1) % 3]) |
                   (eight_bits)(leaves[axis] - enters[(axis + 2) % 3]) |
                   (eight_bits)(leaves[axis] - s->from) | (eight_bits)(s->to - enters[axis]);
    }
}

// Level by level, with the boxes that were met kept in order at the end of the list.
WIDEST_VECTORS static size_t descend(const mesh_index *index, const stretch *along, const slabs *s,
                                     double margin) {
    size_t begin = 0;
    size_t end = 1;
    uint32_t *found = active_oracle->near_facets = grown_to(
        active_oracle->near_facets, &active_oracle->near_facet_room, 1, sizeof *active_oracle->near_facets);
    found[0] = 0;
    for (int level = index->top; level >= 0; level--) {
        size_t next = end;
        if (end + (end - begin) * FAN > active_oracle->near_facet_room) {
            found = active_oracle->near_facets =
                grown_to(active_oracle->near_facets, &active_oracle->near_facet_room,
                         end + (end - begin) * FAN, sizeof *active_oracle->near_facets);
        }
        for (; begin < end; begin++) {
            uint32_t group = found[begin];
            eight_bits missed;
            find_missed(&missed, &index->levels[level][group], s);
#pragma GCC unroll 8
            for (uint32_t i = 0; i < FAN; i++) {
                found[next] = group * FAN + i;
                next += missed[i] >= 0;
            }
        }
        for (size_t i = end; i < next && level > 0; i++) {
            const boxes *below = &index->levels[level - 1][found[i]];
            __builtin_prefetch(below->rows[0]);
            __builtin_prefetch(below->rows[2]);
            __builtin_prefetch(below->rows[4]);
        }
        end = next;
    }
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        __builtin_prefetch(&index->facets[found[i]]);
    }
    for (; begin < end; begin++) {
        found[count] = found[begin];
        count += !is_passed_by(&index->facets[found[begin]], along, margin);
    }
    return count;
}

const uint32_t *facets_near(const mesh_index *index, const stretch *along, double reach, size_t *count) {
    double speed = size_of(along->direction);
    double extent = size_of(along->origin) +
                    size_of((double[]){index->lower.x, index->lower.y, index->lower.z}) +
                    size_of((double[]){index->upper.x, index->upper.y, index->upper.z});
    double margin = reach * (1 + 0x1p-40) + 0x1p-40 * extent;
    slabs s = {.from = along->from, .to = along->to};
    for (int axis = 0; axis < 3; axis++) {
        double d = along->direction[axis];
        s.inverse[axis] = 1 / (fabs(d) > 0x1p-400 ? d : copysign(0x1p-400, d));
        s.near[axis] = along->origin[axis] + copysign(margin, d);
        s.far[axis] = along->origin[axis] - copysign(margin, d);
        s.near_row[axis] = axis + (signbit(d) ? 3 : 0);
        s.far_row[axis] = axis + (signbit(d) ? 0 : 3);
    }
    *count = descend(index, along, &s, margin * speed);
    return active_oracle->near_facets;
}

bool has_many_faces_near(const rg_mesh *mesh, const rg_ray *ray, float from, float to) {
    const mesh_index *index = index_of(mesh);
    rg_vec3 o = ray->origin;
    rg_vec3 d = ray->direction;
    // No triangle that is near the stretch has a greater L.
    double far_side = fmaxf(fabsf(from), fabsf(to)) * v3_length(v3_from(d)) + mesh_diagonal(index);
    size_t count = 0;
    facets_near(index, &(stretch){{o.x, o.y, o.z}, {d.x, d.y, d.z}, from, to},
                ERROR_LIMIT * unit_roundoff() * far_side, &count);
    return count > 1;
}

void box_distances2(const boxes *group, const double point[3], double distances2[FAN]) {
    for (int i = 0; i < FAN; i++) {
        double sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            double below = group->rows[axis][i] - point[axis];
            double above = point[axis] - group->rows[3 + axis][i];
            double gap = below > above ? below : above;
            sum += gap > 0 ? gap * gap : 0;
        }
        distances2[i] = sum * (1 - 0x1p-40);
    }
}
