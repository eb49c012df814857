// Random scenes with flush, abutting, thin and doubled parts: the library and the oracle against exact
// rationals.
#include "box_meshes.h"
#include "rational_solids.h"

#include "base/memory.h"
#include "base/random.h"

enum { MOST_NODES = 48, MOST_MESHES = 4 };

// Every part's faces lie on this grid, or a thin wall's width off it.
static const double GRID = 0.5;
static const double THIN = 0x1p-13;

typedef struct drawn_scene {
    rng rng;
    rg_node nodes[MOST_NODES];
    size_t node_count;
    rg_shape meshes[MOST_MESHES];
    size_t mesh_count;
    mesh_box last_box;
    rg_node root;
    v3 centre;
    double scale;
    bool is_turned;
} drawn_scene;

static rg_node joined_by(drawn_scene *s, rg_operation operation, const rg_node *parts, size_t count) {
    rg_node *kept = memcpy(&s->nodes[s->node_count], parts, count * sizeof *parts);
    s->node_count += count;
    cr_assert_leq(s->node_count, MOST_NODES);
    return (rg_node){operation, .parts = kept, .part_count = count};
}

static rg_node under(drawn_scene *s, rg_operation operation, rg_vec3 numbers, rg_node part) {
    rg_node node = joined_by(s, operation, &part, 1);
    node.as.translate.by = numbers;
    return node;
}

// Most faces are those of the box before, or a thin wall from them.
static mesh_box draw_box(drawn_scene *s) {
    mesh_box box = s->last_box;
    double wall = one_in(&s->rng, 3) ? THIN * either_sign(&s->rng) : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (one_in(&s->rng, 3) || box.lower[axis] == box.upper[axis]) {
            int lower = one_of(&s->rng, 4);
            box.lower[axis] = GRID * (lower - 2);
            box.upper[axis] = GRID * (lower - 1 + one_of(&s->rng, 4 - lower));
        }
    }
    s->last_box = box;
    for (int axis = 0; axis < 3; axis++) {
        box.lower[axis] += wall;
        box.upper[axis] -= wall;
    }
    return box;
}

static rg_vec3 rounded_point(const double p[3]) {
    return at(p[0], p[1], p[2]);
}

static rg_node draw_mesh(drawn_scene *s, mesh_box box) {
    mesh_box copies[] = {box, box};
    copies[0].inward = one_in(&s->rng, 2) ? random_bits(&s->rng) & ALL_TRIANGLES : 0;
    copies[1].inward = copies[0].inward ^ ALL_TRIANGLES;
    copies[0].other_diagonal = copies[1].other_diagonal = random_bits(&s->rng) & ALL_FACES;
    s->meshes[s->mesh_count] = mesh_of_boxes(copies, one_in(&s->rng, 3) ? 2 : 1);
    return rg_leaf(s->meshes[s->mesh_count++]);
}

// Its ends are two of the box's faces. It may stand in a mirror that keeps only them in place.
static rg_node draw_cylinder(drawn_scene *s, const mesh_box *box) {
    int axis = one_of(&s->rng, 3);
    double ends[2][3];
    float mirror[3];
    for (int i = 0; i < 3; i++) {
        ends[0][i] = i == axis ? box->lower[i] : (box->lower[i] + box->upper[i]) / 2;
        ends[1][i] = i == axis ? box->upper[i] : ends[0][i];
        mirror[i] = i == axis ? 0 : (float)(1 + 2 * i);
    }
    double radius = (box->upper[(axis + 1) % 3] - box->lower[(axis + 1) % 3]) * 0.375;
    rg_node cylinder =
        rg_leaf(rg_make_cylinder(rounded_point(ends[0]), rounded_point(ends[1]), (float)radius));
    return one_in(&s->rng, 3) ? under(s, RG_REFLECT, at(mirror[0], mirror[1], mirror[2]), cylinder)
                              : cylinder;
}

static rg_node draw_part(drawn_scene *s) {
    mesh_box box = draw_box(s);
    rg_vec3 lower = rounded_point(box.lower);
    rg_vec3 upper = rounded_point(box.upper);
    rg_node part;
    switch (one_of(&s->rng, 8)) {
    case 0:
    case 1:
        return draw_mesh(s, box);
    case 2:
        part = draw_cylinder(s, &box);
        break;
    case 3:
        part = rg_leaf(rg_make_sphere(at(0, 0, 0), (float)(box.upper[0] - box.lower[0]) * 0.625F));
        break;
    case 4:
        part = under(
            s, RG_TRANSLATE, lower,
            rg_leaf(rg_make_box(at(0, 0, 0), at(upper.x - lower.x, upper.y - lower.y, upper.z - lower.z))));
        break;
    default:
        part = rg_leaf(rg_make_box(lower, upper));
    }
    // A blend of one part is that part, marched.
    return one_in(&s->rng, 5) ? under(s, RG_SMOOTH_UNION, at(0.25, 0, 0), part) : part;
}

