#include "replay.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/mesh_file.h"
#include "formats/ray_files.h"
#include "formats/scene.h"
#include "suites/scenes/generated_meshes.h"
#include "tally.h"

#include <stdlib.h>

// The open files, which threads read in turn.
typedef struct reading {
    const verify_plan *plan;
    const char *path;
    int source;
    shape_info info;
    table *rays, *answers;
    uint64_t count, chunks;
    unsigned given; // What any of the answers had.
    read_status status;
    problem *why;
} reading;

static unsigned judged_columns(const reading *in) {
    return is_march(in->plan->config.query.method) ? HAS_RG_HIT : all_parts_of_hit(in->info.shape.kind);
}

static read_status read_pair(reading *in, rg_ray *ray, answer *given) {
    const verify_plan *plan = in->plan;
    read_status status = read_ray(in->rays, ray, in->why);
    if (status == READ_ROW && !in->answers) {
        conventions taken = rays_taken(&plan->config, in->info.shape.kind);
        adapt_ray(&taken, ray);
    }
    read_status answered =
        in->answers && status != READ_FAILED ? read_answer(in->answers, given, in->why) : status;
    if (in->answers && answered == READ_ROW) {
        recognise_miss(conventions_for(&plan->config, in->info.shape.kind), &given->hit);
        in->given |= given->has;
        given->has &= judged_columns(in);
    }
    if (answered != status && answered != READ_FAILED) {
        describe_problem(in->why, "%s has %s answers than %s has rays: one of them ends after %llu",
                         input_name(plan->answers), answered == READ_END ? "fewer" : "more",
                         input_name(in->path), (unsigned long long)in->count);
        return READ_FAILED;
    }
    return answered;
}

static bool is_wanted(const reading *in, const rg_ray *ray) {
    ray_features at = features_of(&in->info, ray, START_OUTSIDE);
    // Such a shape's file does not say at what size it was drawn.
    if (entry_of(in->info.shape.kind)->has_no_size) {
        at = (ray_features){in->plan->range.max_size, at.distance * at.size / in->plan->range.max_size, 0, 0};
    }
    conventions taken = rays_taken(&in->plan->config, in->info.shape.kind);
    if (taken.forward_intervals && !(ray->tmin < ray->tmax)) {
        return false;
    }
    return in->plan->scene ||
           (is_within(&at, &in->plan->range) && !(taken.no_degenerate && in->info.is_degenerate));
}

static size_t read_chunk(reading *in, verify_worker *x) {
    size_t count = 0;
    while (in->status == READ_ROW && count < RUNNER_BLOCKS) {
        block *b = &x->blocks[count];
        x->from[count] = (provenance){in->source, in->count, in->info, .mesh = nullptr};
        begin_block(b, &in->info.shape, 0);
        // Each case of a corpus is run as a first block is, since it may have failed in a batch of any
        // length.
        choose_batches(x->config, b, in->source == SOURCE_CORPUS ? 0 : in->count);
        while (b->count < BLOCK_RAYS &&
               (in->status = read_pair(in, &b->rays[b->count], &x->judged[count].answers[b->count])) ==
                   READ_ROW) {
            bool wanted = in->source == SOURCE_INPUT || is_wanted(in, &b->rays[b->count]);
            b->count += wanted;
            in->count += wanted;
        }
        count += b->count > 0;
    }
    return count;
}

static fault examine_chunk(const reading *in, verify_worker *x, size_t count) {
    fault trouble = FAULT_NONE;
    for (size_t i = 0; i < count && in->answers; i++) {
        judge_answers(x->oracle, x->config, &x->blocks[i], &x->judged[i]);
        count_block(x, i);
    }
    if (!in->answers && examine_blocks(x, count, &trouble) == count && plan_walks(in->plan, &in->info)) {
        for (size_t i = 0; i < count; i++) {
            x->from[i].first_index += lasting_number(in->source) << 56; // Apart from the families' walks.
            begin_walks(x, i);
        }
        examine_blocks(x, count, &trouble);
    }
    return trouble;
}

static void examine_all(reading *in, verify_worker *x) {
    for (size_t count = 1; count > 0;) {
        bool mine = false;
#pragma omp critical(reading)
        {
            count = read_chunk(in, x);
            mine = in->source == SOURCE_CORPUS || is_in_shard(in->plan, in->chunks++);
        }
        if (mine && examine_chunk(in, x, count) != FAULT_NONE) {
#pragma omp critical(reading)
            in->status = in->status == READ_ROW ? READ_END : in->status;
        }
    }
}

