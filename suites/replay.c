#include "replay.h"

#include "formats/files.h"
#include "formats/mesh_file.h"
#include "formats/ray_files.h"
#include "formats/scene.h"
#include "made_meshes.h"

#include <stdlib.h>

// The open files, which threads read in turn.
typedef struct reading {
    const verify_plan *plan;
    const char *path;
    int source;
    specimen specimen;
    table *rays, *answers;
    uint64_t count, chunks;
    read_status status;
    problem *why;
} reading;

static read_status read_pair(reading *in, rg_ray *ray, answer *given) {
    const verify_plan *plan = in->plan;
    read_status status = read_ray(in->rays, ray, in->why);
    if (status == READ_ROW && !in->answers) {
        conventions taken = rays_taken(&plan->exam, in->specimen.shape.kind);
        adapt_ray(&taken, ray);
    }
    read_status answered =
        in->answers && status != READ_FAILED ? read_answer(in->answers, given, in->why) : status;
    if (answered != status && answered != READ_FAILED) {
        describe_problem(in->why, "%s has %s answers than %s has rays: one of them ends after %llu",
                         input_name(plan->answers), answered == READ_END ? "fewer" : "more",
                         input_name(in->path), (unsigned long long)in->count);
        return READ_FAILED;
    }
    return answered;
}

static bool is_wanted(const reading *in, const rg_ray *ray) {
    setting at = setting_of(&in->specimen, ray, START_OUTSIDE);
    // A plane's file does not say at what size it was drawn.
    if (in->specimen.shape.kind == RG_PLANE) {
        at = (setting){in->plan->range.max_size, at.distance * at.size / in->plan->range.max_size, 0, 0};
    }
    return in->plan->scene || is_within(&at, &in->plan->range);
}

static size_t read_chunk(reading *in, examiner *x) {
    size_t count = 0;
    while (in->status == READ_ROW && count < RUNNER_BLOCKS) {
        block *b = &x->blocks[count];
        x->from[count] = (provenance){in->source, in->count, in->specimen, .mesh = NULL};
        *b = (block){.shape = in->specimen.shape};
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

static fault examine_chunk(const reading *in, examiner *x, size_t count) {
    fault trouble = FAULT_NONE;
    for (size_t i = 0; i < count && in->answers; i++) {
        judge_answers(x->exam, &x->blocks[i], &x->judged[i]);
        count_block(x, i);
    }
    if (!in->answers && examine_blocks(x, count, &trouble) == count && plan_walks(in->plan, &in->specimen)) {
        for (size_t i = 0; i < count; i++) {
            x->from[i].first_index += (uint64_t)in->source << 56; // Apart from the families' walks.
            begin_walks(x, i);
        }
        examine_blocks(x, count, &trouble);
    }
    return trouble;
}

static void examine_all(reading *in, examiner *x) {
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

bool examine_input(const verify_plan *plan, results *r, problem *why) {
    reading in = {
        plan,      plan->input, SOURCE_INPUT, describe_shape(plan->scene), open_rays(plan->input, why),
        .why = why};
    in.answers = in.rays && plan->answers ? open_answers(plan->answers, why) : NULL;
    bool opened = in.rays && (in.answers || !plan->answers);
    if (opened) {
#pragma omp parallel num_threads(plan->jobs)
        {
            examiner *x = open_examiner(&plan->exam);
            examine_all(&in, x);
            close_examiner(x, r);
        }
    }
    close_table(in.rays);
    close_table(in.answers);
    return opened && in.status != READ_FAILED &&
           (in.count > 0 || FAIL(why, "%s: there are no rays in it", input_name(plan->input)));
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

static bool examine_case(reading *in, examiner *x, const char *scene_path) {
    rg_shape shape;
    if (!read_scene(scene_path, &shape, in->why)) {
        return false;
    }
    const rg_shape *scene = in->plan->scene;
    bool wanted =
        plan_has_shape(in->plan, shape.kind) &&
        (scene ? is_same_shape(scene, &shape)
               : shape.kind != RG_COMPOSITION && check_scene(&x->exam->query, &shape, &(problem){""}));
    if (wanted && !scene && shape.kind == RG_MESH) {
        keep_shape(shape);
    } else {
        rg_free_shape(&shape);
    }
    if (!wanted) {
        return true;
    }
    char *path = formatted("%.*scsv", (int)(strlen(scene_path) - strlen("json")), scene_path);
    in->specimen = describe_shape(scene ? scene : &shape);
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
    examiner *x = open_examiner(&plan->exam);
    bool read = true;
    for (char **scene = scenes; scene && *scene && read; scene++) {
        read = examine_case(&in, x, *scene);
    }
    close_examiner(x, r);
    free_list(scenes);
    return read;
}
