#include "catalogue.h"

#include <raygauge/mesh.h>

// With no box, the window is the cube from -2 to 2.
static void describe_composition(shape_info *s) {
    const rg_prepared *box = &s->shape.prepared;
    s->centre = box->diagonal > 0 ? v3_between(v3_from(box->lower), v3_from(box->upper), 0.5) : (v3){0};
    s->half = box->diagonal > 0 ? v3_sub(v3_from(box->upper), s->centre) : (v3){2, 2, 2};
}

static void describe_mesh(shape_info *s) {
    enum { SAMPLES = 8 };
    describe_composition(s);
    const rg_mesh_arrays *mesh = &s->shape.as.mesh->arrays;
    s->grain = 0x1p-16 * s->shape.prepared.diagonal;
    for (size_t i = 0; i < SAMPLES; i++) {
        const uint32_t *corners = &mesh->corners[3 * (i * mesh->triangle_count / SAMPLES)];
        s->grain +=
            v3_length(v3_sub(v3_from(mesh->vertices[corners[0]]), v3_from(mesh->vertices[corners[1]]))) /
            SAMPLES;
    }
    s->has_inside = s->shape.as.mesh->has_inside;
}

static const shape_entry NO_ENTRY;
static const shape_entry COMPOSITION_ENTRY = {13, .has_edges = true, .describe = describe_composition};
static const shape_entry MESH_ENTRY = {14, .has_edges = true, .describe = describe_mesh};

#define FIELD(shape, field, role) role##_FIELD(#field),
#define ROW(kind, name) [kind] = {#name, &name##_entry, (const shape_field[]){RG_FIELDS_##name(FIELD){}}},

static const struct {
    const char *name;
    const shape_entry *entry;
    const shape_field *fields;
} SHAPES[RG_KIND_COUNT] = {[RG_NO_SHAPE] = {"none", &NO_ENTRY, &(const shape_field){}},
                           [RG_COMPOSITION] = {"composition", &COMPOSITION_ENTRY, &(const shape_field){}},
                           [RG_MESH] = {"mesh", &MESH_ENTRY, &(const shape_field){}},
                           RG_SHAPES(ROW)};

const shape_entry *entry_of(rg_kind kind) {
    return SHAPES[kind].entry;
}

const char *shape_name(rg_kind kind) {
    return SHAPES[kind].name;
}

const shape_field *shape_fields(rg_kind kind) {
    return SHAPES[kind].fields;
}

int shape_number_count(rg_kind kind) {
    int count = 0;
    for (const shape_field *field = shape_fields(kind); field->name; field++) {
        count += field->numbers;
    }
    return count;
}
