// Walls in a composition that are too thin for any point to be surely inside them.
#include "hearing.h"

// The leaf that a wall is, or the value that a shell's wall lies about.
static const part *core_of(const part *wall) {
    return wall->op == LEAF ? wall : wall->children->children;
}

// Whether the ray is clear of the wall at both ends of the window, and must go through it in between.
static bool surely_crosses(hearing *alone, const part *wall, double from, double to) {
    alone->subject = wall;
    if (!is_positive(least(range_between(alone, from, from, -1, BOTH_ENDS),
                           range_between(alone, to, to, -1, BOTH_ENDS)))) {
        return false;
    }
    if (wall->op != LEAF) {
        alone->subject = core_of(wall);
        return is_negative(
            mul(range_between(alone, from, from, 0, BOTH_ENDS), range_between(alone, to, to, 0, BOTH_ENDS)));
    }
    place in_world = place_on_ray(alone, from, to);
    place at = place_for(wall, &in_world);
    body room;
    const body *b = body_of(wall, &room);
    vec direction = into_frame(b, minus(at.to, at.from));
    line through = {into_frame(b, minus(at.from, b->anchor)), direction, norm(direction)};
    num epsilon = divide(leaf_epsilon(&alone->inquiry, b, &at), at.scale);
    if (b->geometry->crossing_depth) {
        return is_positive(sub(b->geometry->crossing_depth(b, &through), epsilon));
    }
    return is_positive(sub(b->geometry->outline_depth(b, &through, scaled(epsilon, 0x1p-10)), epsilon));
}

// Whether the whole is surely on one side over the window with the wall there, and on the other without.
static bool decides_the_whole(const hearing *h, const part *wall, double from, double to) {
    overrides forced = {{wall}, {true}, 1, false};
    hearing whole = *h;
    whole.inquiry.forced = &forced;
    int side = estimate(range_between(&whole, from, from, 0, BOTH_ENDS)) < 0 ? -1 : 1;
    double where = 0;
    bool holds = find_below(&whole, (quarry){side, -side, 0, 0}, from, to, &where) == NO;
    forced.inside[0] = false;
    return holds && find_below(&whole, (quarry){-side, side, 0, 0}, from, to, &where) == NO;
}

static bool passes_through(const hearing *h, const part *wall, double from, double to) {
    hearing alone = *h;
    double resolution = high(h->trial->gauge.base) / high(h->trial->ray.speed) / 1024;
    double t = from;
    // A shell has two walls, and a ray may start on one.
    for (int crossing = 0; crossing < 3 && t < to; crossing++) {
        alone.subject = wall;
        if (find_below(&alone, (quarry){1, 0, high(h->trial->gauge.base) / 256, resolution}, t, to, &t) !=
            YES) {
            return false;
        }
        double reach = 1024 * resolution;
        while (t - reach >= from && t + reach <= to && !surely_crosses(&alone, wall, t - reach, t + reach)) {
            reach *= 2;
        }
        if (t - reach >= from && t + reach <= to && decides_the_whole(h, wall, t - reach, t + reach)) {
            return true;
        }
        t += reach;
    }
    return false;
}

static bool skips_one_in(const hearing *h, const part *p, double thickest, double from, double to) {
    if (!(p->thinnest < thickest)) {
        return false;
    }
    number_mark mark = mark_numbers();
    bool skips = p->is_wall && passes_through(h, p, from, to);
    rewind_numbers(mark);
    for (size_t i = 0; i < p->count && !skips && !p->is_wall && p->op != LOWER; i++) {
        skips = skips_one_in(h, &p->children[i], thickest, from, to);
    }
    return skips;
}

bool skips_a_wall(hearing *h, double from, double to) {
    return skips_one_in(h, h->subject, 4 * ERROR_LIMIT * high(h->trial->gauge.base), from, to);
}
