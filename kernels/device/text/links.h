// Where a tape's pointers lead on a device, which has neither function pointers nor recursion.
#ifndef RG_LINKS_H
#define RG_LINKS_H

#define FOLLOW(pointer) ((__typeof__(&*(pointer)))((global char *)&(pointer) + (long)(pointer)))

// Each copy of operands_template.h has its own names, and calls the copy below it.
#define INNER(function) PASTE(function##_, BELOW)
#define nearest_bound PASTE(nearest_bound_, LEVEL)
#define nearest_values PASTE(nearest_values_, LEVEL)
#define operand_bound PASTE(operand_bound_, LEVEL)
#define operand_value PASTE(operand_value_, LEVEL)
#define seek PASTE(seek_, LEVEL)
#define tape_bound PASTE(tape_bound_, LEVEL)
#define tape_value PASTE(tape_value_, LEVEL)
#define try_operand PASTE(try_operand_, LEVEL)
#define union_bound PASTE(union_bound_, LEVEL)

// Nothing lies below the lowest copy.
#define tape_value_0(code, at, x, y, z, live) NAN
#define tape_bound_0(code, at, view, from_below, live) ((bounded){NAN, NAN})

INLINE const rg_tape *tape_of(const rg_shape *shape) {
    return (const rg_tape *)((global const char *)&shape->as + (long)shape->as.composition);
}

#define VALUE_CASE(kind, name)                                                                               \
    case kind:                                                                                               \
        return name##_leaf_value(leaf, p);
#define REACH_CASE(kind, name)                                                                               \
    case kind:                                                                                               \
        return name##_convex_reach(leaf, p);
#define CONCAVE_BIT(kind, name) | name##_is_concave << kind

static __attribute__((noinline)) real value_of_leaf(const rg_shape *leaf, vec3 p, mask live) {
    switch (leaf->kind) {
        RG_SHAPES(VALUE_CASE)
    default:
        return NAN;
    }
}

INLINE bool is_concave(const rg_shape *leaf) {
    return (0 RG_SHAPES(CONCAVE_BIT)) >> leaf->kind & 1;
}

INLINE real convex_reach_of_leaf(const rg_shape *leaf, vec3 p) {
    switch (leaf->kind) {
        RG_SHAPES(REACH_CASE)
    default:
        return NAN;
    }
}

INLINE real custom_value(const instruction *in, vec3 p, mask live) {
    return NAN;
}

#endif
