// What a hit on a composition claims: that the surface is there at all, and whose it is.
//
// Near the hit, each part is on one side or the other of each of its faces. Faces that coincide share one
// such choice, and the parts' values rule some out. If no set of choices changes the whole, the hit is on a
// skin or an inner wall.
#include "csg_check.h"
#include "offsets.h"
#include "oracle/mesh/facets.h"
#include "pairs.h"

enum { MOST_FACES = 3, MOST_CHOICES = 10 };

// One surface of a solid near the hit, in the solid's own frame.
typedef struct near_surface {
    body body;
    const part *leaf;
    place at;
    vec axes[3]; // The world's, in the body's frame.
    vec point;
    num reach; // Epsilon, in the body's units.
    int sign;  // -1 if the part's outside is the body's inside.
} near_surface;

// A part as the meet of some choices, which is itself inside or outside.
typedef struct neighbour {
    int count;
    int choices[MOST_FACES];
    bool flipped[MOST_FACES];
    bool inverted;
} neighbour;

// A face in the world.
typedef struct world_face {
    face face;
    num height, radius;
    num major; // Of a torus or a rounded rim; otherwise 0.
    vec axis;
} world_face;

typedef struct vicinity {
    overrides parts;
    neighbour neighbours[MOST_OVERRIDES];
    world_face surfaces[MOST_OVERRIDES * MOST_FACES];
    bool is_face[MOST_OVERRIDES * MOST_FACES];
    int choice_count;
    bool has_shared_choice;
} vicinity;

// Follows a chain of offsets, transforms and at most one shell down to its leaf. `wall` says which side of
// the shell is meant. Returns false if there is no such surface.
static bool find_near_surface(csg_check *h, const part *p, double t, int wall, near_surface *s) {
    place in_world = place_on_ray(h, t, t);
    num level = exact(0); // The surface is where the value of the part reached so far is this.
    s->sign = 1;
    for (; p->op != LEAF; p = p->children) {
        int turn = 1;
        if (p->op == NEGATE) {
            turn = -1;
        } else if (p->op == SHELL) {
            turn = wall;
        }
        wall = p->op == SHELL ? 1 : wall;
        level = signed_by(turn, p->op == LOWER
                                    ? add(level, scaled_signed(place_for(p, &in_world).scale, p->amount))
                                    : level);
        s->sign *= turn;
    }
    s->leaf = p;
    s->at = place_for(p, &in_world);
    s->body = *body_of(p, &s->body);
    s->body.has_cracks = true;
    s->reach = divide(leaf_epsilon(&h->enclosure, &s->body, &s->at), s->at.scale);
    if (wall < 0 || !grow_body(&s->body, p->node->kind, divide(level, s->at.scale))) {
        return false;
    }
    s->point = into_frame(&s->body, minus(s->at.from, s->body.anchor));
    for (int i = 0; i < 3; i++) {
        place step = world_place(&h->enclosure, exact3((rg_vec3){0}), coordinate_axis(i), false);
        step = place_for(p, &step);
        s->axes[i] = into_frame(&s->body, times(minus(step.to, step.from), step.scale));
    }
    return low(absolute(s->body.geometry->value(&s->body, &s->point))) <= high(s->reach);
}

// For a normal. It is shorter there if the part is stretched.
static vec in_world(const near_surface *s, vec v) {
    return (vec){dot(v, s->axes[0]), dot(v, s->axes[1]), dot(v, s->axes[2])};
}

// For a direction.
static vec in_body(const near_surface *s, vec v) {
    return plus(plus(times(s->axes[0], v.x), times(s->axes[1], v.y)), times(s->axes[2], v.z));
}

static bool may_be_zero(num x) {
    return !is_positive(x) && !is_negative(x);
}

