#include "rational_solids.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_LEAVES = 8 };

typedef struct rational3 {
    mpq_t on[3];
} rational3;

typedef struct rational_ray {
    rational3 origin, direction;
} rational_ray;

// The ray in the frame of each leaf, in order, and the t at which it may cross any.
typedef struct leaf_rays {
    rational_ray rays[MOST_LEAVES];
    int count, candidate_count;
    double candidates[MOST_CROSSINGS];
} leaf_rays;

static void init_rational3(rational3 *v, const double from[3]) {
    for (int i = 0; i < 3; i++) {
        mpq_init(v->on[i]);
        mpq_set_d(v->on[i], from[i]);
    }
}

static void clear_rational3(rational3 *v) {
    mpq_clears(v->on[0], v->on[1], v->on[2], nullptr);
}

static void copy_ray(rational_ray *to, const rational_ray *from) {
    for (int i = 0; i < 3; i++) {
        mpq_inits(to->origin.on[i], to->direction.on[i], nullptr);
        mpq_set(to->origin.on[i], from->origin.on[i]);
        mpq_set(to->direction.on[i], from->direction.on[i]);
    }
}

static void clear_ray(rational_ray *ray) {
    clear_rational3(&ray->origin);
    clear_rational3(&ray->direction);
}

// sum += a * b
static void add_product(mpq_t sum, const mpq_t a, double b) {
    mpq_t product;
    mpq_init(product);
    mpq_set_d(product, b);
    mpq_mul(product, product, a);
    mpq_add(sum, sum, product);
    mpq_clear(product);
}

static void add_number(mpq_t sum, double number) {
    mpq_t exactly;
    mpq_init(exactly);
    mpq_set_d(exactly, number);
    mpq_add(sum, sum, exactly);
    mpq_clear(exactly);
}

// The normal's squared length must be exact in a double.
static void reflect(rational3 *v, const float normal[3]) {
    mpq_t along;
    mpq_t length2;
    mpq_inits(along, length2, nullptr);
    for (int i = 0; i < 3; i++) {
        add_product(along, v->on[i], normal[i]);
        add_number(length2, (double)normal[i] * normal[i]);
    }
    mpq_div(along, along, length2);
    for (int i = 0; i < 3; i++) {
        add_product(v->on[i], along, -2.0 * normal[i]);
    }
    mpq_clears(along, length2, nullptr);
}

static void undo_transform(rational_ray *ray, const rg_node *node) {
    const float *numbers = node->as.numbers;
    if (node->operation == RG_REFLECT) {
        reflect(&ray->origin, numbers);
        reflect(&ray->direction, numbers);
    }
    mpq_t factor;
    mpq_init(factor);
    mpq_set_d(factor, node->operation == RG_SCALE ? numbers[0] : 1);
    for (int i = 0; i < 3; i++) {
        add_number(ray->origin.on[i], node->operation == RG_TRANSLATE ? -numbers[i] : 0);
        mpq_div(ray->origin.on[i], ray->origin.on[i], factor);
        mpq_div(ray->direction.on[i], ray->direction.on[i], factor);
    }
    mpq_clear(factor);
}

// A leaf is where a point is between two ends on each axis, and within a radius of a centre on the round
// axes.
typedef struct leaf_bounds {
    double lower[3], upper[3], centre[3], radius;
    bool is_round[3];
} leaf_bounds;

static void bound_mesh(leaf_bounds *b, const rg_mesh_arrays *mesh, int axis) {
    b->lower[axis] = INFINITY;
    b->upper[axis] = -INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const double vertex[] = {mesh->vertices[i].x, mesh->vertices[i].y, mesh->vertices[i].z};
        b->lower[axis] = fmin(b->lower[axis], vertex[axis]);
        b->upper[axis] = fmax(b->upper[axis], vertex[axis]);
    }
}

static leaf_bounds bounds_of(const rg_node *leaf) {
    leaf_bounds b = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    const float *n = leaf->as.numbers;
    for (int i = 0; i < 3; i++) {
        if (leaf->kind == RG_MESH) {
            bound_mesh(&b, &leaf->as.leaf.mesh->arrays, i);
        } else if (leaf->kind == RG_PLANE) {
            b.lower[i] = n[3 + i] < 0 ? n[i] : -INFINITY;
            b.upper[i] = n[3 + i] > 0 ? n[i] : INFINITY;
        } else if (leaf->kind == RG_SPHERE || (leaf->kind == RG_CYLINDER && n[i] == n[3 + i])) {
            b.is_round[i] = true;
            b.centre[i] = n[i];
            b.radius = n[leaf->kind == RG_SPHERE ? 3 : 6];
        } else {
            b.lower[i] = fminf(n[i], n[3 + i]);
            b.upper[i] = fmaxf(n[i], n[3 + i]);
        }
    }
    return b;
}

static void add_candidate(leaf_rays *all, double t) {
    if (t > 0 && isfinite(t)) {
        all->candidates[all->candidate_count++] = t;
    }
}

