#include "results_json.h"

#include "base/text.h"
#include "formats/ray_files.h"
#include "formats/scene.h"
#include "migration.h"

#include <inttypes.h>
#include <stdlib.h>

#define COUNT_KEY(name, key) key,
static const char *const COUNT_KEYS[COUNT_KINDS] = {COUNTS(COUNT_KEY)};

// A file being read. A member that is missing or makes no sense marks it as damaged.
typedef struct source_file {
    const char *damage;
} source_file;

static const json_t *needed(const json_t *object, const char *key, source_file *in) {
    const json_t *value = json_object_get(object, key);
    in->damage = value || in->damage ? in->damage : key;
    return value;
}

static uint64_t read_count(const json_t *object, const char *key, source_file *in) {
    const json_t *value = needed(object, key, in);
    in->damage = in->damage || (json_is_integer(value) && json_integer_value(value) >= 0) ? in->damage : key;
    return (uint64_t)json_integer_value(value);
}

static const char *fault_namer(int i) {
    return fault_name((fault)i);
}
static const char *shape_namer(int i) {
    return shape_name((rg_kind)i);
}
static const char *status_namer(int i) {
    return status_name((rg_status)i);
}
static const char *form_namer(int i) {
    return FORM_NAMES[i];
}
static const char *start_namer(int i) {
    return i == START_OUTSIDE ? "outside" : i == START_INSIDE ? "inside" : "surface";
}

static int read_name(const json_t *object, const char *key, const char *(*namer)(int), int count,
                     source_file *in) {
    for (int i = 0; i < count; i++) {
        if (strcmp(text_member(object, key), namer(i)) == 0) {
            return i;
        }
    }
    in->damage = in->damage ? in->damage : key;
    return 0;
}

// Hex floats, as strings, are exact and can be infinite or NaN.
static json_t *hex_floats(const void *floats, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        float x = 0;
        memcpy(&x, (const char *)floats + i * sizeof x, sizeof x);
        json_array_append_new(list, json_sprintf("%a", x));
    }
    return list;
}

static void read_floats(const json_t *list, void *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float x = (float)figure_value(json_array_get(list, i));
        memcpy((char *)floats + i * sizeof x, &x, sizeof x);
    }
}

static json_t *answer_to_json(const answer *given) {
    const rg_hit *hit = &given->hit;
    return json_pack("{so* ss so so* so* so*}", "barycentrics",
                     given->has & HAS_BARYCENTRICS ? hex_floats((float[]){given->u, given->v}, 2) : NULL,
                     "status", status_name(hit->status), "t", json_sprintf("%a", hit->t), "normal",
                     given->has & HAS_NORMAL ? hex_floats(&hit->normal, 3) : NULL, "entering",
                     given->has & HAS_ENTERING ? json_boolean(hit->entering) : NULL, "steps",
                     given->has & HAS_STEPS ? json_integer(hit->steps) : NULL);
}

static answer answer_from_json(const json_t *object, source_file *in) {
    answer given = {{.status = (rg_status)read_name(object, "status", status_namer, RG_INVALID + 1, in),
                     .t = (float)figure_member(object, "t"),
                     .steps = (uint32_t)json_integer_value(json_object_get(object, "steps")),
                     .entering = json_is_true(json_object_get(object, "entering"))},
                    (json_object_get(object, "normal") ? HAS_NORMAL : 0U) |
                        (json_object_get(object, "entering") ? HAS_ENTERING : 0U) |
                        (json_object_get(object, "steps") ? HAS_STEPS : 0U)};
    read_floats(json_object_get(object, "normal"), &given.hit.normal, 3);
    const json_t *barycentrics = json_object_get(object, "barycentrics");
    given.has |= barycentrics ? HAS_BARYCENTRICS : 0;
    given.u = (float)figure_value(json_array_get(barycentrics, 0));
    given.v = (float)figure_value(json_array_get(barycentrics, 1));
    return given;
}

// A composition is written once, with the settings of the run. A mesh is named by its triangles.
static json_t *scene_of(const finding *f) {
    json_t *scene =
        scene_to_json(f->shape.kind == RG_COMPOSITION ? &(rg_shape){.kind = RG_COMPOSITION} : &f->shape);
    if (*f->mesh_file) {
        json_object_set_new(scene, "file", json_text(f->mesh_file));
    }
    return scene;
}