static bool may_coincide(const world_face *a, const world_face *b, int sign) {
    vec apart = sign > 0 ? minus(a->face.normal, b->face.normal) : plus(a->face.normal, b->face.normal);
    bool same_bend = a->face.bend == b->face.bend &&
                     (a->face.bend == FLAT || (sign > 0 && may_be_zero(sub(a->radius, b->radius))));
    bool has_axis = a->face.bend == STRAIGHT_ALONG_Z || is_positive(a->major);
    return same_bend && may_be_zero(sub(a->major, b->major)) && may_be_zero(norm2(apart)) &&
           may_be_zero(sub(a->height, signed_by(sign, b->height))) &&
           (!has_axis || may_be_zero(norm2(cross(a->axis, b->axis))));
}

static void add_choice(vicinity *v, neighbour *n, const world_face *found) {
    int at = n->count++;
    for (int i = 0; i < 2 * v->choice_count && found; i++) {
        if (v->is_face[i / 2] && may_coincide(found, &v->surfaces[i / 2], i % 2 ? -1 : 1)) {
            n->choices[at] = i / 2;
            n->flipped[at] = i % 2;
            v->has_shared_choice = true;
            return;
        }
    }
    n->choices[at] = v->choice_count;
    n->flipped[at] = false;
    v->is_face[v->choice_count] = found != nullptr;
    v->surfaces[v->choice_count++] = found ? *found : (world_face){0};
}

// Whether a point of a rounding, where the normal has this component, is clear of the surface that touches
// the rounding where that component is 0. Nearer than that, it may be taken for either.
static bool is_clear_of_seam(const near_surface *s, num radius, num component_of_normal) {
    return is_positive(sub(mul(radius, square(component_of_normal)), scaled(s->reach, 4)));
}

// All that is curved on a rounded box is one face. Here it is a corner's ball or an edge's tube, unless false
// is returned.
static bool tell_edge_from_corner(const near_surface *s, world_face *found) {
    bool clear = true;
    for (int axis = 0; axis < 3; axis++) {
        num share = component(found->face.normal, axis);
        if (is_negative(
                add(beyond_ends(component(s->point, axis), component(s->body.corner, axis)), s->reach))) {
            clear &= found->face.bend == ROUND;
            found->face.bend = STRAIGHT_ALONG_Z;
            found->axis = coordinate_axis(axis);
            vec across = minus(found->face.normal, times(found->axis, share));
            found->face.normal = direction_of(across, norm(across));
        } else {
            clear &= is_clear_of_seam(s, s->body.radius, share);
        }
    }
    return clear;
}

// Returns false if the face is too near a seam to be told from its neighbour.
static bool describe_face(const near_surface *s, face f, world_face *found) {
    const body *b = &s->body;
    *found = (world_face){f, .major = exact(0), .axis = coordinate_axis(2)};
    if (!b->geometry->support || (b->geometry->bends_unevenly && f.bend != FLAT)) {
        return false;
    }
    bool clear = true;
    if (b->geometry == &TYPED(torus_geometry)) {
        found->major = b->length;
    } else if (b->geometry == &TYPED(rounded_cylinder_geometry) && f.bend == ROUND) {
        found->major = b->radius;
        clear = is_clear_of_seam(s, b->rounding, f.normal.z) &&
                is_clear_of_seam(s, b->rounding, radial(f.normal));
    } else if (b->geometry == &TYPED(rounded_box_geometry) && f.bend == ROUND) {
        clear = tell_edge_from_corner(s, found);
    }
    vec normal = found->face.normal;
    found->height = mul(sub(dot(normal, s->point), b->geometry->support(b, &normal)), s->at.scale);
    found->radius = f.bend == FLAT ? exact(0) : mul(f.radius, s->at.scale);
    found->major = mul(found->major, s->at.scale);
    found->face.normal = in_world(s, normal);
    found->axis = in_world(s, found->axis);
    if (s->at.stretch > 1) {
        num length = norm(found->face.normal);
        found->face.normal = direction_of(found->face.normal, length);
        found->height = divide(found->height, length);
        clear &= f.bend == FLAT;
    }
    return clear;
}

