// A few rays on one shape, with every form's answers. It is the unit in which kernels are run and judged.
#ifndef SUBJECTS_BLOCK_H
#define SUBJECTS_BLOCK_H

#include "oracle/sampled.h"
#include "subject.h"

#include <string.h>

enum { BLOCK_RAYS = 64 };

// A block that takes longer than this has hung.
enum { HANG_SECONDS = 3 };

typedef struct block_answers {
    float t[BLOCK_RAYS], nx[BLOCK_RAYS], ny[BLOCK_RAYS], nz[BLOCK_RAYS], u[BLOCK_RAYS], v[BLOCK_RAYS];
    uint32_t steps[BLOCK_RAYS], primitive[BLOCK_RAYS], face[BLOCK_RAYS];
    uint8_t status[BLOCK_RAYS], entering[BLOCK_RAYS], exact[BLOCK_RAYS];
} block_answers;

enum { RECORDED_HITS = 24 };

// What came of following one ray from hit to hit.
typedef struct walk {
    uint8_t hits;
    uint8_t ending;     // The rg_status of the last answer: a hit if the ray never got away.
    uint8_t repeats;    // It entered, or left, twice in a row.
    int8_t last_facing; // -1 entering, 1 leaving, 0 if the kernel does not say.
    int8_t facings[RECORDED_HITS];
    float t[RECORDED_HITS]; // Along the ray as it was at first.
} walk;

void add_to_walk(walk *w, float t, int8_t facing);

// Every length up to this is run: past four of the widest vectors, and the tails of each.
enum { LONGEST_SHORT_BATCH = 70 };

// The further batches in which a block's rays are run, over and over.
typedef enum batch_lengths { NO_FURTHER_BATCHES, SHORT_BATCHES, SHORT_AND_LONG_BATCHES } batch_lengths;

// One of those batches, and a ray's place in it.
typedef struct batch_place {
    bool is_further; // Otherwise it is the block's own call.
    bool ends_at_guard_page;
    uint32_t length, position;
} batch_place;

// For each ray, the answer in any further batch that is least like the one in the block's own call.
typedef struct further_answers {
    block_answers answers;
    batch_place places[BLOCK_RAYS];
    batch_place overrun; // The batch, if any, in which the kernel wrote outside its arrays.
} further_answers;

typedef struct block {
    rg_shape shape;
    size_t count;
    volatile form running;              // For telling afterwards in which form a kernel crashed,
    volatile batch_place running_batch; // and in which batch.
    volatile double deadline;           // By the monotonic clock. Until then, a long batch has not hung.
    bool walking;                       // Fill in the walks as well.
    bool coherent;                      // Each sixteen rays start together and run side by side.
    size_t piece;                       // If not 0, the batch forms take the rays this many at a time.
    batch_lengths lengths;
    rg_view view;       // If its width is not 0, the rays are its pixels,
    size_t first_pixel; // from this one on.
    rg_ray rays[BLOCK_RAYS];
    block_answers answers[FORM_COUNT];
    // A plug-in's own value can be sampled only where it is loaded, so those verdicts come with the answers.
    verdict sampled[BLOCK_RAYS];
    disproofs proofs;
    // These are filled in only where they are asked for.
    walk walks[BLOCK_RAYS];
    further_answers further[FORM_COUNT];
} block;

// A thread runs this many blocks at a time.
enum { RUNNER_BLOCKS = 32 };

// A kernel crashed, hung or changed the floating-point mode.
typedef struct incident {
    fault fault;
    form form;
    size_t ray; // In the block: the one that does it alone, or else the first.
    batch_place batch;
    char words[160]; // More about it, or "".
} incident;

// Makes it a block of so many rays on this shape, to be run in the plainest way.
static inline void begin_block(block *b, const rg_shape *shape, size_t count) {
    rg_shape kept = *shape;
    memset(b, 0, offsetof(block, rays));
    b->shape = kept;
    b->count = count;
}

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

// For a batch form whose own answers are in the block, and took that many seconds. `like` is its own call.
void run_further_batches(const query *q, block *b, form f, const call *like, double seconds);

// Such as "answer 68 of a batch of 70".
void describe_batch(const batch_place *place, bool with_position, char *text, size_t size);

// Fills one answer for each of the block's rays.
void read_block_answers(const query *q, const block *b, form f, answer *answers);

// The same from any arrays that a form has filled.
void read_answers(const query *q, rg_kind kind, form f, const rg_hits *given, size_t count, answer *answers);

static inline rg_hits arrays_of(const block_answers *answers) {
    block_answers *a = (block_answers *)answers;
    return (rg_hits){a->status, a->t,         a->nx,    a->ny,   a->nz, a->entering,
                     a->steps,  a->primitive, a->exact, a->face, a->u,  a->v};
}

// Whether a later form gave the very same bits as an earlier one.
bool answers_are_identical(const block *b, form earlier, form later);

// Makes a ray one that the kernel takes: of unit length, from t = 0. The given ray's t is then
// start + t / speed.
typedef struct adaptation {
    double start, speed;
} adaptation;

adaptation adapt_ray(const conventions *declared, rg_ray *ray);

#endif
