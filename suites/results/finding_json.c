#include "finding_json.h"

#include "base/text.h"
#include "formats/ray_files.h"
#include "formats/scene.h"

#include <stdlib.h>

static const char *name_of_kind(int kind) {
    return shape_name((rg_kind)kind);
}

const char *name_of_fault(int kind) {
    return fault_name((fault)kind);
}

static const char *name_of_status(int status) {
    return status_name((rg_status)status);
}

static const char *name_of_form(int which) {
    return FORM_NAMES[which];
}

static const char *name_of_start(int side) {
    static const char *const NAMES[] = {
        [START_OUTSIDE] = "outside", [START_ON_SURFACE] = "surface", [START_INSIDE] = "inside"};
    return NAMES[side];
}

const value_type KIND_TYPE = {ENUMERATION(name_of_kind, RG_KIND_COUNT)};
const value_type SOURCE_TYPE = {ENUMERATION(source_name, SOURCE_COUNT)};
const value_type FAULT_TYPE = {ENUMERATION(name_of_fault, FAULT_COUNT)};
static const value_type STATUS_TYPE = {ENUMERATION(name_of_status, RG_INVALID + 1)};
static const value_type FORM_TYPE = {ENUMERATION(name_of_form, FORM_COUNT)};
static const value_type START_TYPE = {ENUMERATION(name_of_start, START_INSIDE + 1)};

// Hex floats, as strings, are exact and can be infinite or NaN.
static json_t *hex_float(float x) {
    return json_sprintf("%a", x);
}

SCALAR_FUNCTIONS(hex, float, hex_float(x), (float)number_from_json(json), true)
static const value_type FLOAT_TYPE = {SCALAR(hex, float)};

// As many floats as fill the type's size.
static json_t *write_floats(const value_type *type, const void *value) {
    json_t *list = json_array();
    for (size_t i = 0; i < type->size / sizeof(float); i++) {
        json_array_append_new(list, hex_float(((const float *)value)[i]));
    }
    return list;
}

static bool read_floats(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (size_t i = 0; i < type->size / sizeof(float); i++) {
        read_value_into(&FLOAT_TYPE, json_array_get(json, i), (float *)value + i, in);
    }
    return true;
}

#define FLOATS(count) write_floats, read_floats, .size = (count) * sizeof(float)

static const value_type BARYCENTRICS_TYPE = {FLOATS(2)};
static const value_type NORMAL_TYPE = {FLOATS(3)};
static const value_type RAY_TYPE = {FLOATS(8)};
static_assert(offsetof(rg_hit, v) == offsetof(rg_hit, u) + sizeof(float), "u and v are stored as a pair");

// The key is there if, and only if, the answer has that part.
#define PART(has) ((has) * FIRST_OWN_FLAG)

static const record_field ANSWER_FIELDS[] = {
    FIELD_AS(&BARYCENTRICS_TYPE, answer, hit.u, "barycentrics", PART(HAS_BARYCENTRICS)),
    FIELD_AS(&STATUS_TYPE, answer, hit.status, "status", REQUIRED),
    FIELD_AS(&FLOAT_TYPE, answer, hit.t, "t"),
    FIELD_AS(&NORMAL_TYPE, answer, hit.normal, "normal", PART(HAS_NORMAL)),
    FIELD(answer, hit.entering, "entering", PART(HAS_ENTERING)),
    FIELD(answer, hit.steps, "steps", PART(HAS_STEPS)),
    FIELD(answer, hit.face, "face", PART(HAS_FACE)),
    {0},
};

static unsigned part_in(const record_field *field) {
    return field->flags / FIRST_OWN_FLAG;
}

static json_t *write_answer_parts(const value_type *type, const void *value) {
    json_t *object = write_record(type, value);
    for (const record_field *field = type->fields; field->type; field++) {
        if (part_in(field) & ~((const answer *)value)->has) {
            json_object_del(object, field->key);
        }
    }
    return object;
}

static bool read_answer_parts(const value_type *type, json_t *json, void *value, json_reader *in) {
    for (const record_field *field = type->fields; field->type; field++) {
        ((answer *)value)->has |= json_object_get(json, field->key) ? part_in(field) : 0;
    }
    return read_record(type, json, value, in);
}

static const value_type ANSWER_TYPE = {write_answer_parts, read_answer_parts, .fields = ANSWER_FIELDS};

static const char MESH_FILE[] = "file";