static void list_other_columns(run_settings *run, const table *file, const char *path,
                               bool (*is_judged)(const char *)) {
    for (size_t i = 0; file && other_column(file, i); i++) {
        if (!is_judged || !is_judged(other_column(file, i))) {
            char *words = formatted("the column \"%s\" of %s", other_column(file, i), input_name(path));
            list_as_judged(run, words, false);
            free(words);
        }
    }
}

static void list_columns(const reading *in, run_settings *run) {
    static const struct {
        unsigned flag;
        const char *names;
    } COLUMNS[] = {{HAS_NORMAL, "the normal"},
                   {HAS_ENTERING, "entering"},
                   {HAS_PRIMITIVE, "primitive"},
                   {HAS_FACE, "face"},
                   {HAS_BARYCENTRICS, "u and v"}};
    if (in->answers) {
        list_as_judged(run, "t", true);
    }
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        if (in->given & COLUMNS[i].flag) {
            list_as_judged(run, COLUMNS[i].names, (judged_columns(in) & COLUMNS[i].flag) != 0);
        }
    }
    // One file may hold both the rays and the answers.
    bool is_one_file = in->answers && strcmp(in->path, in->plan->answers) == 0;
    list_other_columns(run, in->rays, in->path, is_one_file ? is_answer_column : nullptr);
    list_other_columns(run, is_one_file ? nullptr : in->answers, in->plan->answers, is_ray_column);
}

bool examine_input(const verify_plan *plan, results *r, problem *why) {
    reading in = {
        plan,      plan->input, SOURCE_INPUT, describe_shape(plan->scene), open_rays(plan->input, why),
        .why = why};
    in.answers = in.rays && plan->answers ? open_answers(plan->answers, why) : nullptr;
    bool opened = in.rays && (in.answers || !plan->answers);
    if (opened) {
#pragma omp parallel num_threads(plan->jobs)
        {
            verify_worker *x = open_worker(&plan->config);
            examine_all(&in, x);
            close_worker(x, r);
        }
        list_columns(&in, &r->run);
    }
    close_table(in.rays);
    close_table(in.answers);
    const cell *judged = &r->cells[plan->scene->kind][SOURCE_INPUT];
    return opened && in.status != READ_FAILED &&
           (in.count > 0 || FAIL(why, "%s: there are no rays in it", input_name(plan->input))) &&
           (judged->counts[INVALID_RAYS] < in.count ||
            FAIL(why, "%s: none of its rays is valid: each has NaN, no direction or a length out of range",
                 input_name(plan->input)));
}

static bool is_same_shape(const rg_shape *a, const rg_shape *b) {
    // Version 0.1 saved meshes as it had read them, with some coordinates on a neighbouring binary32.
    if (a->kind == RG_MESH && b->kind == RG_MESH) {
        return is_same_mesh_but_for_rounding(a->as.mesh, b->as.mesh);
    }
    char *texts[] = {scene_text(a), scene_text(b)};
    bool same = strcmp(texts[0], texts[1]) == 0;
    free(texts[0]);
    free(texts[1]);
    return same;
}

static bool examine_case(reading *in, verify_worker *x, const char *scene_path) {
    rg_shape shape;
    if (!read_scene(scene_path, &shape, in->why)) {
        return false;
    }
    const rg_shape *scene = in->plan->scene;
    bool wanted =
        plan_has_shape(in->plan, shape.kind) &&
        (scene ? is_same_shape(scene, &shape) : check_scene(&x->config->query, &shape, &(problem){""}));
    if (wanted && !scene && !rg_is_simple(shape.kind)) {
        keep_shape(shape);
    } else {
        rg_free_shape(&shape);
    }
    if (!wanted) {
        return true;
    }
    char *path = formatted("%.*scsv", (int)(strlen(scene_path) - strlen("json")), scene_path);
    in->info = describe_shape(scene ? scene : &shape);
    in->rays = open_rays(path, in->why);
    in->status = in->rays ? READ_ROW : READ_FAILED;
    examine_all(in, x);
    close_table(in->rays);
    free(path);
    return in->status != READ_FAILED;
}

bool examine_corpus(const verify_plan *plan, results *r, problem *why) {
    char **scenes = list_files(plan->corpus, ".json");
    reading in = {plan, .source = SOURCE_CORPUS, .why = why};
    verify_worker *x = open_worker(&plan->config);
    bool read = true;
    for (char **scene = scenes; scene && *scene && read; scene++) {
        read = examine_case(&in, x, *scene);
    }
    close_worker(x, r);
    free_list(scenes);
    return read;
}
