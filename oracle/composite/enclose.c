#include "enclose.h"

#include "oracle/mesh/shells.h"

#include "oracle/oracle.h"

static const double HUGE_VALUE = 1e60;

static vec pulled_together(vec p, rg_vec3 by) {
    vec reach = exact3(by);
    return minus(p, (vec){clamped(p.x, neg(reach.x), reach.x), clamped(p.y, neg(reach.y), reach.y),
                          clamped(p.z, neg(reach.z), reach.z)});
}

vec point_within(const part *p, const body *matrix, vec point) {
    if (p->op == ELONGATE) {
        return pulled_together(point, p->node->as.elongate.by);
    }
    bool moves = p->op == MOVE || p->op == AFFINE;
    return direction_within(p, matrix, moves ? minus(point, offset_of(p)) : point);
}

// The place as the part's operands see it.
static place inside_of(const part *p, const place *at) {
    place inner = *at;
    inner.in_marched_part |= p->scale > 0;
    if (p->op == LOWER) {
        inner.lengths = add(inner.lengths, scaled(at->scale, fabs(p->amount)));
    } else if (is_map(p) || p->op == ELONGATE) {
        body room;
        const body *matrix = has_matrix(p) ? body_of(p, &room) : nullptr;
        inner.from = point_within(p, matrix, at->from);
        inner.to = at->is_point ? inner.from : point_within(p, matrix, at->to);
        inner.origin = point_within(p, matrix, at->origin);
        inner.scale = p->op == SCALE || p->op == AFFINE ? scaled(at->scale, p->amount) : at->scale;
        num offset = p->op == MOVE || p->op == ELONGATE ? norm(minus(at->origin, inner.origin)) : exact(0);
        inner.lengths = add(inner.lengths, mul(add(offset, norm(inner.origin)), inner.scale));
        if (p->op == AFFINE) {
            inner.stretch *= p->stretch;
            inner.lengths = add(inner.lengths, mul(add(norm(at->origin), norm(offset_of(p))), at->scale));
        }
    }
    return inner;
}

place place_for(const part *p, const place *in_world) {
    if (!p->parent) {
        return *in_world;
    }
    place outer = place_for(p->parent, in_world);
    return inside_of(p->parent, &outer);
}

num leaf_epsilon(const enclosure *q, const body *b, const place *at) {
    vec origin = into_frame(b, minus(at->origin, b->anchor));
    num length = add(mul(b->geometry->far_side(b, &origin), at->scale), at->lengths);
    length =
        b->geometry->unbounded || at->in_marched_part || at->stretch > 1 ? add(length, q->travel) : length;
    double share = ERROR_LIMIT * unit_roundoff();
    num epsilon =
        scaled(add(at->in_marched_part ? add(length, q->position) : length, exact(0x1p-100)), share);
    if (!b->geometry->slack) {
        return epsilon;
    }
    vec all = {hull(at->from.x, at->to.x), hull(at->from.y, at->to.y), hull(at->from.z, at->to.z)};
    return add(epsilon,
               scaled(mul(b->geometry->slack(b, &all, divide(epsilon, at->scale)), at->scale), share));
}

double part_tolerance(const enclosure *q, const part *p) {
    return q->march->tolerance * (q->march->scale > 0 ? q->march->scale : p->scale);
}

// The least of a convex value between two points, from its tangent planes at both.
static num convex_floor(const body *b, const vec *from, const vec *to) {
    line segment = {*from, minus(*to, *from), exact(1)};
    tangent first = tangent_along(b, &segment, from);
    if (!is_negative(first.slope)) {
        return add(first.offset, least(first.slope, exact(0)));
    }
    tangent last = tangent_along(b, &segment, to);
    num weight = clamped(rough_quotient(first.slope, sub(first.slope, last.slope)), exact(0), exact(1));
    num rest = sub(exact(1), weight);
    num slope = add(mul(rest, first.slope), mul(weight, last.slope));
    return add(add(mul(rest, first.offset), mul(weight, last.offset)), least(slope, exact(0)));
}

static void note_if_nearby(const enclosure *q, const part *p, num value, num reach) {
    overrides *near = q->nearby;
    if (near && low(absolute(value)) <= high(reach) &&
        (near->count == 0 || near->parts[near->count - 1] != p)) {
        near->overflowed |= near->count == MOST_OVERRIDES;
        near->count -= near->count == MOST_OVERRIDES;
        near->parts[near->count++] = p;
    }
}