// A part that is marched, thin, or at a seam between smooth faces gets one choice of its own.
static void describe_neighbour(csg_check *h, vicinity *v, int which, double t) {
    neighbour *n = &v->neighbours[which];
    *n = (neighbour){0};
    near_surface surfaces_near[2];
    bool exact_part = v->parts.parts[which]->scale == 0;
    bool near[] = {exact_part && find_near_surface(h, v->parts.parts[which], t, 1, &surfaces_near[0]),
                   exact_part && find_near_surface(h, v->parts.parts[which], t, -1, &surfaces_near[1])};
    const near_surface *s = &surfaces_near[near[1]];
    world_face faces[8];
    int count = 0;
    bool simple = near[0] != near[1];
    for (int i = 0; simple && i < s->body.geometry->face_count; i++) {
        face f = s->body.geometry->face(&s->body, &s->point, i);
        if (low(f.distance) > high(s->reach)) {
            continue;
        }
        simple &= describe_face(s, f, &faces[count]);
        vec normal = faces[count].face.normal;
        for (int other = 0; other < count; other++) {
            simple &= fabs(estimate(dot(normal, faces[other].face.normal))) < 0.5;
        }
        simple &= high(sub(high_end(normal.x), low_end(normal.x))) < 1;
        count++;
    }
    simple &= count >= 1 && count <= MOST_FACES;
    n->inverted = simple && s->sign < 0;
    for (int i = 0; i < (simple ? count : 1); i++) {
        add_choice(v, n, simple ? &faces[i] : nullptr);
    }
}

static bool whole_is_inside(csg_check *h, const overrides *forced, double t) {
    csg_check with = *h;
    with.enclosure.forced = forced;
    number_mark mark = mark_numbers();
    bool inside = estimate(range_between(&with, t, t, 0, BOTH_ENDS)) < 0;
    rewind_numbers(mark);
    return inside;
}

static void choose_sides(vicinity *v, unsigned choices) {
    for (int i = 0; i < v->parts.count; i++) {
        const neighbour *n = &v->neighbours[i];
        bool inside = true;
        for (int k = 0; k < n->count; k++) {
            inside &= (bool)(choices >> n->choices[k] & 1) != n->flipped[k];
        }
        v->parts.inside[i] = inside != n->inverted;
    }
}

int side_despite_faces(csg_check *h, const overrides *near, double t) {
    vicinity v;
    // The hit may lie as far off as the loosest of its parts allows, and a face that coincides is as near.
    v.parts = h->enclosure.assembly->has_many_parts ? parts_near(h, t, greatest_epsilon(h, near, t)) : *near;
    v.choice_count = 0;
    v.has_shared_choice = false;
    if (v.parts.count < 2 || v.parts.overflowed) {
        return 0;
    }
    for (int i = 0; i < v.parts.count; i++) {
        describe_neighbour(h, &v, i, t);
    }
    if (v.choice_count > MOST_CHOICES) {
        return 0;
    }
    exclusions known = exclusions_at(h, &v.parts, t);
    if (!v.has_shared_choice && !known.has_any) {
        return 0;
    }
    bool occurs[2] = {false, false};
    for (unsigned choices = 0; choices < 1U << v.choice_count && !(occurs[0] && occurs[1]); choices++) {
        choose_sides(&v, choices);
        if (!is_excluded(&known, &v.parts)) {
            occurs[whole_is_inside(h, &v.parts, t)] = true;
        }
    }
    // Faces that doubles cannot tell apart may yet differ.
    if (occurs[0] != occurs[1] && working_bits() <= FILTER_BITS) {
        give_up();
    }
    return occurs[0] - occurs[1];
}

// 1 if being inside the part puts a point inside the whole, and -1 if outside.
static int polarity_of(const part *p) {
    return p->parent ? polarity_of(p->parent) * (p->parent->op == NEGATE ? -1 : 1) : 1;
}

