#include "results_json.h"

#include "formats/ray_files.h"
#include "formats/scene.h"

#include <inttypes.h>

#define COUNT_KEY(name, key) key,
static const char *const COUNT_KEYS[COUNT_KINDS] = {COUNTS(COUNT_KEY)};

// Hex floats, as strings, are exact and can be infinite or NaN.
static json_t *hex_floats(const float *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_sprintf("%a", numbers[i]));
    }
    return list;
}

static json_t *finding_to_json(const finding *f) {
    if (f->shape.kind == RG_NO_SHAPE) {
        return json_null();
    }
    float ray[8];
    memcpy(ray, &f->ray, sizeof ray);
    const rg_hit *hit = &f->given.hit;
    json_t *given = json_pack("{ss so}", "status", status_name(hit->status), "t", json_sprintf("%a", hit->t));
    if (f->given.has & HAS_NORMAL) {
        json_object_set_new(given, "normal",
                            hex_floats((float[]){hit->normal.x, hit->normal.y, hit->normal.z}, 3));
    }
    if (f->given.has & HAS_ENTERING) {
        json_object_set_new(given, "entering", json_boolean(hit->entering));
    }
    if (f->given.has & HAS_STEPS) {
        json_object_set_new(given, "steps", json_integer(hit->steps));
    }
    return json_pack("{so ss sb si ss sI ss so so so}", "error", json_figure(f->verdict.error), "fault",
                     fault_name(f->verdict.fault), "undecided", f->verdict.undecided, "bits", f->verdict.bits,
                     "family", source_name(f->source), "index", (json_int_t)f->index, "call",
                     FORM_NAMES[f->form], "scene", scene_to_json(&f->shape), "ray", hex_floats(ray, 8),
                     "answer", given);
}

// Pairs of a bin's lower end and its worst error.
static json_t *bins_to_json(const double *bins, int first_power) {
    json_t *list = json_array();
    for (int bin = 0; bin < BINS; bin++) {
        if (bins[bin] >= 0) {
            json_array_append_new(list,
                                  json_pack("[fo]", ldexp(1, first_power + bin), json_figure(bins[bin])));
        }
    }
    return list;
}

static json_t *cell_to_json(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    json_t *object = json_pack("{ss ss sb ss?}", "shape", shape_name(kind), "family", source_name(source),
                               "passed", cell_passes(r, kind, source), "lacks_force", lacks_force(c, source));
    for (int i = 0; i < COUNT_KINDS; i++) {
        json_object_set_new(object, COUNT_KEYS[i], json_integer((json_int_t)c->counts[i]));
    }
    json_object_update_new(
        object, json_pack("{so so so so so so}", "answer_hash", json_sprintf("%016" PRIx64, c->answer_hash),
                          "verdict_hash", json_sprintf("%016" PRIx64, c->verdict_hash), "worst",
                          finding_to_json(&c->worst), "first_undecided", finding_to_json(&c->first_undecided),
                          "by_gap", bins_to_json(c->by_gap, FIRST_GAP_POWER), "by_distance",
                          bins_to_json(c->by_distance, FIRST_DISTANCE_POWER)));
    return object;
}

json_t *results_to_json(const results *r) {
    json_t *cells = json_array();
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->cells[kind][source].counts[RAYS] > 0) {
                json_array_append_new(cells, cell_to_json(r, kind, source));
            }
        }
    }
    json_t *document = new_document("raygauge-verify");
    json_object_update_new(document, json_pack("{sb sf sO so}", "passed", results_pass(r), "limit",
                                               ERROR_LIMIT, "run", r->run, "cells", cells));
    return document;
}
