// The flaws that flawed.c can be compiled with, as X(name, shape, words that verify must then print).
#ifndef SUITES_TESTS_FLAWS_H
#define SUITES_TESTS_FLAWS_H

#define FLAWS(X)                                                                                             \
    X(FAR_LOST, "sphere", "misses where the ray clearly hits, from beyond about")                            \
    X(FAR_FALSE_HIT, "sphere", "hits where the ray clearly misses, from beyond about")                       \
    X(MISSES_FROM_INSIDE, "sphere", "--conventions sphere:inside-miss")                                      \
    X(HITS_BEHIND, "sphere", "hits where the ray clearly misses")                                            \
    X(TAKES_FAR_ROOT, "sphere", "skips the first crossing")                                                  \
    X(IGNORES_T_MIN, "sphere", "--conventions sphere:no-tmin")                                               \
    X(IGNORES_T_MAX, "sphere", "outside the ray's interval, when t_max is finite")                           \
    X(ROUGH_ROOT, "sphere", "hits off the surface")                                                          \
    X(BIAS_OF_40U, "sphere", "hits off the surface")                                                         \
    X(ONE_OCTANT, "sphere", "when dx < 0 and dy > 0 and dz < 0")                                             \
    X(WORLD_COORDINATES, "sphere", "sizes from (0, 0, 0)")                                                   \
    X(FIXED_NEAR_EPSILON, "sphere", "misses where the ray clearly hits")                                     \
    X(GRAZES_ARE_MISSES, "sphere", "misses where the ray clearly hits")                                      \
    X(FOURTH_POWER_OVERFLOWS, "sphere", "at sizes above about")                                              \
    X(ASSUMES_UNIT_DIRECTION, "sphere", "when the direction is not of unit length")                          \
    X(INWARD_NORMAL, "sphere", "gives a wrong normal, when the ray starts inside")                           \
    X(NORMAL_NOT_UNIT, "sphere", "gives a wrong normal")                                                     \
    X(ALWAYS_ENTERING, "sphere", "confuses entering and leaving")                                            \
    X(BATCH_SKIPS_LAST, "sphere", "answers unwritten")                                                       \
    X(PARALLEL_HITS_FAR_AWAY, "plane", "hits where the ray clearly misses")                                  \
    X(PARALLEL_EPSILON, "plane", "when the ray runs along the surface")                                      \
    X(ZERO_TIMES_INFINITY, "box", "gives NaN or `invalid` for a valid ray, when a direction component is 0") \
    X(NEGATIVE_ZERO, "box", "when a direction component is 0")                                               \
    X(ZERO_COMPONENT_UNCHECKED, "box", "hits where the ray clearly misses, when a direction component is 0") \
    X(FLAT_BOX_LOST, "box", "when the box is flat")                                                          \
    X(ZERO_FROM_INSIDE, "box", "--conventions box:inside-zero")                                              \
    X(AXIS_ASSUMED_UNIT, "infinite_cylinder", "hits off the surface")                                        \
    X(AXIS_FROM_INSIDE_LOST, "cylinder", "when the ray runs along the axis")                                 \
    X(NO_CAPS, "cylinder", "hits off the surface")                                                           \
    X(AXIS_FROM_OUTSIDE_LOST, "capsule", "when the ray runs along the axis")                                 \
    X(SHORT_DIRECTION_EPSILON, "capsule", "when the direction is not of unit length")                        \
    X(TINY_TRIANGLE_EPSILON, "triangle", "misses where the ray clearly hits")                                \
    X(CULLS, "triangle", "--conventions triangle:cull-back-faces")                                           \
    X(EDGES_EXCLUDED, "triangle", "lets rays slip between triangles")                                        \
    X(VERTICES_EXCLUDED, "triangle", "lets rays slip between triangles")                                     \
    X(UNSHARED_ROUNDING, "triangle", "lets rays slip between triangles")

// These need more than a default verify, or have tests of their own.
#define OTHER_FLAWS(X) X(NEEDLE) X(CRASHES) X(HANGS) X(EXITS) X(CHANGES_ROUNDING) X(SCRIBBLES)

#define FLAW_ENUMERATOR(name, ...) name,
#define OTHER_ENUMERATOR(name) name,
enum flaw { NO_FLAW, FLAWS(FLAW_ENUMERATOR) OTHER_FLAWS(OTHER_ENUMERATOR) };

#endif
