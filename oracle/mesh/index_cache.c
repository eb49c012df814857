// The indexes of the meshes that have been judged.
#include "shells.h"

#include "oracle/oracle.h"

#include <pthread.h>
#include <stdlib.h>

// A mesh is given its inside after it is made.
static bool is_index_of(const mesh_index *index, const rg_mesh *mesh) {
    return index->serial == mesh->serial && (index->solid != nullptr) == mesh->has_inside;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mesh_index *newest;
static thread_local mesh_index *last;

static void free_index(mesh_index *index) {
    if (!index) {
        return;
    }
    if (index->solid) {
        free_index(index->solid->boundary);
        free_index(index->solid->cracked_boundary);
        free(index->solid->facets);
        free(index->solid);
    }
    for (int level = 0; level <= index->top; level++) {
        free(index->levels[level]);
    }
    free(index->facets);
    free(index);
}

void release_mesh_indexes(void) {
    while (newest) {
        mesh_index *older = newest->older;
        free_index(newest);
        newest = older;
    }
    last = nullptr;
}

const mesh_index *index_of(const rg_mesh *mesh) {
    if (!last || !is_index_of(last, mesh)) {
        pthread_mutex_lock(&lock);
        for (last = newest; last && !is_index_of(last, mesh); last = last->older) {
        }
        if (!last) {
            last = make_index(&mesh->arrays);
            last->serial = mesh->serial;
            link_edges(last->facets, last->count);
            last->solid = mesh->has_inside ? find_solid(last) : nullptr;
            last->older = newest;
            newest = last;
        }
        pthread_mutex_unlock(&lock);
    }
    return last;
}
