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
}

const mesh_index *index_of(const rg_mesh *mesh) {
    pthread_mutex_lock(&lock);
    mesh_index *index = newest;
    while (index && !is_index_of(index, mesh)) {
        index = index->older;
    }
    if (!index) {
        index = make_index(&mesh->arrays);
        index->serial = mesh->serial;
        link_edges(index->facets, index->count);
        index->solid = mesh->has_inside ? find_solid(index) : nullptr;
        index->older = newest;
        newest = index;
    }
    pthread_mutex_unlock(&lock);
    return index;
}
