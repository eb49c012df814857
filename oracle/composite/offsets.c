#include "offsets.h"

// A rounded box or cylinder has the body of its core, so `by` is measured from that.
static void grow_box(body *b, num by) {
    b->geometry = is_positive(by) ? &TYPED(rounded_box_geometry) : &TYPED(box_geometry);
    b->radius = by;
    if (!is_positive(by)) {
        b->anchor = minus(b->anchor, (vec){by, by, by});
        b->corner = plus(b->corner, times((vec){by, by, by}, exact(2)));
    }
}

static bool grow_cylinder(body *b, num by) {
    b->geometry = is_positive(by) ? &TYPED(rounded_cylinder_geometry) : &TYPED(cylinder_geometry);
    b->rounding = by;
    if (is_positive(by)) {
        return true;
    }
    b->anchor = minus(b->anchor, times(b->frame[2], by));
    b->length = add(b->length, scaled(by, 2));
    b->radius = add(b->radius, by);
    return !is_negative(least(b->length, b->radius));
}

// Returns how far the apex has moved along the axis.
static num sink_apex(body *b, num depth) {
    num travel = divide(depth, b->corner.x);
    b->anchor = plus(b->anchor, times(b->frame[2], travel));
    return travel;
}

static bool shrink_cone(body *b, num depth) {
    num share = sub(exact(1), divide(add(sink_apex(b, depth), depth), b->length));
    b->length = mul(b->length, share);
    b->radius = mul(b->radius, share);
    b->corner.z = mul(b->corner.z, share);
    return !is_negative(share);
}

bool grow_body(body *b, rg_kind kind, num by) {
    // One that is offset is marched, and never comes here.
    if (!has_grown_body(kind)) {
        return true;
    }
    switch (kind) {
    case RG_PLANE:
        b->anchor = plus(b->anchor, times(b->frame[2], by));
        return true;
    case RG_BOX:
    case RG_ROUNDED_BOX:
        grow_box(b, kind == RG_BOX ? by : add(by, b->radius));
        return true;
    case RG_CYLINDER:
    case RG_ROUNDED_CYLINDER:
        return grow_cylinder(b, kind == RG_CYLINDER ? by : add(by, b->rounding));
    case RG_CONE:
        return shrink_cone(b, neg(by));
    case RG_INFINITE_CONE:
        sink_apex(b, neg(by));
        return true;
    default:
        b->radius = add(b->radius, by);
        return is_positive(b->radius);
    }
}