// Whether, with the other near parts on some of their sides, this one's side decides the whole's.
static bool matters(csg_check *h, overrides parts, int which, double t) {
    for (unsigned sides = 0; sides < 1U << (parts.count < MOST_CHOICES ? parts.count : MOST_CHOICES);
         sides++) {
        for (int i = 0; i < parts.count; i++) {
            parts.inside[i] = sides >> i & 1;
        }
        bool before = whole_is_inside(h, &parts, t);
        parts.inside[which] = !parts.inside[which];
        if (whole_is_inside(h, &parts, t) != before) {
            return true;
        }
    }
    return parts.count > MOST_CHOICES;
}

// Half the difference of the whole's value across a point, where it is this part's.
static vec rise_of_part(const csg_check *h, const part *p, vec centre, num reach) {
    num rise[3];
    for (int i = 0; i < 6; i++) {
        vec point = plus(centre, times(coordinate_axis(i / 2), signed_by(i % 2 ? -1 : 1, reach)));
        place beside = world_place(&h->enclosure, point, point, true);
        beside = place_for(p, &beside);
        num value = signed_by(polarity_of(p), halved(enclose(&h->enclosure, p, &beside, 0, BOTH_ENDS)));
        rise[i / 2] = i % 2 ? sub(rise[i / 2], value) : value;
    }
    return (vec){rise[0], rise[1], rise[2]};
}

// An exact answer on a part whose faces the oracle has no formula for, such as a blend. Its true normals near
// the hit are bounded by its gradients at the hit and an epsilon away along each axis.
static void judge_by_gradients(csg_check *h, const part *p, const answer *given, ray_check *scratch) {
    const ray_check *c = h->check;
    vec centre = place_on_ray(h, given->hit.t, given->hit.t).from;
    num epsilon =
        scaled(add(c->gauge.base, scaled(add(h->enclosure.position, h->enclosure.travel), unit_roundoff())),
               ERROR_LIMIT);
    vec at_hit = rise_of_part(h, p, centre, scaled(epsilon, 0.25));
    at_hit = direction_of(at_hit, norm(at_hit));
    // The normal turns by at most the sum of its turns along the three axes, and is allowed twice what it
    // turns.
    num allowed = exact(ERROR_LIMIT * unit_roundoff());
    for (int i = 0; i < 6; i++) {
        vec step = times(coordinate_axis(i / 2), signed_by(i % 2 ? -1 : 1, epsilon));
        vec beside = rise_of_part(h, p, plus(centre, step), scaled(epsilon, 0.25));
        allowed = add(allowed, high_end(norm(minus(direction_of(beside, norm(beside)), at_hit))));
    }
    num per_allowed = divide(exact(ERROR_LIMIT), allowed);
    if (given->has & HAS_NORMAL) {
        vec normal = exact3(given->hit.normal);
        record_if_broken(scratch, FAULT_NORMAL, low_end(mul(norm(minus(normal, at_hit)), per_allowed)));
        record_if_broken(scratch, FAULT_NORMAL, normal_length_figure(normal));
    }
    if (given->has & HAS_ENTERING) {
        num against =
            signed_by(given->hit.entering ? 1 : -1, divide(dot(at_hit, c->ray.direction), c->ray.speed));
        record_if_broken(scratch, FAULT_ENTERING, low_end(mul(against, per_allowed)));
    }
}

// A marched part's normal is its central difference. The ray enters or leaves as that says, unless it grazes.
static void judge_marched_part(csg_check *h, const part *p, const answer *given, ray_check *scratch) {
    const ray_check *c = h->check;
    num tolerance = exact(part_tolerance(&h->enclosure, p));
    vec g = rise_of_part(h, p, place_on_ray(h, given->hit.t, given->hit.t).from, tolerance);
    num unit =
        scaled(add(c->gauge.base,
                   scaled(add(add(h->enclosure.position, h->enclosure.travel), tolerance), unit_roundoff())),
               fmax(p->steepness, 1));
    if (given->has & HAS_NORMAL) {
        judge_difference_normal(scratch, given, g, unit);
    }
    num against = signed_by(given->hit.entering ? 1 : -1, divide(dot(g, c->ray.direction), c->ray.speed));
    if (given->has & HAS_ENTERING) {
        record_if_broken(
            scratch, FAULT_ENTERING,
            divide(sub(against, scaled(tolerance, 0.75 * fmax(p->steepness, 1))), scaled(unit, 4)));
    }
}