static rg_node draw_boolean(drawn_scene *s, int part_count) {
    if (part_count == 1) {
        return draw_part(s);
    }
    static const rg_operation OPERATIONS[] = {RG_UNION, RG_UNION, RG_DIFFERENCE, RG_DIFFERENCE,
                                              RG_INTERSECTION};
    int first_count = 1 + one_of(&s->rng, part_count - 1);
    rg_node parts[2];
    parts[0] = draw_boolean(s, first_count);
    parts[1] = draw_boolean(s, part_count - first_count);
    rg_operation operation = OPERATIONS[one_of(&s->rng, COUNT_OF(OPERATIONS))];
    if (operation != RG_UNION && part_count == 2 && one_in(&s->rng, 6)) {
        v3 normal = v3_scaled(v3_axis(one_of(&s->rng, 3)), either_sign(&s->rng));
        parts[1] = rg_leaf(rg_make_plane(rounded_point(s->last_box.upper), v3_rounded(normal)));
    }
    return joined_by(s, operation, parts, 2);
}

static void draw_scene(drawn_scene *s, uint64_t index) {
    *s = (drawn_scene){make_rng(13, 1, index), .scale = 1};
    s->root = draw_boolean(s, 2 + one_of(&s->rng, 3));
    for (int mirrors = one_of(&s->rng, 3); mirrors > 0; mirrors--) {
        s->root = under(s, RG_REFLECT, at(1 + one_of(&s->rng, 4), one_of(&s->rng, 5) - 2, mirrors), s->root);
        s->is_turned = true;
    }
    if (one_in(&s->rng, 2)) {
        s->scale = (float)any_magnitude(&s->rng, 1e-3, 1e3);
        s->root = under(s, RG_SCALE, at(s->scale, 0, 0), s->root);
    }
    if (one_in(&s->rng, 2)) {
        s->centre = v3_from(v3_rounded(v3_scaled(in_cube(&s->rng), s->scale)));
        s->root = under(s, RG_TRANSLATE, v3_rounded(s->centre), s->root);
    }
}

// From within the scene, from near it or from afar; some run along the grid's planes.
static rg_ray draw_ray(drawn_scene *s) {
    v3 target = in_cube(&s->rng);
    v3 direction = on_sphere(&s->rng);
    if (!s->is_turned && one_in(&s->rng, 3)) {
        target.x = GRID * (one_of(&s->rng, 3) - 1);
        direction.x = 0;
    }
    static const double DISTANCES[] = {0, 3, 3, 30, 3000};
    v3 origin = v3_along(target, direction, -DISTANCES[one_of(&s->rng, COUNT_OF(DISTANCES))]);
    return rg_make_ray(v3_rounded(v3_along(s->centre, origin, s->scale)), v3_rounded(direction));
}

typedef struct true_walk {
    line_crossings crossings;
    double leeway[MOST_CROSSINGS]; // Of each t.
} true_walk;

// The crossings of rays that are moved by three epsilons or so, to the corners of a cube. Returns false
// unless they all agree, so that the bound leaves no choice.
static bool walk_truly(const drawn_scene *s, const rg_ray *ray, true_walk *known) {
    v3 origin = v3_from(ray->origin);
    double by = 3 * 16 * U * (4 * v3_length(origin) + 8 * s->scale);
    *known = (true_walk){0};
    for (int corner = 0; corner < 9; corner++) {
        // The ninth is moved only off the faces that it runs along.
        v3 signs = corner < 8 ? (v3){corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}
                              : (v3){1e-5, 2e-5, 3e-5};
        v3 from = v3_along(origin, signs, by);
        exact_ray moved = {{from.x, from.y, from.z}, {ray->direction.x, ray->direction.y, ray->direction.z}};
        line_crossings found = rational_crossings(&s->root, &moved);
        known->crossings = corner == 0 ? found : known->crossings;
        if (found.count != known->crossings.count || found.starts_inside != known->crossings.starts_inside) {
            return false;
        }
        for (int i = 0; i < found.count; i++) {
            known->leeway[i] = fmax(known->leeway[i], 2 * fabs(found.t[i] - known->crossings.t[i]));
        }
    }
    return true;
}

static bool is_near_a_crossing(const true_walk *known, double t, double leeways) {
    bool is_near = false;
    for (int i = 0; i < known->crossings.count; i++) {
        is_near |= fabs(t - known->crossings.t[i]) <= leeways * known->leeway[i];
    }
    return is_near;
}

