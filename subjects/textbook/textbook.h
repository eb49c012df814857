// The usual formulas as ordinary scalar functions: the baseline for speed and accuracy. Directions are of
// unit length, and a miss is INFINITY. They are compiled apart from their callers, as the library is.
#ifndef SUBJECTS_TEXTBOOK_H
#define SUBJECTS_TEXTBOOK_H

#include <raygauge/march.h>

#define TEXTBOOK_MARCHED(X)                                                                                  \
    X(RG_SPHERE, sphere)                                                                                     \
    X(RG_PLANE, plane)                                                                                       \
    X(RG_BOX, box)                                                                                           \
    X(RG_INFINITE_CYLINDER, infinite_cylinder)                                                               \
    X(RG_CYLINDER, cylinder)                                                                                 \
    X(RG_CAPSULE, capsule)                                                                                   \
    X(RG_TORUS, torus)                                                                                       \
    X(RG_CONE, cone)                                                                                         \
    X(RG_INFINITE_CONE, infinite_cone)                                                                       \
    X(RG_ROUNDED_BOX, rounded_box)                                                                           \
    X(RG_ROUNDED_CYLINDER, rounded_cylinder)

typedef struct textbook_march {
    float t;
    rg_status status;
    uint32_t steps;
} textbook_march;

#define DECLARE_EXACT(kind, name) float textbook_##name(const rg_definition *shape, const rg_ray *ray);
#define DECLARE_MARCHED(kind, name)                                                                          \
    textbook_march textbook_march_##name(const rg_shape *shape, const rg_ray *ray,                           \
                                         const rg_march_options *options);
RG_SHAPES(DECLARE_EXACT)
TEXTBOOK_MARCHED(DECLARE_MARCHED)

#endif