static void judge_place_on_mesh(ray_check *c, const near_surface *s, const answer *given) {
    const mesh_index *mesh = s->body.mesh;
    stretch here = stretch_of(&s->point, &c->ray.direction, 0, 0);
    size_t count = 0;
    const uint32_t *near = facets_near(mesh, &here, high(s->reach) + blur_of(&s->point), &count);
    num named = scaled(s->reach, 0x1p30);
    num located = named;
    for (size_t i = 0; i < count; i++) {
        const facet *f = &mesh->facets[near[i]];
        if (!(given->has & HAS_FACE) || given->hit.face == f->face) {
            num distance = facet_distance(f, &s->point);
            named = least(named, distance);
            located =
                least(located, given->has & HAS_BARYCENTRICS
                                   ? most(distance, barycentric_distance(f->corners, &s->point, &given->hit))
                                   : distance);
        }
    }
    record_if_broken(c, FAULT_PRIMITIVE, scaled(divide(named, s->reach), ERROR_LIMIT));
    record_if_broken(c, FAULT_BARYCENTRICS, scaled(divide(located, s->reach), ERROR_LIMIT));
}

static ray_check judge_as_hit_on(csg_check *h, const part *p, const answer *given, int wall) {
    ray_check scratch = *h->check;
    scratch.error = exact(0);
    near_surface s;
    if (p->scale > 0) {
        (h->enclosure.march ? judge_marched_part : judge_by_gradients)(h, p, given, &scratch);
    } else if (find_near_surface(h, p, given->hit.t, wall, &s)) {
        int sign = s.sign * polarity_of(p);
        vec normal = in_body(&s, exact3(given->hit.normal));
        scratch.body = &s.body;
        scratch.ray.direction = in_body(&s, scratch.ray.direction);
        own_view stretched;
        if (s.at.stretch > 1) {
            // Among other parts, a normal is carried out of the part's frame in binary32.
            normal = into_frame(&s.body, blurred_normal(s.leaf, given->hit.normal, s.at.stretch));
            scratch.ray.speed = norm(scratch.ray.direction);
            judge_normal_length(&scratch, given);
            stretched = (own_view){scratch.ray, s.at.lengths, normal};
            scratch.view = &stretched;
        }
        int facing = given->hit.entering ? -sign : sign;
        claim claimed = {given->has & HAS_NORMAL, sign < 0 ? reversed(normal) : normal,
                         given->has & HAS_ENTERING ? facing : 0};
        judge_local_claim(&scratch, claimed, &s.point, s.reach);
        if (s.body.mesh && (given->has & HAS_PLACE_ON_FACE)) {
            judge_place_on_mesh(&scratch, &s, given);
        }
        scratch.body = h->check->body;
        scratch.view = nullptr;
    } else {
        record_fault(&scratch, FAULT_PRIMITIVE);
    }
    return scratch;
}

void judge_composed_hit(csg_check *h, const answer *given) {
    ray_check *c = h->check;
    overrides near = parts_near(h, given->hit.t, 0);
    if (side_despite_faces(h, &near, given->hit.t) != 0) {
        record_fault(c, FAULT_SKIN);
        return;
    }
    if (!(given->has & (HAS_NORMAL | HAS_ENTERING | HAS_PRIMITIVE | HAS_PLACE_ON_FACE)) || near.overflowed) {
        return;
    }
    num least_error = exact(UNBOUNDED_ERROR);
    fault kind = FAULT_PRIMITIVE;
    for (int i = 0; i < 2 * near.count && !within(least_error, ERROR_LIMIT); i++) {
        const part *p = near.parts[i / 2];
        if (((given->has & HAS_PRIMITIVE) && p->primitive != given->hit.primitive) ||
            (near.count > 1 && !matters(h, near, i / 2, given->hit.t))) {
            continue;
        }
        ray_check judged = judge_as_hit_on(h, p, given, i % 2 ? -1 : 1);
        kind = low(judged.error) < low(least_error) ? judged.fault : kind;
        least_error = least(least_error, judged.error);
    }
    record_error(c, kind, least_error);
}