// Returns what is wrong, or null. Walls that t cannot hold apart may be reported as one.
static const char *flaw_of_walk(const rg_shape *shape, const rg_ray *ray, const true_walk *known) {
    const line_crossings *truth = &known->crossings;
    bool is_met[MOST_CROSSINGS] = {false};
    rg_hit hit = rg_first_hit(shape, ray);
    for (int n = 0; hit.status == RG_HIT; n++, hit = rg_next_hit(shape, ray, &hit)) {
        if (n == truth->count || !is_near_a_crossing(known, hit.t, 1)) {
            return "a false crossing";
        }
        for (int i = 0; i < truth->count; i++) {
            is_met[i] |= fabs(hit.t - truth->t[i]) <= known->leeway[i];
        }
    }
    double length = 0;
    double leeway = 0;
    for (int i = 0; i < truth->count; i++) {
        if (!is_met[i]) {
            return "a lost crossing";
        }
        length += (i % 2 == 0) == truth->starts_inside ? truth->t[i] : -truth->t[i];
        leeway += known->leeway[i];
    }
    return fabs(path_length(shape, *ray) - length) <= leeway ? nullptr : "a wrong path length";
}

static bool passes(const rg_shape *shape, const rg_ray *ray, answer given) {
    rules exactly = {.march = with_method(rg_default_march_options(), METHOD_EXACT)};
    given.marches_parts = !given.hit.exact || given.hit.steps > 0;
    verdict v;
    judge(test_oracle(), &exactly, shape, 1, ray, &given, &v);
    cr_assert(!v.undecided);
    return v.fault == FAULT_NONE;
}

typedef struct counts {
    int rays, walks, unresolved, misses_tried, misses_passed, skins_tried, skins_passed;
} counts;

// The oracle must fail a miss, or a hit where no surface is. A marched part's tolerance may close a thin
// wall, and so may a ray's moving sideways where it runs along one.
static void try_oracle(const rg_shape *shape, const rg_ray *ray, const true_walk *known, counts *seen) {
    const line_crossings *truth = &known->crossings;
    if (truth->count > 0 && shape->as.composition->is_exact && ray->direction.x != 0) {
        seen->misses_tried++;
        seen->misses_passed += passes(shape, ray, no_hit());
    }
    double skin = truth->skin_t[0];
    if (truth->skin_count > 0 && (truth->count == 0 || skin < truth->t[0]) &&
        !is_near_a_crossing(known, skin, 32)) {
        seen->skins_tried++;
        seen->skins_passed += passes(shape, ray, hit_at(skin));
    }
}

static bool is_ever_unresolved(const rg_shape *shape, const rg_ray *ray) {
    rg_hit hit = rg_first_hit(shape, ray);
    for (int n = 0; hit.status == RG_HIT && n < MOST_CROSSINGS; n++) {
        hit = rg_next_hit(shape, ray, &hit);
    }
    return hit.status == RG_UNRESOLVED;
}

static void try_scene(uint64_t index, counts *seen) {
    static drawn_scene s;
    draw_scene(&s, index);
    rg_shape shape = rg_compose(&s.root);
    cr_assert_null(shape.problem, "scene %d: %s", (int)index, shape.problem);
    for (int i = 0; i < 6; i++, seen->rays++) {
        rg_ray ray = draw_ray(&s);
        cr_expect(passes(&shape, &ray, (answer){rg_first_hit(&shape, &ray), HAS_RG_HIT}), "scene %d, ray %d",
                  (int)index, i);
        cr_expect(i > 0 || passes(&shape, &ray, (answer){true_hit(test_oracle(), &shape, &ray), HAS_RG_HIT}),
                  "scene %d", (int)index);
        true_walk known;
        if (is_ever_unresolved(&shape, &ray)) {
            seen->unresolved++;
        } else if (walk_truly(&s, &ray, &known)) {
            seen->walks++;
            const char *flaw = flaw_of_walk(&shape, &ray, &known);
            cr_expect_null(flaw, "scene %d, ray %d: %s", (int)index, i, flaw);
            try_oracle(&shape, &ray, &known, seen);
        }
    }
    rg_free_shape(&shape);
    for (size_t i = 0; i < s.mesh_count; i++) {
        rg_free_shape(&s.meshes[i]);
    }
}

Test(third_opinion, flush_thin_and_doubled_scenes_agree_with_exact_rationals) {
    counts seen = {0};
    for (uint64_t index = 0; index < (SANITIZED ? 100 : 2000); index++) {
        try_scene(index, &seen);
    }
    cr_log_info("%d rays, %d walks, %d unresolved; %d of %d misses and %d of %d skins pass", seen.rays,
                seen.walks, seen.unresolved, seen.misses_passed, seen.misses_tried, seen.skins_passed,
                seen.skins_tried);
    cr_expect(seen.walks > 0.9 * seen.rays && seen.misses_tried > 0.05 * seen.rays &&
              seen.skins_tried > 0.1 * seen.rays);
    cr_expect(seen.misses_passed == 0 && seen.skins_passed == 0);
}
