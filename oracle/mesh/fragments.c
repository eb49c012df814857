// Dividing facets by the planes of those of other patches that come near.
#include "fragments.h"

#include <stdlib.h>

typedef struct division {
    const mesh_index *index;
    uint32_t facet;
    v3 normal;     // Of unit length.
    double gap;    // Facets that are closer to its plane lie in it.
    double finest; // No narrower fragment is made.
    uint32_t *dividers;
    size_t divider_room;
    fragment *fragments;
    size_t count, room;
} division;

typedef struct heights {
    double each[3], least, most;
} heights;

static heights heights_of(const v3 points[3], v3 base, v3 up) {
    heights h = {.least = INFINITY, .most = -INFINITY};
    for (int i = 0; i < 3; i++) {
        h.each[i] = v3_dot(v3_sub(points[i], base), up) / v3_length(up);
        h.least = fmin(h.least, h.each[i]);
        h.most = fmax(h.most, h.each[i]);
    }
    return h;
}

static void corners_of(const facet *f, v3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = v3_from(f->corners[i]);
    }
}

static void add_fragment(division *d, const v3 corners[3]) {
    d->fragments = grown_to(d->fragments, &d->room, d->count + 1, sizeof *d->fragments);
    fragment *made = &d->fragments[d->count++];
    *made = (fragment){.facet = d->facet, .step = v3_scaled(d->normal, d->gap)};
    for (int i = 0; i < 3; i++) {
        made->corners[i] = v3_rounded(corners[i]);
    }
    made->point = v3_along(v3_along(corners[0], v3_sub(corners[1], corners[0]), 0.3141593),
                           v3_sub(corners[2], corners[0]), 0.3678794);
}

// Whether the other facet lies wholly beyond a side of the triangle, or less than `depth` within it.
static bool is_beside(const division *d, const v3 triangle[3], const v3 other[3], double depth) {
    bool beside = false;
    for (int i = 0; i < 3 && !beside; i++) {
        v3 inward = v3_cross(d->normal, v3_sub(triangle[(i + 1) % 3], triangle[i]));
        beside = heights_of(other, triangle[i], inward).most < depth;
    }
    return beside;
}

// Puts first the dividers that may pass through the triangle, and returns how many they are.
static size_t keep_dividers(division *d, const v3 triangle[3], size_t count) {
    for (size_t i = 0; i < count;) {
        uint32_t divider = d->dividers[i];
        v3 other[3];
        corners_of(&d->index->facets[divider], other);
        // Heights are measured within the triangle's plane, from the line where the other plane meets it.
        v3 up = area_normal(&d->index->facets[divider]);
        double margin = d->finest * v3_length(v3_cross(up, d->normal)) / v3_length(up);
        heights h = heights_of(triangle, other[0], up);
        if (h.least < -margin && h.most > margin && !is_beside(d, triangle, other, d->finest)) {
            i++;
        } else {
            d->dividers[i] = d->dividers[--count];
            d->dividers[count] = divider;
        }
    }
    return count;
}

static void divide_triangle(division *d, const v3 triangle[3], size_t count) {
    v3 sides[] = {v3_sub(triangle[1], triangle[0]), v3_sub(triangle[2], triangle[1]),
                  v3_sub(triangle[0], triangle[2])};
    double longest = fmax(v3_length(sides[0]), fmax(v3_length(sides[1]), v3_length(sides[2])));
    if (v3_length(v3_cross(sides[0], sides[1])) <= d->finest * longest) {
        return;
    }
    count = keep_dividers(d, triangle, count);
    if (count == 0) {
        add_fragment(d, triangle);
        return;
    }
    size_t chosen = (d->count * 7919 + count / 2) % count;
    uint32_t divider = d->dividers[chosen];
    d->dividers[chosen] = d->dividers[--count];
    d->dividers[count] = divider;
    const facet *f = &d->index->facets[divider];
    heights h = heights_of(triangle, v3_from(f->corners[0]), area_normal(f));
    for (int side = -1; side <= 1; side += 2) {
        v3 polygon[6]; // At most four are used.
        int corners = 0;
        for (int i = 0; i < 3; i++) {
            if (side * h.each[i] >= 0) {
                polygon[corners++] = triangle[i];
            }
            if (h.each[i] * h.each[(i + 1) % 3] < 0) {
                polygon[corners++] =
                    v3_along(triangle[i], sides[i], h.each[i] / (h.each[i] - h.each[(i + 1) % 3]));
            }
        }
        for (int i = 2; i < corners; i++) {
            divide_triangle(d, (v3[]){polygon[0], polygon[i - 1], polygon[i]}, count);
        }
    }
}