static bool has_flat_wall(const part *p, const body *b) {
    if (p->node->kind == RG_MESH) {
        return b->mesh->solid->thinnest == 0;
    }
    return p->node->kind == RG_BOX && within(least(b->corner.x, least(b->corner.y, b->corner.z)), 0);
}

static num leaf_range(const enclosure *q, const part *p, const place *at, int push, ends wanted) {
    body room;
    const body *b = body_of(p, &room);
    // Faces that coincide only to within rounding move apart, as far as each can.
    if (p->node->kind == RG_MESH && push > 0 && !at->in_marched_part) {
        room = *b;
        room.has_cracks = true;
        b = &room;
    }
    const geometry *shape = b->geometry;
    vec from = into_frame(b, minus(at->from, b->anchor));
    vec to = at->is_point ? from : into_frame(b, minus(at->to, b->anchor));
    num range = at->is_point ? shape->value(b, &from) : exact(0);
    if (!at->is_point) {
        num floor;
        if (wanted == HIGH_END) {
            floor = exact(-HUGE_VALUE);
        } else if (shape->segment_floor) {
            floor = shape->segment_floor(b, &from, &to, 1);
        } else {
            floor = convex_floor(b, &from, &to);
        }
        num ceiling;
        if (wanted == LOW_END) {
            ceiling = exact(HUGE_VALUE);
        } else if (shape->segment_floor) {
            ceiling = neg(shape->segment_floor(b, &from, &to, -1));
        } else {
            ceiling = most(shape->value(b, &from), shape->value(b, &to));
        }
        range = hull(low_end(floor), high_end(ceiling));
    }
    range = mul(range, at->scale);
    if (q->flat_growth > 0 && has_flat_wall(p, b)) {
        range = sub(range, exact(q->flat_growth));
    }
    place own = *at;
    own.in_marched_part |= p->scale > 0;
    return push == 0 ? range : add(range, signed_by(push, leaf_epsilon(q, b, &own)));
}

static num ramp(uint32_t key, vec offset) {
    uint32_t hash = (key ^ key >> 15) * 0x2c1b3c6dU;
    uint32_t flat_axis = (hash >> 16) * 3 >> 16;
    return add(signed_by(hash & 0x8000 ? -1 : 1, flat_axis == 0 ? offset.y : offset.x),
               signed_by(hash & 0x4000 ? -1 : 1, flat_axis == 2 ? offset.y : offset.z));
}

// The cell is that of the point's middle. Two cells' polynomials agree to second order at their wall, so the
// other's would differ by less than any interval here is wide.
static num perlin(vec p) {
    static const uint32_t STEPS[] = {0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};
    uint32_t key = 0;
    num fractions[3];
    num fades[3];
    for (int axis = 0; axis < 3; axis++) {
        num x = clamped(component(p, axis), exact(-0x1p30), exact(0x1p30));
        double whole = floor(estimate(x));
        key += (uint32_t)(int32_t)whole * STEPS[axis];
        num f = fractions[axis] = sub(x, exact(whole));
        fades[axis] = mul(mul(square(f), f), add(mul(f, sub(scaled(f, 6), exact(15))), exact(10)));
    }
    num corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        vec offset = {sub(fractions[0], exact(i & 1)), sub(fractions[1], exact(i >> 1 & 1)),
                      sub(fractions[2], exact(i >> 2))};
        corners[i] = ramp(key + (i & 1) * STEPS[0] + (i >> 1 & 1) * STEPS[1] + (i >> 2) * STEPS[2], offset);
    }
    for (size_t axis = 0, count = 4; axis < 3; axis++, count /= 2) {
        for (size_t i = 0; i < count; i++) {
            corners[i] = add(corners[2 * i], mul(fades[axis], sub(corners[2 * i + 1], corners[2 * i])));
        }
    }
    return corners[0];
}

static num spread_about(num value, num reach) {
    return add(value, hull(neg(reach), reach));
}

static place middle_of(const place *at) {
    place half_way = *at;
    half_way.from = half_way.to = times(plus(at->from, at->to), exact(0.5));
    half_way.is_point = true;
    return half_way;
}

