// Walls in a composition that are too thin for any point to be surely inside them.
#include "csg_check.h"
#include "oracle/mesh/shells.h"

// The leaf that a wall is, or the value that a shell's wall lies about.
static const part *core_of(const part *wall) {
    return wall->op == LEAF ? wall : wall->children->children;
}

// Whether the ray is clear of the wall at both ends of the window, and must go through it in between.
static bool surely_crosses(csg_check *alone, const part *wall, double from, double to) {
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
    num epsilon = divide(leaf_epsilon(&alone->enclosure, b, &at), at.scale);
    if (b->geometry->crossing_depth) {
        return is_positive(sub(b->geometry->crossing_depth(b, &through), epsilon));
    }
    return is_positive(sub(b->geometry->outline_depth(b, &through, scaled(epsilon, 0x1p-10)), epsilon));
}

// Whether the whole is surely on one side over the window with the wall there, and on the other without.
static bool decides_the_whole(const csg_check *h, const part *wall, double from, double to) {
    overrides forced = {{wall}, {true}, 1, false};
    csg_check whole = *h;
    whole.enclosure.forced = &forced;
    int side = estimate(range_between(&whole, from, from, 0, BOTH_ENDS)) < 0 ? -1 : 1;
    double where = 0;
    bool holds = find_below(&whole, (level_query){side, -side, 0, 0}, from, to, &where) == NO;
    forced.inside[0] = false;
    return holds && find_below(&whole, (level_query){-side, side, 0, 0}, from, to, &where) == NO;
}

static bool passes_through(const csg_check *h, const part *wall, double from, double to) {
    csg_check alone = *h;
    double resolution = high(h->check->gauge.base) / high(h->check->ray.speed) / 1024;
    double t = from;
    // A shell has two walls, and a ray may start on one.
    for (int crossing = 0; crossing < 3 && t < to; crossing++) {
        alone.subject = wall;
        if (find_below(&alone, (level_query){1, 0, high(h->check->gauge.base) / 256, resolution}, t, to,
                       &t) != YES) {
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

static bool skips_one_in(const csg_check *h, const part *p, double thickest, double from, double to) {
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

// Whether each of the parts is surely on one side at one end of the window and on the other at the other, so
// that every ray within epsilon crosses them all.
static bool crosses_each(const csg_check *h, const overrides *parts, double from, double to) {
    csg_check alone = *h;
    bool crosses = true;
    for (int i = 0; i < parts->count && crosses; i++) {
        number_mark mark = mark_numbers();
        alone.subject = parts->parts[i];
        int falls = estimate(range_between(&alone, from, from, 0, BOTH_ENDS)) > 0 ? 1 : -1;
        crosses = is_positive(signed_by(falls, range_between(&alone, from, from, -falls, BOTH_ENDS))) &&
                  is_negative(signed_by(falls, range_between(&alone, to, to, falls, BOTH_ENDS)));
        rewind_numbers(mark);
    }
    return crosses;
}

// Whether the ray gets deeper than `depth` into the other side, and so do the eight rays that are moved to
// the corners of a cube which holds its epsilon.
static bool is_deep_however_moved(const csg_check *h, int side, double depth, double from, double to) {
    const ray_check *c = h->check;
    double epsilon = ERROR_LIMIT * high(affine_unit(&c->gauge, exact(fmax(fabs(from), fabs(to)))));
    bool deep = true;
    for (int corner = -1; corner < 8 && deep; corner++) {
        number_mark mark = mark_numbers();
        vec signs = {exact(corner & 1 ? 1 : -1), exact(corner & 2 ? 1 : -1), exact(corner & 4 ? 1 : -1)};
        ray_check moved = moved_aside(c, times(signs, exact(corner < 0 ? 0 : epsilon)));
        csg_check on_moved = *h;
        on_moved.check = &moved;
        double where = 0;
        deep = find_below(&on_moved, (level_query){side, 0, -depth, 0}, from, to, &where) == YES;
        rewind_numbers(mark);
    }
    return deep;
}

// The ray moves for all parts at once, so a wall between two of them stays, unless they can close it by their
// own movement. No sure point was found in the stretch, so the ray is on one side wherever it is clear.
static bool skips_one_between_parts(const csg_check *h, double from, double to) {
    const ray_check *c = h->check;
    double epsilon = ERROR_LIMIT * high(c->gauge.base);
    // No parts move by less. The floor keeps the search short where a part is a mere speck.
    double least_depth =
        fmax(ERROR_LIMIT * unit_roundoff() * 2 * h->enclosure.assembly->least_radius, 0x1p-24 * epsilon);
    if (!h->enclosure.assembly->has_many_parts || h->subject->no_distance || least_depth > epsilon ||
        !(from < to)) {
        return false;
    }
    csg_check looking = *h;
    double length = epsilon / high(c->ray.speed);
    double half_way = from + fmin((to - from) / 2, 0x1p16 * length);
    int side = estimate(range_between(&looking, half_way, half_way, 0, BOTH_ENDS)) > 0 ? 1 : -1;
    double t = from;
    // A few are tried, as the ray may clip rims before it comes to a wall.
    for (int tried = 0; tried < 4 && t < to; tried++) {
        if (find_below(&looking, (level_query){side, 0, -least_depth, 0}, t, to, &t) != YES) {
            return false;
        }
        overrides meeting = parts_near(&looking, t, 2 * epsilon);
        double reach = length;
        bool may_be_wall = meeting.count > 1 && !meeting.overflowed;
        while (may_be_wall && t - reach >= from && t + reach <= to &&
               !crosses_each(h, &meeting, t - reach, t + reach)) {
            reach *= 2;
        }
        // The moved rays cross the wall up to 1.7 times as far out, and a part's epsilon may be under the
        // whole's.
        double before = fmax(t - 8 * reach, from);
        may_be_wall &= t - reach >= from && t + reach <= to;
        if (may_be_wall &&
            is_positive(signed_by(side, range_between(&looking, before, before, -side, BOTH_ENDS))) &&
            is_deep_however_moved(h, side, own_movement(h, &meeting, t), before, fmin(t + 8 * reach, to))) {
            return true;
        }
        t += may_be_wall ? reach : 64 * length;
    }
    return false;
}

bool skips_a_wall(csg_check *h, double from, double to) {
    return skips_one_in(h, h->subject, 4 * ERROR_LIMIT * high(h->check->gauge.base), from, to) ||
           skips_one_between_parts(h, from, to);
}

// A ray beside it says where to look. That one is moved along no axis, so that it leaves the usual walls.
bool runs_along_inner_wall(const csg_check *h, int side, double from, double to) {
    if (!h->enclosure.assembly->has_many_parts || !(from < to)) {
        return false;
    }
    number_mark mark = mark_numbers();
    ray_check moved =
        moved_aside(h->check, times(exact3(PROBE), scaled(high_end(h->check->gauge.base), 8 * ERROR_LIMIT)));
    csg_check beside = *h;
    beside.check = &moved;
    double t = 0;
    bool runs = find_below(&beside, (level_query){side, side, 0, 0}, from, to, &t) == YES;
    if (runs) {
        csg_check looking = *h;
        overrides near = parts_near(&looking, t, 0);
        runs = side_despite_faces(&looking, &near, t) == -side;
    }
    rewind_numbers(mark);
    return runs;
}
