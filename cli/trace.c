#include "base/memory.h"
#include "formats/ray_files.h"
#include "options.h"
#include "subjects/runner.h"

#include <stdlib.h>

static int trace_truly(const rg_shape *scene, table *file, int jobs, problem *why) {
    enum { AT_ONCE = 4096 };
    rg_ray *rays = zeroed(AT_ONCE, sizeof *rays);
    rg_hit *hits = zeroed(AT_ONCE, sizeof *hits);
    read_status status = READ_ROW;
    while (status == READ_ROW && !ferror(stdout)) {
        size_t count = 0;
        while (count < AT_ONCE && (status = read_ray(file, &rays[count], why)) == READ_ROW) {
            count++;
        }
#pragma omp parallel num_threads(jobs)
        {
#pragma omp for schedule(dynamic, 16)
            for (size_t i = 0; i < count; i++) {
                hits[i] = true_hit(scene, &rays[i]);
            }
            if (status != READ_ROW) {
                release_oracle();
            }
        }
        for (size_t i = 0; i < count; i++) {
            write_answer(stdout, &(answer){hits[i], HAS_RG_HIT});
        }
    }
    free(rays);
    free(hits);
    return status == READ_FAILED ? EXIT_BAD_INPUT : EXIT_PASSED;
}

static void write_block(const query *q, const block *b, const adaptation *changes) {
    answer answers[BLOCK_RAYS];
    read_block_answers(q, b, richest_form(q, b->shape.kind), answers);
    for (size_t i = 0; i < b->count; i++) {
        rg_hit *hit = &answers[i].hit;
        if (!is_meaningful(&b->rays[i])) {
            *hit = (rg_hit){.status = RG_INVALID, .t = NAN};
        } else if (changes[i].start != 0 || changes[i].speed != 1) {
            hit->t = (float)(changes[i].start + hit->t / changes[i].speed);
        }
        write_answer(stdout, &answers[i]);
    }
}

static int trace_with(const exam *e, const rg_shape *scene, table *rays, problem *why) {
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
            write_block(&e->query, &blocks[i], changes[i]);
        }
        if (answered < count) {
            report_incident(e->query.subject, &what, &blocks[answered].rays[what.ray]);
        }
    }
    close_runner(kernel);
    return status == READ_FAILED ? EXIT_BAD_INPUT : what.fault != FAULT_NONE ? EXIT_FAULT : EXIT_PASSED;
}

static int run(options *o, problem *why) {
    if (!open_scene(o, why)) {
        return EXIT_BAD_INPUT;
    }
    exam *e = &o->plan.exam;
    bool truly = o->kernel_count == 1 && strcmp(o->kernels[0], "oracle") == 0;
    subject *kernel = truly ? NULL : open_chosen_kernel(o, why);
    e->query.subject = kernel;
    e->query.richest_only = true;
    table *rays =
        truly || (kernel && check_scene(&e->query, &o->scene, why)) ? open_rays(o->files[1], why) : NULL;
    int status = EXIT_BAD_INPUT;
    if (rays) {
        write_answer_header(stdout);
        status =
            truly ? trace_truly(&o->scene, rays, o->plan.jobs, why) : trace_with(e, &o->scene, rays, why);
    }
    close_table(rays);
    close_subject(kernel);
    return status;
}

const command TRACE_COMMAND = {
    "trace",
    "SCENE RAYS",
    "Print one answer for each ray, as CSV.\nWith --kernel oracle they are the true answers.",
    2,
    2,
    "kernel cflags source build device conventions method isa tolerance scale max-steps step",
    run};