static num half_length(const place *at) {
    return mul(halved(norm(minus(at->to, at->from))), at->scale);
}

static num noise_range(const enclosure *q, const part *p, const place *at, int push) {
    num size = scaled(at->scale, 4.0 * p->node->as.noise.amplitude);
    num wobble = at->is_point ? exact(0) : scaled(half_length(at), p->steepness);
    if (low(wobble) > 2 * high(size)) {
        return hull(neg(size), size);
    }
    vec point = times(middle_of(at).from, divide(exact(1), exact(p->node->as.noise.wavelength)));
    num sum = exact(0);
    for (int octave = 0; octave < (int)p->node->as.noise.octaves; octave++) {
        sum = add(sum, scaled(perlin(times(point, exact(1 << octave))),
                              ldexp(p->node->as.noise.amplitude, -octave)));
    }
    num epsilon = scaled(add(add(q->position, q->travel), at->lengths),
                         ERROR_LIMIT * unit_roundoff() * p->steepness * (push != 0));
    return add(spread_about(mul(sum, at->scale), wobble), signed_by(push, epsilon));
}

// A rough lower bound of a part's value from its ball: at the segment's nearest point, or at its farther end.
static double ball_floor(const enclosure *q, const part *p, const place *at, ends wanted) {
    double from[3] = {0};
    double step[3] = {0};
    double along = 0;
    double length2 = 0;
    double size = p->floor.radius;
    for (int i = 0; i < 3 && isfinite(size); i++) {
        from[i] = estimate(component(at->from, i)) - p->floor.centre[i];
        step[i] = at->is_point ? 0 : estimate(component(at->to, i)) - p->floor.centre[i] - from[i];
        along -= from[i] * step[i];
        length2 += step[i] * step[i];
        size += fabs(from[i]) + fabs(step[i]) + fabs(p->floor.centre[i]);
    }
    if (isinf(size)) {
        return -HUGE_VALUE;
    }
    double share;
    if (wanted == HIGH_END) {
        share = 2 * along < length2;
    } else if (along <= 0) {
        share = 0;
    } else if (along >= length2) {
        share = 1;
    } else {
        share = along / length2;
    }
    double distance2 = 0;
    for (int i = 0; i < 3; i++) {
        distance2 += (from[i] + share * step[i]) * (from[i] + share * step[i]);
    }
    return (sqrt(distance2) - p->floor.radius - 1e-11 * size) * estimate(at->scale) - q->slack;
}

typedef struct two_least {
    num first, second;
    double blend; // In world units.
} two_least;

static double cutoff(const two_least *so_far, ends wanted) {
    double first = wanted == LOW_END ? low(so_far->first) : high(so_far->first);
    return so_far->blend == 0 ? first
                              : fmin(wanted == LOW_END ? low(so_far->second) : high(so_far->second),
                                     first + 1.001 * so_far->blend);
}

// Nearer operands go first, and rule out the rest.
static void gather(const enclosure *q, const part *p, const place *at, int push, ends wanted,
                   two_least *so_far) {
    double floors[4];
    for (size_t i = 0; i < p->count; i++) {
        floors[i] = ball_floor(q, &p->children[i], at, wanted);
    }
    for (unsigned left = (1U << p->count) - 1; left;) {
        size_t next = (size_t)__builtin_ctz(left);
        for (size_t i = next + 1; i < p->count; i++) {
            next = (left >> i & 1) && floors[i] < floors[next] ? i : next;
        }
        left ^= 1U << next;
        // A part that is forced, or looked for, matters within the slack of zero whatever else has been
        // found.
        if (floors[next] > cutoff(so_far, wanted) && (floors[next] > 0 || (!q->forced && !q->nearby))) {
            return;
        }
        const part *child = &p->children[next];
        if (child->op == GROUP && child->has_solid) {
            gather(q, child, at, push, wanted, so_far);
        } else {
            num value = enclose(q, child, at, push, wanted);
            so_far->second = least(so_far->second, most(value, so_far->first));
            so_far->first = least(so_far->first, value);
        }
    }
}

static num blended(num first, num second, num radius) {
    return sub(first, divide(square(positive_part(sub(radius, sub(second, first)))), scaled(radius, 4)));
}

