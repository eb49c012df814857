// Copies of meshes that lie far from their own (0, 0, 0), with their vertices measured from near their
// centres.
#ifndef RG_CENTRED_MESHES_H
#define RG_CENTRED_MESHES_H

#include <raygauge/mesh.h>

// Within this many diagonals of (0, 0, 0), coordinates are rounded by under 4u of the diagonal, and the t of
// a ray that is not traced from a new origin by under 8u: half of what the bound lets a part move on its own.
#define NEAR_DIAGONALS 3.0

typedef struct centred_mesh {
    const rg_mesh *source;
    rg_shape copy;
    rg_vec3 centre;
    struct centred_mesh *next;
} centred_mesh;

bool rg_is_far_mesh(const rg_shape *shape);

// Makes it if the list has none yet. Null if memory runs out.
const centred_mesh *rg_centred_mesh(centred_mesh **list, const rg_shape *mesh);

void rg_free_centred_meshes(centred_mesh *list);

#endif
