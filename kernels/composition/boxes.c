// The boxes of a tape's instructions.
#include "bvh/boxes.h"
#include "tape.h"

#include <math.h>

static const rg_box EVERYWHERE = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

// The floor of an intersection is that of any one operand. So is its box where theirs do not meet.
static rg_box common_box(rg_box a, rg_box b, bool as_floor) {
    rg_box common = a;
    bool meets = !as_floor;
    for (int i = 0; i < 3; i++) {
        common.lower[i] = fmaxf(a.lower[i], b.lower[i]);
        common.upper[i] = fminf(a.upper[i], b.upper[i]);
        meets &= common.lower[i] <= common.upper[i];
    }
    if (meets && rg_box_diagonal(common) > 0) {
        return common;
    }
    // Rounding must not choose between two of one size.
    return rg_box_diagonal(b) < 0.99 * rg_box_diagonal(a) ? b : a;
}

static rg_box elongated(const instruction *in, rg_box box) {
    for (int axis = 0; axis < 3; axis++) {
        double reach = 0;
        for (int own = 0; own < 3; own++) {
            reach += fabs(axis_of(widened(in->turn.rows[own]), axis)) * axis_of(widened(in->vector), own) *
                     in->amount;
        }
        rg_box grown = rg_box_grown(box, reach);
        box.lower[axis] = grown.lower[axis];
        box.upper[axis] = grown.upper[axis];
    }
    return box;
}

static rg_box box_of_operands(const instruction *code, uint32_t at, int polarity, double level, bool as_floor,
                              bool in_all) {
    rg_box box = rg_level_box(code, at + 1, polarity, level, as_floor);
    for (uint32_t i = code[at + 1].end; i < code[at].end; i = code[i].end) {
        rg_box other = rg_level_box(code, i, polarity, level, as_floor);
        box = in_all ? common_box(box, other, as_floor) : rg_box_hull(box, other);
    }
    return box;
}

// A rotation that was rounded to binary32 stretches by a few u, which is lost in the rounding of the value.
static rg_box box_of_part(const instruction *in, double level, bool as_floor) {
    return as_floor && in->stretch > 1 + 0x1p-22F ? EVERYWHERE : rg_box_grown(in->box, level * in->stretch);
}

rg_box rg_level_box(const instruction *code, uint32_t at, int polarity, double level, bool as_floor) {
    const instruction *in = &code[at];
    level -= polarity * (double)in->add;
    polarity = in->sign < 0 ? -polarity : polarity;
    switch (in->op) {
    case OP_LEAF:
        return polarity > 0 ? box_of_part(in, level, as_floor) : EVERYWHERE;
    case OP_CUSTOM:
        // Only a distance says how far away its other levels lie.
        return polarity > 0 && (in->quality == RG_EXACT_DISTANCE || (level <= 0 && !as_floor))
                   ? box_of_part(in, level, as_floor)
                   : EVERYWHERE;
    case OP_LEAST:
    case OP_BLEND:
        return box_of_operands(code, at, polarity,
                               level + (polarity > 0 && in->op == OP_BLEND ? in->amount / 4 : 0), as_floor,
                               polarity < 0);
    case OP_SHELL: {
        rg_box box = polarity > 0 ? rg_level_box(code, at + 1, 1, level, as_floor) : EVERYWHERE;
        return polarity < 0 || rg_box_is_bounded(box) ? box : rg_level_box(code, at + 1, -1, level, as_floor);
    }
    case OP_ELONGATE:
        return elongated(in, rg_level_box(code, at + 1, polarity, level, as_floor));
    case OP_SUM: {
        const instruction *second = &code[code[at + 1].end];
        if (in->amount == 1) {
            double amplitude = second->amount * second->vector.y * (2 - ldexp(2, -(int)second->vector.z));
            return rg_level_box(code, at + 1, polarity, level + NOISE_BOUND * amplitude, as_floor);
        }
        return box_of_operands(code, at, polarity, level, as_floor, false);
    }
    default:
        return EVERYWHERE;
    }
}