static json_t *finding_to_json(const finding *f) {
    if (!is_finding(f)) {
        return json_null();
    }
    const verdict *v = &f->verdict;
    json_t *object =
        json_pack("{so ss sb sb sb ss si}", "error", json_figure(v->error), "fault", fault_name(v->fault),
                  "undecided", v->undecided, "forced_hit", v->forced_hit, "forced_miss", v->forced_miss,
                  "start", start_namer((int)v->start), "bits", v->bits);
    json_object_update_new(object,
                           json_pack("{ss sI ss so so so}", "family", source_name(f->source), "index",
                                     (json_int_t)f->index, "call", FORM_NAMES[f->form], "scene", scene_of(f),
                                     "ray", hex_floats(&f->ray, 8), "answer", answer_to_json(&f->given)));
    json_object_update_new(
        object,
        json_pack("{so so so si so* so*}", "size", json_figure(f->setting.size), "distance",
                  json_figure(f->setting.distance), "offset", json_figure(f->setting.offset), "traits",
                  (int)f->setting.traits, "faces",
                  f->mesh.face_count ? hex_floats(f->mesh.faces, (size_t)f->mesh.face_count * RG_MAX_NUMBERS)
                                     : NULL,
                  "detail", *f->detail ? json_text(f->detail) : NULL));
    return object;
}

static finding finding_from_json(const json_t *object, source_file *in) {
    finding f = {0};
    problem unused;
    if (!json_is_object(object)) {
        return f;
    }
    json_t *scene = json_object_get(object, "scene");
    append_text(f.mesh_file, sizeof f.mesh_file, "%s", text_member(scene, "file"));
    f.shape.kind = (rg_kind)read_name(scene, "shape", shape_namer, RG_KIND_COUNT, in);
    if (f.shape.kind <= RG_LAST_SIMPLE && !scene_from_json(scene, "", &f.shape, &unused)) {
        f.shape.kind = RG_NO_SHAPE;
        in->damage = "scene";
    }
    read_floats(needed(object, "ray", in), &f.ray, 8);
    f.given = answer_from_json(json_object_get(object, "answer"), in);
    f.verdict = (verdict){figure_value(needed(object, "error", in)),
                          (fault)read_name(object, "fault", fault_namer, FAULT_COUNT, in),
                          json_is_true(json_object_get(object, "undecided")),
                          json_is_true(json_object_get(object, "forced_hit")),
                          json_is_true(json_object_get(object, "forced_miss")),
                          (start_side)read_name(object, "start", start_namer, START_INSIDE + 1, in),
                          (int)read_count(object, "bits", in)};
    f.form = (form)read_name(object, "call", form_namer, FORM_COUNT, in);
    f.source = read_name(object, "family", source_name, SOURCE_COUNT, in);
    f.index = read_count(object, "index", in);
    f.setting = (setting){figure_member(object, "size"), figure_member(object, "distance"),
                          figure_member(object, "offset"), (unsigned)read_count(object, "traits", in)};
    size_t faces = json_array_size(json_object_get(object, "faces")) / RG_MAX_NUMBERS;
    f.mesh.face_count = faces < MOST_FACES ? (int)faces : MOST_FACES;
    read_floats(json_object_get(object, "faces"), f.mesh.faces, (size_t)f.mesh.face_count * RG_MAX_NUMBERS);
    append_text(f.detail, sizeof f.detail, "%s", text_member(object, "detail"));
    return f;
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

static void bins_from_json(const json_t *list, double *bins, int first_power) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        for (int bin = 0; bin < BINS; bin++) {
            if (figure_value(json_array_get(json_array_get(list, i), 0)) == ldexp(1, first_power + bin)) {
                bins[bin] = figure_value(json_array_get(json_array_get(list, i), 1));
            }
        }
    }
}

