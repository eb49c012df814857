#include "base/memory.h"
#include "cli/common_options.h"
#include "cli/kernel_options.h"
#include "commands.h"
#include "formats/ray_files.h"
#include "subjects/runner.h"

#include <omp.h>
#include <stdlib.h>

static bool holds_triangles(const rg_node *node) {
    bool holds = node->kind == RG_TRIANGLE || node->kind == RG_MESH;
    for (size_t i = 0; i < node->part_count && !holds; i++) {
        holds = holds_triangles(&node->parts[i]);
    }
    return holds;
}

static int trace_truly(const rg_shape *scene, table *file, bool with_faces, problem *why) {
    enum { AT_ONCE = 4096 };
    rg_ray *rays = zeroed(AT_ONCE, sizeof *rays);
    rg_hit *hits = zeroed(AT_ONCE, sizeof *hits);
    int threads = omp_get_num_procs();
    oracle **oracles = zeroed((size_t)threads, sizeof(oracle *));
    for (int i = 0; i < threads; i++) {
        oracles[i] = open_oracle();
    }
    read_status status = READ_ROW;
    while (status == READ_ROW && !ferror(stdout)) {
        size_t count = 0;
        while (count < AT_ONCE && (status = read_ray(file, &rays[count], why)) == READ_ROW) {
            count++;
        }
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (size_t i = 0; i < count; i++) {
            hits[i] = true_hit(oracles[omp_get_thread_num()], scene, &rays[i]);
        }
        for (size_t i = 0; i < count; i++) {
            write_answer(stdout, &(answer){hits[i], all_parts_of_hit(scene->kind)}, with_faces);
        }
    }
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int i = 0; i < threads; i++) {
        close_oracle(oracles[i]);
    }
    free(oracles);
    free(rays);
    free(hits);
    return status == READ_FAILED ? EXIT_BAD_INPUT : EXIT_PASSED;
}

static void write_block(const query *q, const block *b, const adaptation *changes, bool with_faces) {
    answer answers[BLOCK_RAYS];
    read_block_answers(q, b, richest_form(q, b->shape.kind), answers);
    for (size_t i = 0; i < b->count; i++) {
        rg_hit *hit = &answers[i].hit;
        if (!is_meaningful(&b->rays[i])) {
            *hit = (rg_hit){.status = RG_INVALID, .t = NAN};
        } else if (changes[i].start != 0 || changes[i].speed != 1) {
            hit->t = (float)(changes[i].start + hit->t / changes[i].speed);
        }
        write_answer(stdout, &answers[i], with_faces);
    }
}

static int trace_with(const verify_config *e, const rg_shape *scene, table *rays, bool with_faces,
                      problem *why) {
    runner *kernel = open_runner(&e->query);
    block *blocks = runner_blocks(kernel);
    adaptation changes[RUNNER_BLOCKS][BLOCK_RAYS] = {0};
    read_status status = READ_ROW;
    incident what = {FAULT_NONE};
    while (status == READ_ROW && what.fault == FAULT_NONE && !ferror(stdout)) {
        size_t count = 0;
        for (; count < RUNNER_BLOCKS && status == READ_ROW; count++) {
            block *b = &blocks[count];
            b->shape = *scene;
            for (b->count = 0;
                 b->count < BLOCK_RAYS && (status = read_ray(rays, &b->rays[b->count], why)) == READ_ROW;
                 b->count++) {
                changes[count][b->count] = adapt_ray(conventions_for(e, scene->kind), &b->rays[b->count]);
            }
        }
        size_t answered = run_blocks(kernel, count, &what);
        for (size_t i = 0; i < answered; i++) {
            write_block(&e->query, &blocks[i], changes[i], with_faces);
        }
        if (answered < count) {
            report_incident(e->query.subject, &what, &blocks[answered].rays[what.ray]);
        }
    }
    close_runner(kernel);
    if (status == READ_FAILED) {
        return EXIT_BAD_INPUT;
    }
    return what.fault == FAULT_NONE ? EXIT_PASSED : EXIT_FAULT;
}

// With no kernel, the oracle answers.
static int trace(const verify_config *e, const rg_shape *scene, const char *path, problem *why) {
    table *rays = open_rays(path, why);
    if (!rays) {
        return EXIT_BAD_INPUT;
    }
    rg_node root = rg_leaf(*scene);
    bool with_faces = holds_triangles(&root) && !is_march(e->query.method);
    write_answer_header(stdout, with_faces);
    int status = e->query.subject ? trace_with(e, scene, rays, with_faces, why)
                                  : trace_truly(scene, rays, with_faces, why);
    close_table(rays);
    return status;
}

static int run(command_line *line, problem *why) {
    verify_config e = {{.march = rg_default_march_options(), .richest_only = true}};
    kernel_options options = {0};
    add_kernel_options(line, &options);
    add_method_options(line, &e.query, nullptr);
    if (!parse(line, why)) {
        return EXIT_BAD_INPUT;
    }
    scene_argument scene;
    bool ready = open_scene(line, &scene, why);
    bool asks_oracle = options.names[0] && !options.names[1] && strcmp(options.names[0], "oracle") == 0;
    subject *kernel = nullptr;
    if (ready && !asks_oracle) {
        e.query.subject = kernel = open_chosen_kernel(&options, why);
        ready = kernel && check_scene(&e.query, &scene.shape, why);
    }
    int status = ready ? trace(&e, &scene.shape, line->files[1], why) : EXIT_BAD_INPUT;
    close_subject(kernel);
    close_scene(&scene);
    return status;
}

const command TRACE_COMMAND = {
    .name = "trace",
    .arguments = "SCENE RAYS",
    .purpose = "Print one answer for each ray, as CSV.\nWith --kernel oracle they are the true answers.",
    .least_files = 2,
    .most_files = 2,
    .run = run,
};
