// Runs a block's rays again in batches of many lengths, in unaligned arrays with guards around them.
#include "block.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "plugins/plugin.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

// At and past what a count or an index of 8, 12 or 16 bits can hold, in ascending order.
static const uint32_t LONG_BATCHES[] = {256, 263, 4099, 65536 + 275};

enum { INPUTS = 8, OUTPUTS = 12, ARRAYS = INPUTS + OUTPUTS };
static const size_t OUTPUT_SIZES[OUTPUTS] = {1, 4, 4, 4, 4, 1, 4, 4, 1, 4, 4, 4}; // In the order of rg_hits.

// The guard bytes on each side of an array are at least this many, and have this value.
enum { GUARD_BYTES = 256, GUARD = 0xa5 };

// Room for each array, followed by a page that may not be touched.
typedef struct arena {
    char *memory;
    size_t room, stride;
} arena;

static arena open_arena(size_t longest) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t room = (longest * sizeof(float) + 3 * (size_t)GUARD_BYTES + page - 1) / page * page;
    void *memory =
        mmap(nullptr, ARRAYS * (room + page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    arena made = {must_have(memory == MAP_FAILED ? nullptr : memory), room, room + page};
    for (size_t i = 0; i < ARRAYS; i++) {
        mprotect(made.memory + i * made.stride + room, page, PROT_NONE);
    }
    return made;
}

typedef struct guarded_array {
    char *begin, *end, *page_end;
} guarded_array;

// Unless it ends at the page, each array has an alignment of its own, which changes with the length.
static guarded_array place_array(const arena *a, size_t which, size_t size, const batch_place *batch) {
    char *page_end = a->memory + which * a->stride + a->room;
    size_t slack =
        batch->ends_at_guard_page ? 0 : GUARD_BYTES + size * ((5 * which + batch->length / 4 + 1) % 16);
    guarded_array array = {page_end - slack - size * batch->length, page_end - slack, page_end};
    memset(array.begin - GUARD_BYTES, GUARD, GUARD_BYTES);
    memset(array.begin, 0xff, size * batch->length);
    memset(array.end, GUARD, slack);
    return array;
}

static bool are_guard_bytes(const char *from, const char *to) {
    return from == to || (*from == (char)GUARD && memcmp(from, from + 1, (size_t)(to - from) - 1) == 0);
}

// The ray at a position. They are shuffled, so that an index that wraps around gets another ray's answer.
static size_t ray_at(const block *b, uint32_t length, uint32_t position) {
    size_t group = b->coherent ? 16 : 1;
    if (b->count < group) {
        return b->count > 0 ? position % b->count : 0;
    }
    uint64_t hash = (position / group + 1000003 * (uint64_t)length) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    return (hash >> 32) % (b->count / group) * group + position % group;
}

// 0 for the same answer. Only the order of these figures means anything.
static float unlikeness(form f, const rg_hits *own, size_t ray, const rg_hits *other, size_t position) {
    float status = f != BATCH_T && own->status[ray] != other->status[position]
                       ? (float)(1 + other->status[position])
                       : 0;
    float t[] = {own->t[ray], other->t[position]};
    if (f == BATCH_ANY || (isnan(t[0]) && isnan(t[1]))) {
        return status;
    }
    float apart = t[0] == t[1] ? 0 : fminf(fabsf(t[0] - t[1]) / fabsf(t[0]), 2) + (isnan(t[1]) ? 1000.0F : 0);
    if (f == BATCH_T) {
        return apart;
    }
    float turned = fabsf(own->nx[ray] - other->nx[position]) + fabsf(own->ny[ray] - other->ny[position]) +
                   fabsf(own->nz[ray] - other->nz[position]);
    bool rest_differs = own->entering[ray] != other->entering[position] ||
                        own->primitive[ray] != other->primitive[position] ||
                        own->face[ray] != other->face[position] ||
                        bits_of(own->u[ray]) != bits_of(other->u[position]) ||
                        bits_of(own->v[ray]) != bits_of(other->v[position]);
    return status + apart + fminf(turned, 6) + (float)rest_differs;
}

static void copy_answer(const rg_hits *to, size_t ray, const rg_hits *from, size_t position) {
    store_hit(to, ray,
              (rg_hit){(rg_status)0,
                       from->t[position],
                       {from->nx[position], from->ny[position], from->nz[position]},
                       from->primitive[position],
                       from->steps[position],
                       from->entering[position] != 0,
                       from->exact[position] != 0,
                       from->face[position],
                       from->u[position],
                       from->v[position]});
    to->status[ray] = from->status[position];
}

typedef struct further_run {
    block *block;
    form form;
    entry_point *batch;
    call call;
    arena arena;
    double seconds_a_ray;
    float unlikeness[BLOCK_RAYS]; // Of the answers that are kept.
} further_run;

static rg_rays lay_out_rays(const further_run *run, const batch_place *batch) {
    float *columns[INPUTS];
    for (size_t i = 0; i < INPUTS; i++) {
        columns[i] = (void *)place_array(&run->arena, i, sizeof(float), batch).begin;
    }
    for (uint32_t position = 0; position < batch->length; position++) {
        rg_ray ray = run->block->rays[ray_at(run->block, batch->length, position)];
        ray.tmax = run->call.has_finite_ends ? finite_end(ray.tmax) : ray.tmax;
        for (size_t i = 0; i < INPUTS; i++) {
            columns[i][position] = numbers_of(&ray)[i];
        }
    }
    return (rg_rays){batch->length, columns[0], columns[1], columns[2], columns[3],
                     columns[4],    columns[5], columns[6], columns[7], 1};
}

static void keep_unlike_answers(further_run *run, batch_place batch) {
    further_answers *kept = &run->block->further[run->form];
    rg_hits own = arrays_of(&run->block->answers[run->form]);
    rg_hits keeping = arrays_of(&kept->answers);
    for (; batch.position < batch.length; batch.position++) {
        size_t ray = ray_at(run->block, batch.length, batch.position);
        float figure = unlikeness(run->form, &own, ray, &run->call.out, batch.position);
        if (figure > run->unlikeness[ray]) {
            run->unlikeness[ray] = figure;
            copy_answer(&keeping, ray, &run->call.out, batch.position);
            kept->places[ray] = batch;
        }
    }
}

// Returns false if the kernel wrote outside its arrays.
static bool run_batch(further_run *run, batch_place batch) {
    guarded_array out[OUTPUTS];
    for (size_t i = 0; i < OUTPUTS; i++) {
        out[i] = place_array(&run->arena, INPUTS + i, OUTPUT_SIZES[i], &batch);
    }
    run->call.columns = lay_out_rays(run, &batch);
    run->call.out =
        (rg_hits){(void *)out[0].begin, (void *)out[1].begin, (void *)out[2].begin,  (void *)out[3].begin,
                  (void *)out[4].begin, (void *)out[5].begin, (void *)out[6].begin,  (void *)out[7].begin,
                  (void *)out[8].begin, (void *)out[9].begin, (void *)out[10].begin, (void *)out[11].begin};
    run->block->running_batch = batch;
    // It has as long as any block, and four times what its rays took in the block's own call.
    run->block->deadline = monotonic_seconds() + HANG_SECONDS + 4 * run->seconds_a_ray * batch.length;
    run->batch(&run->call);
    keep_unlike_answers(run, batch);
    bool intact = true;
    for (size_t i = 0; i < OUTPUTS; i++) {
        intact &= are_guard_bytes(out[i].begin - GUARD_BYTES, out[i].begin) &&
                  are_guard_bytes(out[i].end, out[i].page_end);
    }
    if (!intact) {
        run->block->further[run->form].overrun = batch;
    }
    return intact;
}

void run_further_batches(const query *q, block *b, form f, const call *like, double seconds) {
    size_t long_count = b->lengths == SHORT_AND_LONG_BATCHES ? COUNT_OF(LONG_BATCHES) : 0;
    further_run run = {b,
                       f,
                       find_routine(q->subject, q->method, b->shape.kind)->forms[f],
                       *like,
                       open_arena(long_count > 0 ? LONG_BATCHES[long_count - 1] : LONGEST_SHORT_BATCH),
                       seconds / (double)b->count};
    run.call.has_finite_ends = q->subject->plugin != nullptr;
    run.call.rays = nullptr;
    run.call.view = nullptr;
    b->further[f] = (further_answers){.answers = b->answers[f]};
    // Guard bytes come first: they can say what went wrong, where a guard page only crashes.
    bool intact = true;
    for (int at_page = 0; at_page < 2; at_page++) {
        for (uint32_t length = 0; length <= LONGEST_SHORT_BATCH && intact; length++) {
            intact = run_batch(&run, (batch_place){true, at_page, length, 0});
        }
    }
    for (size_t i = 0; i < long_count && intact; i++) {
        intact = run_batch(&run, (batch_place){true, false, LONG_BATCHES[i], 0});
    }
    b->running_batch = (batch_place){0};
    munmap(run.arena.memory, ARRAYS * run.arena.stride);
}

void describe_batch(const batch_place *place, bool with_position, char *text, size_t size) {
    if (with_position) {
        append_text(text, size, "at index %u ", place->position);
    }
    append_text(text, size, "in a batch of %u, in unaligned arrays%s", place->length,
                place->ends_at_guard_page ? " that end where memory does" : "");
}