static json_t *cell_to_json(const results *r, rg_kind kind, int source) {
    const cell *c = &r->cells[kind][source];
    json_t *object = json_pack("{ss ss sb sb ss?}", "shape", shape_name(kind), "family", source_name(source),
                               "passed", cell_passes(r, kind, source), "excused", is_excused(r, kind, source),
                               "lacks_force", lacks_force(r, kind, source));
    for (int i = 0; i < COUNT_KINDS; i++) {
        json_object_set_new(object, COUNT_KEYS[i], json_integer((json_int_t)c->counts[i]));
    }
    json_t *kinds = json_object();
    for (fault f = 0; f < FAULT_COUNT; f++) {
        if (c->faults[f] > 0) {
            json_object_set_new(kinds, fault_name(f), json_integer((json_int_t)c->faults[f]));
        }
    }
    json_object_update_new(object, json_pack("{so so so so so so so}", "fault_kinds", kinds, "answer_hash",
                                             json_sprintf("%016" PRIx64, c->answer_hash), "verdict_hash",
                                             json_sprintf("%016" PRIx64, c->verdict_hash), "worst",
                                             finding_to_json(&c->worst), "first_undecided",
                                             finding_to_json(&c->first_undecided), "by_gap",
                                             bins_to_json(c->by_gap, FIRST_GAP_POWER), "by_distance",
                                             bins_to_json(c->by_distance, FIRST_DISTANCE_POWER)));
    json_object_set_new(object, "first_newly_gross", finding_to_json(&c->first_newly_gross));
    return object;
}

static void cell_from_json(const json_t *object, results *r, source_file *in) {
    int kind = read_name(object, "shape", shape_namer, RG_KIND_COUNT, in);
    cell *c = &r->cells[kind][read_name(object, "family", source_name, SOURCE_COUNT, in)];
    for (int i = 0; i < COUNT_KINDS; i++) {
        c->counts[i] = read_count(object, COUNT_KEYS[i], in);
    }
    for (fault f = 0; f < FAULT_COUNT; f++) {
        c->faults[f] =
            (uint64_t)json_integer_value(json_object_get(needed(object, "fault_kinds", in), fault_name(f)));
    }
    c->answer_hash = strtoull(text_member(object, "answer_hash"), NULL, 16);
    c->verdict_hash = strtoull(text_member(object, "verdict_hash"), NULL, 16);
    c->worst = finding_from_json(needed(object, "worst", in), in);
    c->first_undecided = finding_from_json(needed(object, "first_undecided", in), in);
    c->first_newly_gross = finding_from_json(json_object_get(object, "first_newly_gross"), in);
    bins_from_json(json_object_get(object, "by_gap"), c->by_gap, FIRST_GAP_POWER);
    bins_from_json(json_object_get(object, "by_distance"), c->by_distance, FIRST_DISTANCE_POWER);
    if (kind == RG_NO_SHAPE || (int)c->worst.shape.kind != kind ||
        (c->counts[UNDECIDED] > 0 && !is_finding(&c->first_undecided))) {
        in->damage = in->damage ? in->damage : "worst";
    }
}

static json_t *group_to_json(const group *g) {
    return json_pack("{sI si so so so so so}", "count", (json_int_t)g->count, "always", (int)g->always,
                     "least_distance", json_figure(g->least_distance), "least_offset",
                     json_figure(g->least_offset), "least_size", json_figure(g->least_size), "most_size",
                     json_figure(g->most_size), "plainest", finding_to_json(&g->plainest));
}

static void group_from_json(const json_t *object, results *r, source_file *in) {
    group g = {read_count(object, "count", in),
               (unsigned)read_count(object, "always", in),
               figure_member(object, "least_distance"),
               figure_member(object, "least_offset"),
               figure_member(object, "least_size"),
               figure_member(object, "most_size"),
               finding_from_json(json_object_get(object, "plainest"), in)};
    in->damage = in->damage || is_finding(&g.plainest) ? in->damage : "plainest";
    add_group(&r->groups, &g);
}

static json_t *dispute_counts_to_json(const uint64_t counts[DISPUTE_KINDS]) {
    json_t *object = json_object();
    for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
        json_object_set_new(object, DISPUTE_KEYS[kind], json_integer((json_int_t)counts[kind]));
    }
    return object;
}

