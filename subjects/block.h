// A few rays on one shape, with every form's answers. It is the unit in which kernels are run and judged.
#ifndef SUBJECTS_BLOCK_H
#define SUBJECTS_BLOCK_H

#include "subject.h"

enum { BLOCK_RAYS = 64 };

typedef struct block_answers {
    float t[BLOCK_RAYS], nx[BLOCK_RAYS], ny[BLOCK_RAYS], nz[BLOCK_RAYS];
    uint32_t steps[BLOCK_RAYS], primitive[BLOCK_RAYS];
    uint8_t status[BLOCK_RAYS], entering[BLOCK_RAYS], exact[BLOCK_RAYS];
} block_answers;

// What came of following one ray from hit to hit.
typedef struct walk {
    uint8_t hits;
    uint8_t ending;                   // The rg_status of the last answer: a hit if the ray never got away.
    int8_t first_facing, last_facing; // -1 entering, 1 leaving, 0 if the kernel does not say.
    uint8_t repeats;                  // It entered, or left, twice in a row.
} walk;

typedef struct block {
    rg_shape shape;
    size_t count;
    volatile form running; // For telling afterwards in which form a kernel crashed.
    bool walking;          // Fill in the walks as well.
    rg_view view;          // If its width is not 0, the rays are its pixels,
    size_t first_pixel;    // from this one on.
    rg_ray rays[BLOCK_RAYS];
    block_answers answers[FORM_COUNT];
    walk walks[BLOCK_RAYS];
    // A plug-in's own value can be sampled only where it is loaded, so those verdicts come with the answers.
    verdict sampled[BLOCK_RAYS];
    char proof[160];
} block;

// What to ask of a kernel.
typedef struct query {
    const subject *subject;
    method method;
    rg_march_options march;
    bool richest_only; // Otherwise every form that can be judged is run.
} query;

// Whether the kernel answers this shape by this method.
bool check_routine(const query *q, rg_kind kind, problem *why);

// And whether the scene has the inside that a march needs.
bool check_scene(const query *q, const rg_shape *scene, problem *why);

bool is_sampled(const query *q, rg_kind kind);

// Bit f is set if form f is run for this shape.
unsigned forms_to_run(const query *q, rg_kind kind);

form richest_form(const query *q, rg_kind kind);

void run_block(const query *q, block *b);
void walk_block(const query *q, block *b);

// Fills one answer for each of the block's rays.
void read_block_answers(const query *q, const block *b, form f, answer *answers);

// Whether a later form gave the very same bits as an earlier one.
bool answers_are_identical(const block *b, form earlier, form later);

// Makes a ray one that the kernel takes: of unit length, from t = 0. The given ray's t is then
// start + t / speed.
typedef struct adaptation {
    double start, speed;
} adaptation;

adaptation adapt_ray(const conventions *declared, rg_ray *ray);

#endif