// These only choose the points to classify, so doubles will do.
static void add_candidates(leaf_rays *all, const leaf_bounds *b, const rational_ray *ray) {
    double offset[3] = {0};
    double rate[3] = {0};
    double speed2 = 0;
    double nearest = 0;
    for (int i = 0; i < 3; i++) {
        double origin = mpq_get_d(ray->origin.on[i]);
        double direction = mpq_get_d(ray->direction.on[i]);
        add_candidate(all, (b->lower[i] - origin) / direction);
        add_candidate(all, (b->upper[i] - origin) / direction);
        offset[i] = b->is_round[i] ? origin - b->centre[i] : 0;
        rate[i] = b->is_round[i] ? direction : 0;
        speed2 += rate[i] * rate[i];
        nearest -= offset[i] * rate[i];
    }
    nearest /= speed2;
    double room = b->radius * b->radius;
    for (int i = 0; i < 3; i++) {
        room -= (offset[i] + nearest * rate[i]) * (offset[i] + nearest * rate[i]);
    }
    add_candidate(all, nearest - sqrt(room / speed2));
    add_candidate(all, nearest + sqrt(room / speed2));
}

static void carry_to_leaves(leaf_rays *all, const rg_node *node, const rational_ray *ray) {
    if (node->operation == RG_LEAF) {
        leaf_bounds b = bounds_of(node);
        add_candidates(all, &b, ray);
        copy_ray(&all->rays[all->count++], ray);
        return;
    }
    rational_ray inner;
    copy_ray(&inner, ray);
    undo_transform(&inner, node);
    for (size_t i = 0; i < node->part_count; i++) {
        carry_to_leaves(all, &node->parts[i], &inner);
    }
    clear_ray(&inner);
}

static int compare_with(const mpq_t x, double number) {
    if (isinf(number)) {
        return number > 0 ? -1 : 1;
    }
    mpq_t exactly;
    mpq_init(exactly);
    mpq_set_d(exactly, number);
    int order = mpq_cmp(x, exactly);
    mpq_clear(exactly);
    return order;
}

static bool is_in_leaf(const rg_node *leaf, const rational_ray *ray, double t) {
    leaf_bounds b = bounds_of(leaf);
    mpq_t x;
    mpq_t distance2;
    mpq_inits(x, distance2, nullptr);
    bool inside = true;
    for (int i = 0; i < 3 && inside; i++) {
        mpq_set(x, ray->origin.on[i]);
        add_product(x, ray->direction.on[i], t);
        inside = compare_with(x, b.lower[i]) > 0 && compare_with(x, b.upper[i]) < 0;
        if (b.is_round[i]) {
            add_number(x, -b.centre[i]);
            mpq_mul(x, x, x);
            mpq_add(distance2, distance2, x);
        }
    }
    inside &= b.radius == 0 || compare_with(distance2, b.radius * b.radius) < 0;
    mpq_clears(x, distance2, nullptr);
    return inside;
}

// Sets a bit of `leaves` for each leaf that holds the point.
static bool is_inside(const rg_node *node, const leaf_rays *all, double t, int *next_leaf, unsigned *leaves) {
    if (node->operation == RG_LEAF) {
        bool inside = is_in_leaf(node, &all->rays[*next_leaf], t);
        *leaves |= (unsigned)inside << (*next_leaf)++;
        return inside;
    }
    bool inside = is_inside(node->parts, all, t, next_leaf, leaves);
    for (size_t i = 1; i < node->part_count; i++) {
        bool in_other = is_inside(&node->parts[i], all, t, next_leaf, leaves);
        inside = node->operation == RG_UNION ? inside || in_other
                                             : inside && in_other == (node->operation == RG_INTERSECTION);
    }
    return inside != (node->operation == RG_COMPLEMENT);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

line_crossings rational_crossings(const rg_node *root, const exact_ray *ray) {
    rational_ray given;
    init_rational3(&given.origin, ray->origin);
    init_rational3(&given.direction, ray->direction);
    leaf_rays all = {.candidate_count = 1};
    carry_to_leaves(&all, root, &given);
    qsort(all.candidates, (size_t)all.candidate_count, sizeof *all.candidates, ascending);
    line_crossings found = {0};
    bool was_inside = false;
    unsigned leaves_before = 0;
    for (int i = 0; i < all.candidate_count; i++) {
        double from = all.candidates[i];
        double to = i + 1 < all.candidate_count ? all.candidates[i + 1] : 2 * from + 1;
        unsigned leaves = 0;
        bool inside = is_inside(root, &all, from / 2 + to / 2, &(int){0}, &leaves);
        if (i == 0) {
            found.starts_inside = inside;
        } else if (inside != was_inside) {
            found.t[found.count++] = from;
        } else if (leaves != leaves_before) {
            found.skin_t[found.skin_count++] = from;
        }
        was_inside = inside;
        leaves_before = leaves;
    }
    for (int i = 0; i < all.count; i++) {
        clear_ray(&all.rays[i]);
    }
    clear_ray(&given);
    return found;
}