static json_t *contest_to_json(const contest *c, rg_kind shape) {
    json_t *bins = json_array();
    for (int bin = 0; bin < BINS; bin++) {
        json_t *counts = dispute_counts_to_json(c->by_gap[bin]);
        json_object_set_new(counts, "gap", json_real(ldexp(1, FIRST_GAP_POWER + bin)));
        json_array_append_new(bins, counts);
    }
    json_t *examples = json_object();
    for (dispute kind = EXCUSED_VALUES; kind < DISPUTE_KINDS; kind++) {
        json_object_set_new(examples, DISPUTE_KEYS[kind],
                            json_pack("[oo]", finding_to_json(&c->examples[kind].first),
                                      finding_to_json(&c->examples[kind].rival)));
    }
    return json_pack("{ss so so so}", "shape", shape_name(shape), "counts", dispute_counts_to_json(c->counts),
                     "by_gap", bins, "examples", examples);
}

static void contest_from_json(const json_t *object, results *r, source_file *in) {
    contest *c = &r->contests[read_name(object, "shape", shape_namer, RG_KIND_COUNT, in)];
    for (dispute kind = 0; kind < DISPUTE_KINDS; kind++) {
        c->counts[kind] = read_count(json_object_get(object, "counts"), DISPUTE_KEYS[kind], in);
        for (size_t bin = 0; bin < BINS; bin++) {
            c->by_gap[bin][kind] =
                read_count(json_array_get(json_object_get(object, "by_gap"), bin), DISPUTE_KEYS[kind], in);
        }
        const json_t *pair = json_object_get(json_object_get(object, "examples"), DISPUTE_KEYS[kind]);
        c->examples[kind] = (quarrel){finding_from_json(json_array_get(pair, 0), in),
                                      finding_from_json(json_array_get(pair, 1), in)};
    }
}

// NULL for a run with no rival.
static json_t *contests_to_json(const results *r) {
    json_t *list = json_object_get(r->run, "against") ? json_array() : NULL;
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT && list; kind++) {
        if (total_of(r, kind).counts[RAYS] > 0) {
            json_array_append_new(list, contest_to_json(&r->contests[kind], kind));
        }
    }
    return list;
}

// The distinct failures in words, for readers of the file. Merging works from the groups.
static json_t *failures_to_json(const results *r) {
    json_t *list = json_array();
    size_t count = 0;
    group *distinct = distinct_groups(&r->groups, &count);
    for (size_t i = 0; i < count; i++) {
        char words[512];
        describe_group(&distinct[i], words, sizeof words);
        json_array_append_new(list,
                              json_pack("{ss ss sI}", "shape", shape_name(distinct[i].plainest.shape.kind),
                                        "words", words, "rays", (json_int_t)distinct[i].count));
    }
    free(distinct);
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        if (proves_nothing(r, kind)) {
            json_array_append_new(list, json_pack("{ss ss sI}", "shape", shape_name(kind), "words",
                                                  proves_nothing(r, kind), "rays",
                                                  (json_int_t)total_of(r, kind).counts[RAYS]));
        }
        uint64_t wrong = r->contests[kind].counts[RIVAL_WRONG];
        if (wrong > 0) {
            json_array_append_new(list, json_pack("{ss ss sI}", "shape", shape_name(kind), "words",
                                                  "the rival is wrong where the first kernel is right",
                                                  "rays", (json_int_t)wrong));
        }
    }
    return list;
}

static json_t *exception_to_json(const exception *recorded, rg_kind kind, int source) {
    json_t *kinds = json_array();
    for (fault f = 0; f < FAULT_COUNT; f++) {
        if (recorded->summary.kinds >> f & 1) {
            json_array_append_new(kinds, json_string(fault_name(f)));
        }
    }
    return json_pack("{ss ss sI so so so*}", "shape", shape_name(kind), "family", source_name(source),
                     "faults", (json_int_t)recorded->summary.faults, "worst_error",
                     json_figure(recorded->summary.error), "fault_kinds", kinds, "lacks_rays",
                     recorded->lacks_rays ? json_true() : NULL);
}

json_t *exceptions_to_json(const results *r, bool with_rays) {
    json_t *list = json_array();
    for (rg_kind kind = RG_SPHERE; kind < RG_KIND_COUNT; kind++) {
        for (int source = 0; source < SOURCE_COUNT; source++) {
            if (r->exceptions[kind][source].summary.faults == 0) {
                continue;
            }
            json_t *object = exception_to_json(&r->exceptions[kind][source], kind, source);
            if (with_rays) {
                char *text = fault_list_text(&r->cells[kind][source].faulty);
                json_object_set_new(object, "rays", json_string(text));
                free(text);
            }
            json_array_append_new(list, object);
        }
    }
    return list;
}

