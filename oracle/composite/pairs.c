// The values are compared at the centre, the corners and the face centres of a cube that holds every part's
// epsilon. Two distances that agree at all of those belong to one surface. If they differ by nearly the same
// amount, and by more than the parts can move on their own, one part lies within the other.
#include "pairs.h"

enum { STENCIL_POINTS = 15 };

typedef struct stencil_values {
    num at[STENCIL_POINTS];
    bool has_both_sides;
} stencil_values;

static vec stencil_point(int index) {
    if (index < 8) {
        return (vec){exact(index & 1 ? 1 : -1), exact(index & 2 ? 1 : -1), exact(index & 4 ? 1 : -1)};
    }
    return index < 14 ? times(coordinate_axis((index - 8) / 2), exact(index % 2 ? -1 : 1))
                      : exact3((rg_vec3){0});
}

static stencil_values values_around(const enclosure *q, const part *p, vec centre, double reach) {
    stencil_values values = {.has_both_sides = false};
    bool has_inside = false;
    bool has_outside = false;
    for (int i = 0; i < STENCIL_POINTS; i++) {
        number_mark mark = mark_numbers();
        vec point = plus(centre, times(stencil_point(i), exact(reach)));
        place in_world = world_place(q, point, point, true);
        place at = place_for(p, &in_world);
        values.at[i] = kept_past(mark, enclose(q, p, &at, 0, BOTH_ENDS));
        has_inside |= is_negative(values.at[i]);
        has_outside |= is_positive(values.at[i]);
    }
    values.has_both_sides = has_inside && has_outside;
    return values;
}

typedef struct difference {
    double least, most;
    bool may_vanish; // At every point.
} difference;

static difference difference_of(const stencil_values *a, const stencil_values *b, int sign) {
    difference all = {INFINITY, -INFINITY, true};
    for (int i = 0; i < STENCIL_POINTS; i++) {
        num one = sub(a->at[i], signed_by(sign, b->at[i]));
        all = (difference){fmin(all.least, low(one)), fmax(all.most, high(one)),
                           all.may_vanish && !is_positive(one) && !is_negative(one)};
    }
    return all;
}

exclusions exclusions_at(csg_check *h, const overrides *near, double t) {
    exclusions known = {.has_any = false};
    double reach = greatest_epsilon(h, near, t);
    // A marched part's tolerance may add no surface.
    csg_check as_exact = *h;
    as_exact.enclosure.march = nullptr;
    double closable = 2 * own_movement(&as_exact, near, t);
    vec centre = place_on_ray(h, t, t).from;
    stencil_values values[MOST_OVERRIDES];
    for (int i = 0; i < near->count; i++) {
        values[i] = values_around(&h->enclosure, near->parts[i], centre, reach);
    }
    for (int pair = 0; pair < 2 * near->count * near->count; pair++) {
        int i = pair / 2 / near->count;
        int j = pair / 2 % near->count;
        int sign = pair % 2 ? -1 : 1;
        difference d = difference_of(&values[i], &values[j], sign);
        double spread = d.most - d.least;
        bool coincide = i != j && d.may_vanish && spread < 0x1p-10 * reach;
        bool are_apart = i != j && values[i].has_both_sides && values[j].has_both_sides;
        // Where one value is the greater, it cannot be the only one that is negative.
        if (coincide || (are_apart && d.least > closable + spread)) {
            known.excluded[i][1][sign < 0] |= 1U << j;
            known.has_any = true;
        }
        if (coincide || (are_apart && -d.most > closable + spread)) {
            known.excluded[i][0][sign > 0] |= 1U << j;
            known.has_any = true;
        }
    }
    return known;
}
