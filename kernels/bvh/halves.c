// Splitting by the surface area heuristic, with the entries' centres counted into bins on all three axes at
// once.
#define LANES 4
#include "halves.h"
#include "boxes.h"

#include "lanes/lanes.h"
#include "queries/openmp.h"

#include <stdatomic.h>

enum { BINS = 16, MOST_SAMPLES = 512, TASK_ENTRIES = 4096, MOST_LEVELS = 64 };

typedef struct bounds {
    real lower, upper;
} bounds;

typedef struct splitter {
    halving *halvings;
    rg_bvh_entry *entries;
    atomic_uint used;
    bool evenly;
} splitter;

// An entry's bin on each axis is (lower + upper - start) * scale.
typedef struct cut {
    real start, scale;
    int axis, bin; // The first bin of the second half; 0 if no cut was found.
} cut;

INLINE bounds no_bounds(void) {
    return (bounds){splat(INFINITY), splat(-INFINITY)};
}

INLINE bounds bounds_of(const rg_bvh_entry *entry) {
    bounds b;
    memcpy(&b, entry, sizeof b);
    b.lower = (real)((real_bits)b.lower & (real_bits){-1, -1, -1, 0});
    return b;
}

INLINE bounds joined(bounds a, bounds b) {
    return (bounds){vmin(a.lower, b.lower), vmax(a.upper, b.upper)};
}

// In units of the whole's size, so that no scene is too large or too small for it.
INLINE float area_of(bounds b, float per_size) {
    real side = (b.upper - b.lower) * per_size;
    return side[0] * side[1] + side[2] * (side[0] + side[1]);
}

INLINE real_bits bins_of(const cut *c, bounds b) {
    return __builtin_convertvector((b.lower + b.upper - c->start) * c->scale, real_bits);
}

// A leaf costs the same whether it is full or not.
INLINE float leaves_for(uint32_t count) {
    return (float)((count + BVH_WIDTH - 1) & ~(uint32_t)(BVH_WIDTH - 1));
}

// A long list is judged by a sample of it.
static cut best_cut(const rg_bvh_entry *entries, uint32_t count, bounds centres, float per_size) {
    real spread = centres.upper - centres.lower;
    cut best = {centres.lower, vselect(below(splat(0x1p-120F), spread), (BINS - 0.01F) / spread, splat(0)), 0,
                0};
    bounds boxes[3][BINS];
    uint32_t counts[3][BINS] = {{0}};
    for (int i = 0; i < 3 * BINS; i++) {
        boxes[i / BINS][i % BINS] = no_bounds();
    }
    uint32_t stride = count / MOST_SAMPLES | 1;
    for (uint32_t i = 0; i < count; i += stride) {
        bounds b = bounds_of(&entries[i]);
        real_bits bins = bins_of(&best, b);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            boxes[axis][bins[axis]] = joined(boxes[axis][bins[axis]], b);
            counts[axis][bins[axis]] += stride;
        }
    }
    float least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float later[BINS];
        bounds swept = no_bounds();
        for (uint32_t bin = BINS - 1, within = 0; bin > 0; bin--) {
            swept = joined(swept, boxes[axis][bin]);
            within += counts[axis][bin];
            later[bin] = within > 0 ? area_of(swept, per_size) * leaves_for(within) : INFINITY;
        }
        swept = no_bounds();
        for (uint32_t bin = 1, within = 0; bin < BINS; bin++) {
            swept = joined(swept, boxes[axis][bin - 1]);
            within += counts[axis][bin - 1];
            float cost = within > 0 ? area_of(swept, per_size) * leaves_for(within) + later[bin] : INFINITY;
            best.axis = cost < least ? axis : best.axis;
            best.bin = cost < least ? (int)bin : best.bin;
            least = cost < least ? cost : least;
        }
    }
    return best;
}

// Every entry is swapped, so that no branch depends on its side.
static uint32_t partition(rg_bvh_entry *entries, uint32_t count, cut c) {
    float start = c.start[c.axis];
    float scale = c.scale[c.axis];
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool goes_first =
            (entries[i].lower[c.axis] + entries[i].upper[c.axis] - start) * scale < (float)c.bin;
        rg_bvh_entry entry = entries[i];
        entries[i] = entries[first];
        entries[first] = entry;
        first += goes_first;
    }
    return first;
}

static float cost_of(const halving *halvings, uint32_t child, int slots) {
    return child & BVH_LEAF ? 0 : halvings[child].costs[slots - 1];
}

float rg_share_slots(const halving *halvings, const halving *h, int slots, int *first_share) {
    float least = INFINITY;
    *first_share = slots / 2;
    for (int share = 1; share < slots; share++) {
        float cost =
            cost_of(halvings, h->children[0], share) + cost_of(halvings, h->children[1], slots - share);
        *first_share = cost < least ? share : *first_share;
        least = cost < least ? cost : least;
    }
    return least;
}

// The collapse of Ylitie, Karras and Laine: a subtree is either one wide node, or spread over its parent's
// slots.
static void work_out_costs(const halving *halvings, halving *h, float area) {
    int unused = 0;
    h->costs[0] = area + rg_share_slots(halvings, h, BVH_WIDTH, &unused);
    for (int slots = 2; slots <= BVH_WIDTH; slots++) {
        float fewer = h->costs[slots - 2];
        float spread = fewer > 0 ? rg_share_slots(halvings, h, slots, &unused) : 0;
        h->costs[slots - 1] = spread < fewer ? spread : fewer;
    }
}

static uint32_t halve(splitter *s, uint32_t first, uint32_t count, int level, float per_size, rg_box *box) {
    rg_bvh_entry *entries = s->entries + first;
    bounds all = no_bounds();
    bounds centres = no_bounds();
    for (uint32_t i = 0; i < count; i++) {
        bounds b = bounds_of(&entries[i]);
        all = joined(all, b);
        centres = joined(centres, (bounds){b.lower + b.upper, b.lower + b.upper});
    }
    *box = (rg_box){{all.lower[0], all.lower[1], all.lower[2]}, {all.upper[0], all.upper[1], all.upper[2]}};
    if (count <= BVH_WIDTH) {
        return leaf_of(first, count);
    }
    per_size = level > 0 ? per_size : (float)(1 / (rg_box_diagonal(*box) + 0x1p-100));
    cut c = s->evenly || level > MOST_LEVELS ? (cut){.bin = 0} : best_cut(entries, count, centres, per_size);
    uint32_t before = c.bin > 0 ? partition(entries, count, c) : count / 2;
    uint32_t index = s->used++;
    halving *h = &s->halvings[index];
    if (count > TASK_ENTRIES) {
        OPENMP(task)
        h->children[0] = halve(s, first, before, level + 1, per_size, &h->boxes[0]);
    } else {
        h->children[0] = halve(s, first, before, level + 1, per_size, &h->boxes[0]);
    }
    h->children[1] = halve(s, first + before, count - before, level + 1, per_size, &h->boxes[1]);
    OPENMP(taskwait)
    work_out_costs(s->halvings, h, s->evenly ? (float)count : area_of(all, per_size) + 0x1p-100F);
    return index;
}

uint32_t rg_halve(halving *halvings, rg_bvh_entry *entries, uint32_t count, bool evenly, int threads,
                  rg_box *box) {
    splitter s = {halvings, entries, 0, evenly};
    uint32_t root = 0;
    (void)threads;
    OPENMP(parallel num_threads(threads > 1 && count > TASK_ENTRIES ? threads : 1))
    OPENMP(single)
    root = halve(&s, 0, count, 0, 0, box);
    return root;
}