static bool check_whole(const source_file *in, const char *path, problem *why) {
    return !in->damage ||
           FAIL(why, "%s: the file is damaged: a \"%s\" is missing or makes no sense", path, in->damage);
}

bool exceptions_from_json(results *r, const json_t *list, const char *path, problem *why) {
    source_file in = {json_is_array(list) ? NULL : "exceptions"};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        int kind = read_name(object, "shape", shape_namer, RG_KIND_COUNT, &in);
        exception *recorded =
            &r->exceptions[kind][read_name(object, "family", source_name, SOURCE_COUNT, &in)];
        recorded->summary = (fault_summary){read_count(object, "faults", &in),
                                            figure_value(needed(object, "worst_error", &in)), 0};
        recorded->lacks_rays = json_is_true(json_object_get(object, "lacks_rays"));
        if (json_object_get(object, "rays") &&
            !(read_fault_list(text_member(object, "rays"), &recorded->rays) &&
              recorded->rays.count == recorded->summary.faults)) {
            in.damage = "rays";
        }
        const json_t *kinds = needed(object, "fault_kinds", &in);
        for (size_t k = 0; k < json_array_size(kinds); k++) {
            json_t *named = json_pack("{sO}", "fault_kinds", json_array_get(kinds, k));
            recorded->summary.kinds |= 1U << read_name(named, "fault_kinds", fault_namer, FAULT_COUNT, &in);
            json_decref(named);
        }
    }
    return check_whole(&in, path, why);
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
    json_t *groups = json_array();
    for (size_t i = 0; i < GROUP_SLOTS; i++) {
        if (r->groups.slots[i].count > 0) {
            json_array_append_new(groups, group_to_json(&r->groups.slots[i]));
        }
    }
    json_t *document = new_document("raygauge-verify");
    json_object_update_new(document, json_pack("{sb sf sO so? so so so so so*}", "passed", results_pass(r),
                                               "limit", ERROR_LIMIT, "run", r->run, "shard",
                                               r->shards > 0 ? json_pack("[ii]", r->shard, r->shards) : NULL,
                                               "exceptions", exceptions_to_json(r, false), "failures",
                                               failures_to_json(r), "cells", cells, "groups", groups,
                                               "contests", contests_to_json(r)));
    return document;
}

results *results_from_json(json_t *document, const char *path, problem *why) {
    if (!check_document(document, "raygauge-verify", path, why)) {
        return NULL;
    }
    migrate_results(document);
    source_file in = {json_is_object(json_object_get(document, "run")) ? NULL : "run"};
    results *r = new_results(json_incref(json_object_get(document, "run")));
    json_unpack(json_object_get(document, "shard"), "[ii]", &r->shard, &r->shards);
    const json_t *cells = needed(document, "cells", &in);
    const json_t *groups = needed(document, "groups", &in);
    for (size_t i = 0; i < json_array_size(cells); i++) {
        cell_from_json(json_array_get(cells, i), r, &in);
    }
    for (size_t i = 0; i < json_array_size(groups); i++) {
        group_from_json(json_array_get(groups, i), r, &in);
    }
    const json_t *contests = json_object_get(r->run, "against") ? needed(document, "contests", &in) : NULL;
    for (size_t i = 0; i < json_array_size(contests); i++) {
        contest_from_json(json_array_get(contests, i), r, &in);
    }
    if (!check_whole(&in, path, why) ||
        !exceptions_from_json(r, json_object_get(document, "exceptions"), path, why)) {
        free_results(r);
        return NULL;
    }
    return r;
}

const char *differing_setting(json_t *run, json_t *other, const char *const *ignored) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(run, key, value) {
        bool matters = true;
        for (const char *const *name = ignored; *name; name++) {
            matters &= strcmp(*name, key) != 0;
        }
        if (matters && !json_equal(value, json_object_get(other, key))) {
            return key;
        }
    }
    return NULL;
}