// A composition is written once, with the settings of the run. A mesh is named by its triangles.
static json_t *write_scene(const value_type *type, const void *value) {
    (void)type;
    const finding *f = value;
    json_t *scene =
        scene_to_json(f->shape.kind == RG_COMPOSITION ? &(rg_shape){.kind = RG_COMPOSITION} : &f->shape);
    if (*f->mesh_file) {
        json_object_set_new(scene, MESH_FILE, json_text(f->mesh_file));
    }
    return scene;
}

static bool read_scene_of_finding(const value_type *type, json_t *json, void *value, json_reader *in) {
    (void)type;
    finding *f = value;
    append_text(f->mesh_file, sizeof f->mesh_file, "%s", text_member(json, MESH_FILE));
    if (!read_value_into(&KIND_TYPE, json_object_get(json, "shape"), &f->shape.kind, in)) {
        return false;
    }
    if (rg_is_simple(f->shape.kind) && !scene_from_json(json, "", &f->shape, &(problem){""})) {
        f->shape.kind = RG_NO_SHAPE;
    }
    return is_finding(f);
}

static const value_type SCENE_TYPE = {write_scene, read_scene_of_finding};

static value_type corners_type(const small_mesh *mesh) {
    return (value_type){FLOATS((size_t)mesh->face_count * COUNT_OF(mesh->faces[0]))};
}

static json_t *write_faces(const value_type *type, const void *value) {
    (void)type;
    const small_mesh *mesh = value;
    value_type corners = corners_type(mesh);
    return mesh->face_count > 0 ? write_value(&corners, mesh->faces) : nullptr;
}

static bool read_faces(const value_type *type, json_t *json, void *value, json_reader *in) {
    (void)type;
    small_mesh *mesh = value;
    size_t faces = json_array_size(json) / COUNT_OF(mesh->faces[0]);
    mesh->face_count = faces < MOST_FACES ? (int)faces : MOST_FACES;
    value_type corners = corners_type(mesh);
    return read_value_into(&corners, json, mesh->faces, in);
}

static const value_type FACES_TYPE = {write_faces, read_faces};

// An array of characters, which is left out if it is "".
static json_t *write_characters(const value_type *type, const void *value) {
    (void)type;
    return *(const char *)value ? json_text(value) : nullptr;
}

static bool read_characters(const value_type *type, json_t *json, void *value, json_reader *in) {
    (void)in;
    append_text(value, type->size, "%s", text_value(json));
    return true;
}

static const value_type DETAIL_TYPE = {write_characters, read_characters,
                                       .size = sizeof(((finding *)nullptr)->detail)};

static const record_field RAY_DETAIL_FIELDS[] = {
    FIELD_AS(&FAULT_TYPE, finding, verdict.fault, "fault", REQUIRED),
    FIELD(finding, verdict.undecided, "undecided"),
    FIELD(finding, verdict.forced_hit, "forced_hit"),
    FIELD(finding, verdict.forced_miss, "forced_miss"),
    FIELD_AS(&START_TYPE, finding, verdict.start, "start", REQUIRED),
    FIELD(finding, verdict.bits, "bits", REQUIRED),
    FIELD_AS(&SOURCE_TYPE, finding, source, "family", REQUIRED),
    FIELD(finding, index, "index", REQUIRED),
    FIELD_AS(&FORM_TYPE, finding, form, "call", REQUIRED),
    {0, &SCENE_TYPE, "scene", REQUIRED},
    FIELD_AS(&RAY_TYPE, finding, ray, "ray", REQUIRED),
    FIELD_AS(&ANSWER_TYPE, finding, given, "answer"),
    FIELD(finding, features.size, "size"),
    FIELD(finding, features.distance, "distance"),
    FIELD(finding, features.offset, "offset"),
    FIELD(finding, features.traits, "traits", REQUIRED),
    FIELD_AS(&FACES_TYPE, finding, mesh, "faces"),
    FIELD_AS(&DETAIL_TYPE, finding, detail, "detail"),
    {0},
};
static const value_type RAY_DETAILS_TYPE = {RECORD(finding, RAY_DETAIL_FIELDS)};

static const record_field FINDING_FIELDS[] = {
    FIELD(finding, verdict.error, "error", REQUIRED),
    {0, &RAY_DETAILS_TYPE, nullptr, DETAIL},
    {0},
};

static json_t *write_finding_or_null(const value_type *type, const void *value) {
    return is_finding(value) ? write_record(type, value) : json_null();
}

static bool read_finding_or_null(const value_type *type, json_t *json, void *value, json_reader *in) {
    return !json_is_object(json) || read_record(type, json, value, in);
}

const value_type FINDING_TYPE = {write_finding_or_null, read_finding_or_null, .size = sizeof(finding),
                                 .fields = FINDING_FIELDS};
