// A random cycle, modulo a prime. It winds about a point if any closed set of the body's triangles does, but
// for a chance of one in the prime. Each junction gives an equation in the patches' coefficients, and
// Gaussian elimination solves them. Patches are numbered by place, so the equations stay short.
#include "inside.h"

#include <stdlib.h>

typedef struct term {
    uint32_t patch, factor;
} term;

// Its terms sum to zero. They go from the highest patch down, and it is listed under that one.
typedef struct equation {
    struct equation *next;
    size_t count;
    term terms[];
} equation;

static uint32_t product(uint64_t a, uint64_t b) {
    return (uint32_t)(a * b % CYCLE_PRIME);
}

static uint32_t sum(uint32_t a, uint32_t b) {
    return (a + b) % CYCLE_PRIME;
}

// -1 / a, by Fermat's little theorem. Nearly every factor is 1 or -1.
static uint32_t negative_inverse(uint32_t a) {
    if (product(a, a) == 1) {
        return CYCLE_PRIME - a;
    }
    uint32_t result = CYCLE_PRIME - 1;
    for (uint32_t power = CYCLE_PRIME - 2; power > 0; power /= 2, a = product(a, a)) {
        result = power % 2 ? product(result, a) : result;
    }
    return result;
}

static int by_falling_patch(const void *a, const void *b) {
    return (((const term *)a)->patch < ((const term *)b)->patch) -
           (((const term *)a)->patch > ((const term *)b)->patch);
}

static equation *new_equation(shells *s, size_t room) {
    return spend(s, room) ? rg_new_array(s, 1, sizeof(equation) + room * sizeof(term)) : nullptr;
}

// Terms must come in order.
static void add_term(equation *e, term added) {
    if (e->count > 0 && e->terms[e->count - 1].patch == added.patch) {
        added.factor = sum(added.factor, e->terms[--e->count].factor);
    }
    if (added.factor != 0) {
        e->terms[e->count++] = added;
    }
}

// The shortest of a list stays first.
static void list_equation(equation **lists, equation *e) {
    if (e->count == 0) {
        free(e);
        return;
    }
    equation **place = &lists[e->terms[0].patch];
    place = *place && (*place)->count <= e->count ? &(*place)->next : place;
    e->next = *place;
    *place = e;
}

static void list_junction(shells *s, equation **lists, const uint32_t *edges, size_t count) {
    equation *e = new_equation(s, count);
    if (!e) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        e->terms[i] = (term){s->triangles[edges[i] / 3].patch,
                             direction_of_edge(s, edges[i]) > 0 ? 1 : CYCLE_PRIME - 1};
    }
    qsort(e->terms, count, sizeof(term), by_falling_patch);
    for (size_t i = 0; i < count; i++) {
        // A one-sided patch is in no cycle.
        if (!s->patches.items[e->terms[i].patch].is_one_sided) {
            add_term(e, e->terms[i]);
        }
    }
    list_equation(lists, e);
}

// Lists what is left of an equation when the pivot has cancelled its first term.
static void eliminate(shells *s, equation **lists, const equation *e, const equation *pivot) {
    equation *rest = new_equation(s, e->count + pivot->count);
    if (!rest) {
        return;
    }
    uint32_t multiple = product(e->terms[0].factor, negative_inverse(pivot->terms[0].factor));
    for (size_t i = 1, k = 1; i < e->count || k < pivot->count;) {
        if (k == pivot->count || (i < e->count && e->terms[i].patch > pivot->terms[k].patch)) {
            add_term(rest, e->terms[i++]);
        } else {
            add_term(rest, (term){pivot->terms[k].patch, product(multiple, pivot->terms[k].factor)});
            k++;
        }
    }
    list_equation(lists, rest);
}

// Never zero. The finaliser of SplitMix64.
static uint32_t random_coefficient(uint64_t patch) {
    uint64_t x = (patch + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return (uint32_t)((x ^ x >> 31) % (CYCLE_PRIME - 1)) + 1;
}

static uint32_t solve_for_first(const shells *s, const equation *e) {
    uint32_t others = 0;
    for (const term *t = e->terms + 1; t < e->terms + e->count; t++) {
        others = sum(others, product(t->factor, (uint32_t)s->patches.items[t->patch].coefficient));
    }
    return product(others, negative_inverse(e->terms[0].factor));
}

void rg_choose_cycle(shells *s) {
    equation **lists = rg_new_array(s, s->patches.count, sizeof(equation *));
    if (!lists) {
        return;
    }
    const uint32_t *edges = s->junctions.items;
    for (size_t first = 0, end = 0; first < s->junctions.count; first = ++end) {
        while (edges[end] != NONE) {
            end++;
        }
        if (!s->bodies.items[body_of(s, edges[first] / 3)].keeps_winding) {
            list_junction(s, lists, edges + first, end - first);
        }
    }
    for (size_t patch = s->patches.count; patch-- > 0;) {
        for (equation *pivot = lists[patch]; pivot && pivot->next;) {
            equation *e = pivot->next;
            pivot->next = e->next;
            eliminate(s, lists, e, pivot);
            free(e);
        }
    }
    for (size_t i = 0; i < s->patches.count; i++) {
        mesh_patch *patch = &s->patches.items[i];
        if (!patch->is_one_sided) {
            patch->coefficient = (int32_t)(lists[i] ? solve_for_first(s, lists[i]) : random_coefficient(i));
        }
        free(lists[i]);
    }
    free(lists);
}
