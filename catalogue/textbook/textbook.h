// The usual formulas as ordinary scalar functions: the baseline for speed and accuracy. Directions are of
// unit length, and a miss is INFINITY. They are compiled apart from their callers, as the library is.
#ifndef CATALOGUE_TEXTBOOK_TEXTBOOK_H
#define CATALOGUE_TEXTBOOK_TEXTBOOK_H

#include <raygauge/march.h>

typedef struct textbook_march {
    float t;
    rg_status status;
    uint32_t steps;
} textbook_march;

#define DECLARE_EXACT(kind, name) float textbook_##name(const rg_definition *shape, const rg_ray *ray);
RG_SHAPES(DECLARE_EXACT)

typedef textbook_march textbook_marcher(const rg_shape *shape, const rg_ray *ray,
                                        const rg_march_options *options);

#endif