// Those of other patches that reach the facet's plane near it, and do not lie in that plane.
static size_t find_dividers(division *d, mesh_solid *solid, const v3 corners[3]) {
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        double length = v3_length(v3_sub(corners[(i + 1) % 3], corners[i]));
        longest = length > v3_length(v3_sub(corners[(longest + 1) % 3], corners[longest])) ? i : longest;
    }
    v3 start = corners[longest];
    v3 base = v3_sub(corners[(longest + 1) % 3], start);
    double height = v3_length(area_normal(&d->index->facets[d->facet])) / v3_length(base);
    size_t near_count = 0;
    const uint32_t *near =
        facets_near(d->index, &(stretch){{start.x, start.y, start.z}, {base.x, base.y, base.z}, 0, 1},
                    height + d->gap, &near_count);
    d->dividers = grown_to(d->dividers, &d->divider_room, near_count, sizeof *d->dividers);
    size_t count = 0;
    for (const uint32_t *at = near; at < near + near_count; at++) {
        const facet *f = &d->index->facets[*at];
        if (solid->facets[*at].patch == solid->facets[d->facet].patch ||
            solid->facets[*at].first_copy != *at || v3_length(area_normal(f)) == 0) {
            continue;
        }
        v3 other[3];
        corners_of(f, other);
        heights h = heights_of(other, start, d->normal);
        heights own = heights_of(corners, other[0], area_normal(f));
        bool meets = h.least <= d->gap && h.most >= -d->gap && own.least <= d->gap + d->finest &&
                     own.most >= -d->gap - d->finest && !is_beside(d, corners, other, -d->finest);
        d->dividers[count] = *at;
        count += meets && (h.least < -d->gap || h.most > d->gap);
        // Far from this facet, one that coincides with it may stand clear of its plane.
        bool is_parallel = v3_length(v3_cross(d->normal, v3_unit(area_normal(f)))) < 0x1p-6;
        solid->facets[d->facet].is_overlaid |=
            meets && is_parallel && !is_beside(d, corners, other, d->finest);
    }
    return count;
}

fragment *cut_fragments(const mesh_index *index, mesh_solid *solid, size_t *count) {
    division d = {index};
    for (d.facet = 0; d.facet < index->count; d.facet++) {
        const facet *f = &index->facets[d.facet];
        double area = v3_length(area_normal(f));
        if (solid->facets[d.facet].first_copy != d.facet || area == 0) {
            continue;
        }
        v3 corners[3];
        corners_of(f, corners);
        d.normal = v3_scaled(area_normal(f), 1 / area);
        // Doubles need some gap, even from a plane in which a coordinate is 0.
        d.gap = rounding_along(f, d.normal) + 0x1p-40 * mesh_diagonal(index);
        d.finest = rounding_of(f);
        solid->slack = fmax(solid->slack, d.finest);
        size_t dividers = find_dividers(&d, solid, corners);
        solid->has_contacts |= dividers > 0;
        size_t before = d.count;
        divide_triangle(&d, corners, dividers);
        if (d.count == before) {
            add_fragment(&d, corners);
        }
    }
    free(d.dividers);
    *count = d.count;
    return d.fragments;
}
