#include "calls.h"

#include "compiled.h"

void mark_misses(const raygauge_rays *rays, float *t) {
    const float *t_max = rays->t_max;
#pragma omp simd
    for (size_t i = 0; i < rays->count; i++) {
        t[i] = t[i] == t_max[i] ? INFINITY : t[i];
    }
}

void run_in_pieces(const call *c, void (*run_piece)(const call *, const raygauge_rays *, size_t at)) {
    enum { PIECE = 2048 };
    static const float ZEROS[PIECE];
    const rg_rays *all = &c->columns;
    if (c->has_finite_ends) {
        run_piece(c,
                  &(raygauge_rays){all->count, all->ox, all->oy, all->oz, all->dx, all->dy, all->dz,
                                   all->tmin, all->tmax, c->coherent},
                  0);
        return;
    }
    float t_max[PIECE];
    for (size_t at = 0; at < all->count; at += PIECE) {
        size_t count = all->count - at < PIECE ? all->count - at : PIECE;
        for (size_t i = 0; i < count && (all->tmax || at == 0); i++) {
            t_max[i] = all->tmax ? finite_end(all->tmax[at + i]) : FLT_MAX;
        }

        run_piece(c,
                  &(raygauge_rays){count, all->ox + at, all->oy + at, all->oz + at, all->dx + at,
                                   all->dy + at, all->dz + at, all->tmin ? all->tmin + at : ZEROS, t_max,
                                   c->coherent},
                  at);
    }
}

#define SHAPE_OF_CALL const float *n = definition_of(c)->numbers
#define FIELD_AT(shape, field) (n + offsetof(rg_definition, shape.field) / sizeof *n)
#define POINT_ARGUMENT FIELD_AT
#define DIRECTION_ARGUMENT FIELD_AT
#define VECTOR_ARGUMENT FIELD_AT
#define POLYNOMIAL_ARGUMENT FIELD_AT
#define CURVATURE_ARGUMENT *FIELD_AT
#define LENGTH_ARGUMENT *FIELD_AT
#define NUMBER_ARGUMENT *FIELD_AT
#define ARGUMENT(shape, field, role) , role##_ARGUMENT(shape, field)
#define WITH_ARGUMENTS(...) DEFINE_ENTRY_POINTS(__VA_ARGS__)
#define SHAPE_ENTRY_POINTS(kind, name) WITH_ARGUMENTS(kind, name RG_FIELDS_##name(ARGUMENT))
RG_SHAPES(SHAPE_ENTRY_POINTS)

#define ENTRY_ROW(kind, name)                                                                                \
    [kind] = {[SINGLE_HIT] = name##_single_hit, [BATCH_T] = name##_batch_t, [SINGLE_T] = name##_single_t},
static entry_point *const ENTRY_POINTS[RG_KIND_COUNT][FORM_COUNT] = {RG_SHAPES(ENTRY_ROW)};

#define TRANSFORMED_ROW(kind, name)                                                                          \
    [kind] = {[SINGLE_HIT] = transformed_##name##_single_hit, [SINGLE_T] = transformed_##name##_single_t},
static entry_point *const TRANSFORMED_ENTRY_POINTS[RG_KIND_COUNT][FORM_COUNT] = {RG_SHAPES(TRANSFORMED_ROW)};

static void triangle_face_hit(const call *c) {
    const float *n = c->shape->as.numbers;
    for (size_t i = 0; i < c->columns.count; i++) {
        const rg_ray *ray = &c->rays[i];
        float uv[2] = {NAN, NAN};
        float t = FUNCTION(RG_TRIANGLE, FACE_HIT, raygauge_triangle_face_hit)(
            n, n + 3, n + 6, numbers_of(ray), numbers_of(ray) + 3, ray->tmin, finite_end(ray->tmax), uv);
        store_face_hit(c, i, t, 0, uv);
    }
}

static void call_transformed(const call *c, form f) {
    rg_kind kind = transformed_leaf(c->shape)->kind;
    (kind == RG_MESH ? TRANSFORMED_MESH_ENTRY_POINTS : TRANSFORMED_ENTRY_POINTS[kind])[f](c);
}

static void transformed_single_hit(const call *c) {
    call_transformed(c, SINGLE_HIT);
}

static void transformed_single_t(const call *c) {
    call_transformed(c, SINGLE_T);
}

static const char *refusal_of(const subject *s, const rg_shape *scene, const rg_march_options *unused) {
    (void)unused;
    if (scene->kind != RG_COMPOSITION || s->transformed_kinds == 0) {
        return nullptr;
    }
    const rg_node *leaf = transformed_leaf(scene);
    if (!leaf) {
        return "of compositions, it takes only one shape under one `transform`";
    }
    return s->transformed_kinds >> leaf->kind & 1 ? nullptr
                                                  : "it has no raygauge_transformed_ function for that shape";
}

void define_object(subject *s) {
    const inventory *found = &s->plugin->inventory;
    define_mesh_building(s);
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        entry_point *const *entries = kind == RG_MESH ? MESH_ENTRY_POINTS : ENTRY_POINTS[kind];
        s->exact[kind].has = HAS_NORMAL | HAS_ENTERING;
        for (form f = 0; f < FORM_COUNT; f++) {
            s->exact[kind].forms[f] = found->has_form[kind][f] ? entries[f] : nullptr;
        }
    }
    s->exact[RG_TRIANGLE].forms[FACE_HIT] =
        found->has_form[RG_TRIANGLE][FACE_HIT] ? triangle_face_hit : nullptr;
    s->exact[RG_COMPOSITION].forms[SINGLE_HIT] =
        found->transformed_kinds[SINGLE_HIT] ? transformed_single_hit : nullptr;
    s->exact[RG_COMPOSITION].forms[SINGLE_T] =
        found->transformed_kinds[SINGLE_T] ? transformed_single_t : nullptr;
    s->transformed_kinds = found->transformed_kinds[SINGLE_HIT] | found->transformed_kinds[SINGLE_T];
    s->refusal_of = refusal_of;
}