static num least_range(const enclosure *q, const part *p, const place *at, int push, ends wanted) {
    num radius = scaled(at->scale, p->amount);
    two_least two = {exact(HUGE_VALUE), exact(2 * HUGE_VALUE), high(radius)};
    gather(q, p, at, push, wanted, &two);
    // A blend rises with each of its two values, so its ends come from theirs.
    return p->amount == 0 ? two.first
                          : hull(blended(low_end(two.first), low_end(two.second), radius),
                                 blended(high_end(two.first), high_end(two.second), radius));
}

// Whether the segment stays on one side of each plane at which an elongation bends.
static bool stays_straight(const place *at, rg_vec3 by) {
    bool straight = true;
    for (int i = 0; i < 6 && !at->is_point; i++) {
        num wall = signed_by(i % 2 ? -1 : 1, component(exact3(by), i / 2));
        num both = hull(sub(component(at->from, i / 2), wall), sub(component(at->to, i / 2), wall));
        straight &= within(absolute(wall), 0) || low(both) >= 0 || high(both) <= 0;
    }
    return straight;
}

static num operation_range(const enclosure *q, const part *p, const place *at, int push, ends wanted) {
    if (!p->has_solid) {
        return exact(HUGE_VALUE / 4);
    }
    if (p->op == LEAF || p->op == NOISE) {
        return p->op == LEAF ? leaf_range(q, p, at, push, wanted) : noise_range(q, p, at, push);
    }
    if (p->op == ELONGATE && !stays_straight(at, p->node->as.elongate.by)) {
        place half_way = middle_of(at);
        return spread_about(operation_range(q, p, &half_way, push, BOTH_ENDS),
                            scaled(half_length(at), p->steepness));
    }
    place inner = inside_of(p, at);
    switch (p->op) {
    case LEAST:
        return least_range(q, p, &inner, push, wanted);
    case NEGATE:
        return neg(enclose(q, p->children, &inner, -push, -wanted));
    case LOWER:
        return sub(enclose(q, p->children, &inner, push, wanted), scaled_signed(at->scale, p->amount));
    case SHELL:
        return push == 0 ? absolute(enclose(q, p->children, &inner, 0, BOTH_ENDS))
                         : most(enclose(q, p->children, &inner, push, wanted),
                                neg(enclose(q, p->children, &inner, -push, -wanted)));
    case SUM: {
        num sum = exact(0);
        for (size_t i = 0; i < p->count; i++) {
            sum = add(sum, enclose(q, &p->children[i], &inner, push, wanted));
        }
        return divide(sum, exact(p->amount));
    }
    default:
        return enclose(q, p->children, &inner, push, wanted);
    }
}

// A leaf that is offset or hollowed is near when the whole chain that ends in it is.
static bool heads_a_solid(const part *p, const place *at) {
    const part *end = p;
    while (p->op == LOWER && end->count == 1 && end->op != LEAST) {
        end = end->children;
    }
    return !at->in_marched_part && (p->scale > 0 || end->op == LEAF);
}

num enclose(const enclosure *q, const part *p, const place *at, int push, ends wanted) {
    for (int i = 0; q->forced && i < q->forced->count; i++) {
        if (q->forced->parts[i] == p) {
            return exact(q->forced->inside[i] ? -HUGE_VALUE / 2 : HUGE_VALUE / 2);
        }
    }
    wanted = at->is_point ? BOTH_ENDS : wanted;
    if (q->nearby && heads_a_solid(p, at)) {
        enclosure plain = *q;
        plain.nearby = nullptr;
        num raised = enclose(&plain, p, at, 1, wanted);
        num lowered = enclose(&plain, p, at, -1, wanted);
        note_if_nearby(q, p, add(raised, lowered), add(sub(raised, lowered), exact(2 * q->nearby_margin)));
        return halved(add(raised, lowered));
    }
    // In MPFR, the numbers made on the way are given back, and the result keeps a double's precision.
    number_mark mark = mark_numbers();
    num range = operation_range(q, p, at, push, wanted);
    if (p->scale > 0 && push != 0 && q->march) {
        double tolerance = part_tolerance(q, p);
        double step = tolerance / q->march->tolerance * q->march->step;
        double in_value = q->coarse ? p->steepness * step / 2 : p->steepness * tolerance;
        range = add(range, exact(push * (p->no_distance ? in_value : tolerance)));
    }
    return kept_past(mark, range);
}
