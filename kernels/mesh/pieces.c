// Cutting triangles along the lines where other patches meet them. Pieces need not be watertight: they only
// say where to look, and give distances.
#include "inside.h"

#include <math.h>
#include <stdlib.h>

typedef struct segment {
    wide3 ends[2];
} segment;

typedef struct wide_triangle {
    wide3 corners[3];
} wide_triangle;

typedef struct cutter {
    shells *shells;
    uint32_t triangle;
    wide_triangle whole;
    wide3 normal;  // Of unit length.
    double gap;    // See coincidence_gap().
    double margin; // The same within the plane. Nothing narrower is cut off, or kept.
    LIST(segment) contacts;
} cutter;

static wide3 between(wide3 from, wide3 to, double share) {
    return moved(from, moved(to, from, -1), share);
}

static wide3 unit_vector(wide3 v) {
    return moved((wide3){0}, v, 1 / rg_norm(v));
}

static wide3 edge_of(const wide_triangle *t, int i) {
    return moved(t->corners[(i + 1) % 3], t->corners[i], -1);
}

static wide_triangle widened_triangle(const rg_mesh_arrays *arrays, uint32_t triangle) {
    return (wide_triangle){{widened(corner_of_triangle(arrays, triangle, 0)),
                            widened(corner_of_triangle(arrays, triangle, 1)),
                            widened(corner_of_triangle(arrays, triangle, 2))}};
}

static void heights_over(const wide_triangle *t, wide3 point, wide3 normal, double tolerance,
                         double heights[3]) {
    for (int i = 0; i < 3; i++) {
        double height = wide_dot(moved(t->corners[i], point, -1), normal);
        heights[i] = fabs(height) > tolerance ? height : 0;
    }
}

// The planes through a triangle's edges, square to it and facing inward.
typedef struct prism {
    wide3 normals[3];
    const wide_triangle *base;
} prism;

static prism prism_of(const cutter *c, const wide_triangle *t) {
    prism p = {.base = t};
    for (int i = 0; i < 3; i++) {
        p.normals[i] = unit_vector(wide_cross(c->normal, edge_of(t, i)));
    }
    return p;
}

// Whether some of the segment lies this deep within the prism.
static bool reaches(const segment *line, const prism *p, double depth) {
    double from = 0;
    double to = 1;
    for (int i = 0; i < 3; i++) {
        double first = wide_dot(moved(line->ends[0], p->base->corners[i], -1), p->normals[i]) - depth;
        double last = wide_dot(moved(line->ends[1], p->base->corners[i], -1), p->normals[i]) - depth;
        if (first < 0 && last < 0) {
            return false;
        }
        from = first < 0 ? fmax(from, first / (first - last)) : from;
        to = last < 0 ? fmin(to, first / (first - last)) : to;
    }
    return from <= to;
}

// A triangle in the same plane is left out: where its shell leaves the plane, another one meets it.
static void add_contact(void *context, uint32_t triangle) {
    cutter *c = context;
    shells *s = c->shells;
    if (s->triangles[triangle].patch == s->triangles[c->triangle].patch) {
        return;
    }
    wide_triangle other = widened_triangle(s->arrays, triangle);
    double heights[3];
    heights_over(&other, c->whole.corners[0], c->normal, c->gap, heights);
    wide3 points[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (heights[i] == 0) {
            points[count++] = other.corners[i];
        } else if (heights[i] * heights[next] < 0) {
            points[count++] =
                between(other.corners[i], other.corners[next], heights[i] / (heights[i] - heights[next]));
        }
    }
    if (count == 1 || count == 2) {
        APPEND(s, c->contacts, ((segment){{points[0], points[count - 1]}}));
    }
}

// Moves the contacts that reach that deep into the triangle to the front, and returns their count.
static size_t contacts_in(cutter *c, const wide_triangle *t, size_t count, double depth) {
    prism p = prism_of(c, t);
    segment *contacts = c->contacts.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        segment line = contacts[i];
        if (reaches(&line, &p, depth)) {
            contacts[i] = contacts[kept];
            contacts[kept++] = line;
        }
    }
    return kept;
}

static void add_piece(shells *s, uint32_t triangle, const wide_triangle *t) {
    // Off the centre, so that lines from it do not meet the edges of a regular mesh.
    wide3 point = between(between(t->corners[0], t->corners[1], 0.4714045), t->corners[2], 0.3183099);
    piece made = {
        {narrowed(t->corners[0]), narrowed(t->corners[1]), narrowed(t->corners[2])}, triangle, point};
    APPEND(s, s->pieces, made);
}

static int longest_edge(const wide_triangle *t) {
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = rg_norm(edge_of(t, i)) > rg_norm(edge_of(t, longest)) ? i : longest;
    }
    return longest;
}

static void cut(cutter *c, const wide_triangle *t, size_t count, int halvings_left);

static void cut_both_sides(cutter *c, const wide_triangle *t, const double heights[3], size_t count,
                           int halvings_left) {
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (heights[i] * heights[next] < 0) {
            wide3 point = between(t->corners[i], t->corners[next], heights[i] / (heights[i] - heights[next]));
            for (int half = 0; half < 2; half++) {
                wide_triangle part = *t;
                double part_heights[] = {heights[0], heights[1], heights[2]};
                part.corners[half ? i : next] = point;
                part_heights[half ? i : next] = 0;
                cut_both_sides(c, &part, part_heights, count, halvings_left);
            }
            return;
        }
    }
    cut(c, t, count, halvings_left);
}