// Of the faces near a crossing, the nearest one that the ray passes the right way.
typedef struct crossed_face {
    double cost;
    vec normal;
    uint32_t primitive;
    rg_hit on_mesh; // Its face, u and v.
} crossed_face;

static void consider_face(const csg_check *h, bool entering, crossed_face face_found, crossed_face *best) {
    const ray_check *c = h->check;
    double against =
        estimate(divide(dot(face_found.normal, c->ray.direction), c->ray.speed)) * (entering ? 1 : -1);
    face_found.cost += against > 0 ? ERROR_LIMIT * high(c->gauge.base) * (1 + against) : 0;
    *best = face_found.cost < best->cost ? face_found : *best;
}

static void consider_near_surface(csg_check *h, const part *p, const near_surface *s, bool entering,
                                  crossed_face *best) {
    const geometry *shape = s->body.geometry;
    for (int i = 0; i < shape->face_count; i++) {
        face f = shape->face(&s->body, &s->point, i);
        vec normal = in_world(s, s->sign * polarity_of(p) < 0 ? reversed(f.normal) : f.normal);
        normal = s->at.stretch > 1 ? direction_of(normal, norm(normal)) : normal;
        consider_face(h, entering, (crossed_face){high(mul(f.distance, s->at.scale)), normal, p->primitive},
                      best);
    }
    // A mesh's facets may be wound either way.
    const facet *nearest = nullptr;
    double distance =
        s->body.mesh ? high(mul(nearest_facet(s->body.mesh, &s->point, &nearest), s->at.scale)) : 0;
    for (int side = 0; side < 2 && nearest; side++) {
        vec normal = in_world(s, cross(edge_of(nearest, side), edge_of(nearest, 1 - side)));
        crossed_face found = {
            distance, direction_of(normal, norm(normal)), p->primitive, {.face = nearest->face}};
        locate_on_triangle(nearest->corners, &s->point, &found.on_mesh);
        consider_face(h, entering, found, best);
    }
}

void describe_crossing(csg_check *h, double t, rg_hit *hit) {
    overrides near = parts_near(h, t, 0);
    crossed_face best = {INFINITY, coordinate_axis(2), 0};
    for (int i = 0; i < near.count; i++) {
        const part *p = near.parts[i];
        if (near.count > 1 && !matters(h, near, i, t)) {
            continue;
        }
        for (int wall = -1; wall <= 1 && p->scale == 0; wall += 2) {
            near_surface s;
            if (find_near_surface(h, p, t, wall, &s)) {
                consider_near_surface(h, p, &s, hit->entering, &best);
            }
        }
        if (p->scale > 0) {
            // Over 2^-28 of L, a difference of doubles is good to 2^-25.
            vec rise = rise_of_part(h, p, place_on_ray(h, t, t).from, scaled(h->check->gauge.base, 0x1p-4));
            rise = midpoints(rise);
            csg_check alone = *h;
            alone.subject = p;
            double distance = high(absolute(range_between(&alone, t, t, 0, BOTH_ENDS)));
            consider_face(h, hit->entering,
                          (crossed_face){distance, direction_of(rise, norm(rise)), p->primitive}, &best);
        }
    }
    hit->normal = (rg_vec3){tidy_component(estimate(best.normal.x)), tidy_component(estimate(best.normal.y)),
                            tidy_component(estimate(best.normal.z))};
    hit->primitive = best.primitive;
    hit->face = best.on_mesh.face;
    hit->u = best.on_mesh.u;
    hit->v = best.on_mesh.v;
}
