#include "builds.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void build_once(const call *c) {
    c->subject->free_mesh(c->subject,
                          c->subject->build_mesh(c->subject, &c->shape->as.mesh->arrays, c->columns.threads));
}

// A peer may have an allocator of its own, so the kernel is asked, once malloc has given back what it can.
static double resident_bytes(void) {
    malloc_trim(0);
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    char *rest = line;
    if (file) {
        strtod(fgets(line, sizeof line, file) ? line : "", &rest);
        fclose(file);
    }
    return strtod(rest, nullptr) * (double)sysconf(_SC_PAGESIZE);
}

double bytes_held(const call *c) {
    const rg_mesh_arrays *arrays = &c->shape->as.mesh->arrays;
    double before = resident_bytes();
    void *built = c->subject->build_mesh(c->subject, arrays, 1);
    double after = resident_bytes();
    c->subject->free_mesh(c->subject, built);
    return (after - before) / (double)arrays->triangle_count;
}