// A cut runs right across its triangle, so one with many contacts is halved first.
static void cut(cutter *c, const wide_triangle *t, size_t count, int halvings_left) {
    enum { FEW_CONTACTS = 8 };
    int longest = longest_edge(t);
    double width = rg_norm(wide_cross(edge_of(t, 0), edge_of(t, 1))) / rg_norm(edge_of(t, longest));
    if (!(width > c->margin) || !spend(c->shells, BVH_WIDTH + count)) {
        return;
    }
    count = contacts_in(c, t, count, c->margin);
    double heights[3] = {0};
    if (count > FEW_CONTACTS && halvings_left > 0) {
        heights[longest] = 1;
        heights[(longest + 1) % 3] = -1;
        cut_both_sides(c, t, heights, count, halvings_left - 1);
        return;
    }
    while (count > 0) {
        segment *contacts = c->contacts.items;
        segment line = contacts[count / 2];
        contacts[count / 2] = contacts[count - 1];
        contacts[--count] = line;
        wide3 across = wide_cross(c->normal, moved(line.ends[1], line.ends[0], -1));
        if (rg_norm(across) > 0) {
            heights_over(t, line.ends[0], across, 0, heights);
            cut_both_sides(c, t, heights, count, 0);
            return;
        }
    }
    add_piece(c->shells, c->triangle, t);
}

// More than rounding to binary32 can part two points in the box, which is 2 sqrt(3) u of its largest
// coordinate.
static float rounding_in(rg_box box) {
    float largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        largest = most(largest, most(-box.lower[axis], box.upper[axis]));
    }
    return 0x1p-22F * largest;
}

// Returns whether another patch touches the triangle. If so it adds its pieces.
static bool cut_if_touched(cutter *c, uint32_t triangle, const uint32_t *subtree_patches) {
    shells *s = c->shells;
    rounded_plane plane = rg_plane_of(s->arrays, triangle);
    if (rg_norm(plane.normal) == 0) {
        return true;
    }
    c->triangle = triangle;
    c->whole = widened_triangle(s->arrays, triangle);
    c->normal = unit_vector(plane.normal);
    c->gap = coincidence_gap(s, plane);
    c->contacts.count = 0;
    rg_box box = box_of_triangle(s->arrays, triangle);
    c->margin = rounding_in(box);
    double reach = c->gap + c->margin;
    rg_search_box(s, &(box_search){{box.lower[0] - reach, box.lower[1] - reach, box.lower[2] - reach},
                                   {box.upper[0] + reach, box.upper[1] + reach, box.upper[2] + reach},
                                   add_contact,
                                   c,
                                   subtree_patches,
                                   s->triangles[triangle].patch});
    size_t count = contacts_in(c, &c->whole, c->contacts.count, -c->margin);
    if (count == 0) {
        return false;
    }
    size_t before = s->pieces.count;
    // Two halvings halve the size. That is enough to part as many contacts along one line.
    cut(c, &c->whole, count, 2 * ilogb((double)count));
    if (s->pieces.count == before) {
        add_piece(s, triangle, &c->whole);
    }
    return true;
}

// For each slot of the tree, the patch of all that is under it, or NONE. A node comes before its children.
static uint32_t *patches_of_subtrees(shells *s) {
    const rg_bvh *tree = &s->mesh->tree;
    size_t slots = (size_t)tree->node_count * BVH_WIDTH;
    uint32_t *patches = rg_new_array(s, slots, sizeof *patches);
    for (size_t at = slots; patches && at-- > 0;) {
        if (!(tree->nodes[at / BVH_WIDTH].used >> at % BVH_WIDTH & 1)) {
            continue;
        }
        uint32_t child = tree->nodes[at / BVH_WIDTH].children[at % BVH_WIDTH];
        bool is_leaf = child & BVH_LEAF;
        size_t count = is_leaf ? leaf_count(child) : (size_t)__builtin_popcount(tree->nodes[child].used);
        for (size_t i = 0; i < count; i++) {
            uint32_t patch = is_leaf ? s->triangles[s->mesh->triangles[leaf_first(child) + i]].patch
                                     : patches[(size_t)child * BVH_WIDTH + i];
            patches[at] = i == 0 || patches[at] == patch ? patch : NONE;
        }
    }
    return patches;
}

// The largest triangle stands for them all.
static void add_region(shells *s, uint32_t first, uint32_t *joined) {
    size_t count = rg_flood(s, first, first, s->regions, joined);
    uint32_t largest = first;
    double largest_area = 0;
    for (size_t i = 0; i < count; i++) {
        double area = rg_norm(rg_plane_of(s->arrays, joined[i]).normal);
        largest = area > largest_area ? joined[i] : largest;
        largest_area = fmax(area, largest_area);
    }
    for (size_t i = 0; i < count; i++) {
        s->regions[joined[i]] = largest;
    }
    wide_triangle whole = widened_triangle(s->arrays, largest);
    add_piece(s, largest, &whole);
}

void rg_cut_pieces(shells *s) {
    size_t count = s->arrays->triangle_count;
    s->regions = rg_new_array(s, count, sizeof *s->regions);
    uint32_t *joined = rg_new_array(s, count, sizeof *joined);
    uint32_t *subtree_patches = patches_of_subtrees(s);
    cutter c = {s};
    for (size_t slot = 0; slot < count && !s->problem; slot++) {
        uint32_t triangle = s->mesh->triangles[slot];
        bool is_touched = is_original(s, triangle) && cut_if_touched(&c, triangle, subtree_patches);
        s->regions[triangle] = is_touched ? triangle : NONE;
    }
    for (uint32_t triangle = 0; triangle < count && !s->problem; triangle++) {
        if (s->regions[triangle] == NONE && is_original(s, triangle)) {
            add_region(s, triangle, joined);
        }
    }
    free(c.contacts.items);
    free(subtree_patches);
    free(joined);
}
