// Writes the OpenCL source of every kind of program into the working folder.
#include <raygauge/device.h>
#include <raygauge/raygauge.h>
#include <stdio.h>
#include <stdlib.h>

static bool write_source(uint32_t program) {
    char name[32];
    snprintf(name, sizeof name, "%u.cl", program);
    char *source = rg_device_source(program);
    FILE *file = fopen(name, "w");
    bool written = source && file && fputs(source, file) >= 0;
    free(source);
    return file && fclose(file) == 0 && written;
}

// A program's number is its shape's kind, and bits for the method.
int main(void) {
    rg_node ball = rg_leaf(rg_make_sphere((rg_vec3){}, 1));
    rg_shape hollow =
        rg_compose(&(rg_node){RG_ANNULUS, .parts = &ball, .part_count = 1, .as.annulus = {0.1F}});
    rg_shape sphere = rg_make_sphere((rg_vec3){}, 1);
    rg_device_shape composed = rg_pack_for_device(&hollow, nullptr);
    rg_device_shape marched = rg_pack_for_device(&sphere, nullptr);
    bool written = !composed.problem && !marched.problem && write_source(composed.program);
    for (rg_kind kind = RG_SPHERE; kind <= RG_LAST_SIMPLE && written; kind++) {
        written =
            write_source(kind) && (!rg_can_march(kind) || write_source(marched.program - RG_SPHERE + kind));
    }
    free(composed.image);
    free(marched.image);
    rg_free_shape(&hollow);
    return written ? 0 : 1;
}
