// Which facets make up patches and bodies, and a closed chain of them that is drawn at random.
#include "shells.h"

#include <stdlib.h>

static uint32_t next_around(const mesh_index *index, uint32_t edge) {
    return index->facets[edge / 3].around[edge % 3];
}

// A ring is in the order of its edges' numbers only by chance, so it is taken up at the last in its own
// order.
static bool closes_ring(const mesh_index *index, uint32_t edge) {
    return !index->facets[edge / 3].repeated &&
           compare_edges(index->facets, edge, next_around(index, edge), true) >= 0;
}

static int sense_of(const mesh_index *index, uint32_t edge) {
    const rg_vec3 *c = index->facets[edge / 3].corners;
    return compare_points(c[edge % 3], c[(edge + 1) % 3]);
}

// Leaves the facet pointing straight at its patch's own facet, with its turn against that.
static uint32_t find_patch(shell_facet *facets, uint32_t at) {
    uint32_t root = at;
    int turn = 1;
    for (; facets[root].patch != root; root = facets[root].patch) {
        turn *= facets[root].turn;
    }
    while (at != root) {
        shell_facet held = facets[at];
        facets[at].patch = root;
        facets[at].turn = turn;
        turn *= held.turn;
        at = held.patch;
    }
    return root;
}

static uint32_t find_body(shell_facet *facets, uint32_t at) {
    for (; facets[at].body != at; at = facets[at].body) {
        facets[at].body = facets[facets[at].body].body;
    }
    return at;
}

// `agreement` is 1 if the two are wound alike.
static void join_patches(shell_facet *facets, uint32_t one, uint32_t other, int agreement) {
    uint32_t a = find_patch(facets, one);
    uint32_t b = find_patch(facets, other);
    if (a != b) {
        facets[a > b ? a : b].turn = agreement * facets[one].turn * facets[other].turn;
        facets[a > b ? a : b].patch = a > b ? b : a;
    }
}

static void merge_copy(shell_facet *facets, uint32_t copy, uint32_t first, int agreement) {
    facets[copy].first_copy = facets[copy].body = first;
    facets[copy].has_copies = facets[first].has_copies = true;
    facets[first].coefficient += agreement * facets[copy].coefficient;
    facets[copy].coefficient = 0;
    join_patches(facets, copy, first, agreement);
}

// The two residues of a facet follow each other in each of its rings.
static void merge_copies(const mesh_index *index, shell_facet *facets) {
    for (uint32_t i = 0; i < index->count; i++) {
        if (index->facets[i].repeated) {
            merge_copy(facets, i, index->facets[i].original, 1);
        }
    }
    for (uint32_t edge = 0; edge < 3 * index->count; edge++) {
        uint32_t next = next_around(index, edge);
        bool is_same = compare_points(index->facets[edge / 3].corners[(edge + 2) % 3],
                                      index->facets[next / 3].corners[(next + 2) % 3]) == 0;
        if (is_same && next != edge && facets[edge / 3].first_copy == edge / 3 &&
            facets[next / 3].first_copy == next / 3) {
            merge_copy(facets, next / 3, edge / 3, -1);
        }
    }
}

static void link_ring(const mesh_index *index, shell_facet *facets, uint32_t last) {
    uint32_t pair[2] = {0};
    size_t count = 0;
    int64_t balance = 0;
    uint32_t edge = last;
    do {
        edge = next_around(index, edge);
        if (facets[edge / 3].first_copy == edge / 3) {
            pair[count++ % 2] = edge;
            balance += sense_of(index, edge) * facets[edge / 3].coefficient;
            facets[find_body(facets, edge / 3)].body = find_body(facets, last / 3);
        }
    } while (edge != last);
    facets[last / 3].is_unbalanced |= balance != 0;
    if (count == 2) {
        join_patches(facets, pair[0] / 3, pair[1] / 3, -sense_of(index, pair[0]) * sense_of(index, pair[1]));
    }
}

void link_shells(const mesh_index *index, shell_facet *facets) {
    for (uint32_t i = 0; i < index->count; i++) {
        facets[i] = (shell_facet){i, i, i, .coefficient = 1, .turn = 1};
    }
    merge_copies(index, facets);
    for (uint32_t edge = 0; edge < 3 * index->count; edge++) {
        if (closes_ring(index, edge)) {
            link_ring(index, facets, edge);
        }
    }
    for (uint32_t i = 0; i < index->count; i++) {
        facets[i].first_copy = facets[facets[i].first_copy].first_copy;
        shell_facet *body = &facets[facets[i].body = find_body(facets, i)];
        body->has_many_patches |= find_patch(facets, i) != find_patch(facets, facets[i].body);
        body->has_odd_edge |= index->facets[i].open != 0;
        body->is_unbalanced |= facets[i].is_unbalanced;
    }
}

static int64_t times_modulo(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)(a + (a < 0) * CHAIN_MODULUS) * (uint64_t)(b + (b < 0) * CHAIN_MODULUS) %
                     CHAIN_MODULUS);
}

// By Euclid's algorithm.
static int64_t reciprocal(int64_t x) {
    int64_t remainders[] = {CHAIN_MODULUS, times_modulo(x, 1)};
    int64_t multiples[] = {0, 1};
    int larger = 0;
    for (; remainders[1 - larger] != 0; larger = 1 - larger) {
        multiples[larger] -= remainders[larger] / remainders[1 - larger] * multiples[1 - larger];
        remainders[larger] %= remainders[1 - larger];
    }
    return multiples[larger];
}

void add_residue(residues *w, uint32_t key, int64_t value) {
    w->list = grown_to(w->list, &w->room, w->count + 1, sizeof *w->list);
    w->list[w->count++] = (residue){key, value};
}

static int by_key(const void *a, const void *b) {
    return (int)((const residue *)a)->key - (int)((const residue *)b)->key;
}

static void collect(residues *w) {
    if (w->count > 1) {
        qsort(w->list, w->count, sizeof *w->list, by_key);
    }
    size_t kept = 0;
    for (size_t i = 0; i < w->count;) {
        residue whole = {w->list[i].key, 0};
        for (; i < w->count && w->list[i].key == whole.key; i++) {
            whole.value = (whole.value + w->list[i].value) % CHAIN_MODULUS;
        }
        w->list[kept] = whole;
        kept += whole.value != 0;
    }
    w->count = kept;
}

int64_t sum_windings(const mesh_solid *solid, residues *w) {
    collect(w);
    int64_t weight = 0;
    for (size_t i = 0; i < w->count; i++) {
        weight += solid->facets[w->list[i].key].weight;
    }
    return weight;
}

// A loop about an edge winds through its facets' patches, and in all about nothing. What is not known from
// earlier loops gives the last of those patches in terms of the others.
static void learn_from_ring(const mesh_index *index, const shell_facet *facets, uint32_t last, residues *loop,
                            residues *in_terms_of, bool *is_known) {
    loop->count = 0;
    uint32_t edge = last;
    do {
        const shell_facet *f = &facets[(edge = next_around(index, edge)) / 3];
        add_residue(loop, f->patch, f->first_copy == edge / 3 ? f->turn * sense_of(index, edge) : 0);
    } while (edge != last);
    for (collect(loop); loop->count > 0; collect(loop)) {
        residue top = loop->list[--loop->count];
        residues *known = &in_terms_of[top.key];
        if (!is_known[top.key]) {
            is_known[top.key] = true;
            for (size_t i = 0; i < loop->count; i++) {
                add_residue(known, loop->list[i].key,
                            times_modulo(loop->list[i].value, -reciprocal(top.value)));
            }
            return;
        }
        for (size_t i = 0; i < known->count; i++) {
            add_residue(loop, known->list[i].key, times_modulo(known->list[i].value, top.value));
        }
    }
}

void draw_chain(const mesh_index *index, shell_facet *facets) {
    residues *in_terms_of = zeroed(index->count, sizeof *in_terms_of);
    bool *is_known = zeroed(index->count, sizeof *is_known);
    int64_t *of_patches = zeroed(index->count, sizeof *of_patches);
    residues loop = {0};
    for (uint32_t edge = 0; edge < 3 * index->count; edge++) {
        if (!facets[facets[edge / 3].body].keeps_winding && closes_ring(index, edge)) {
            learn_from_ring(index, facets, edge, &loop, in_terms_of, is_known);
        }
    }
    // A patch goes by its first facet, so its coefficient is drawn before it is needed.
    uint64_t random = 1;
    for (uint32_t i = 0; i < index->count; i++) {
        random = random * 2862933555777941757 + 3037000493;
        of_patches[i] = is_known[i] ? 0 : 1 + (int64_t)(random >> 33);
        for (size_t k = 0; k < in_terms_of[i].count; k++) {
            residue share = in_terms_of[i].list[k];
            of_patches[i] =
                (of_patches[i] + times_modulo(share.value, of_patches[share.key])) % CHAIN_MODULUS;
        }
        free(in_terms_of[i].list);
        if (!facets[facets[i].body].keeps_winding && facets[i].first_copy == i) {
            facets[i].coefficient = facets[i].turn * of_patches[facets[i].patch];
        }
    }
    free(loop.list);
    free(of_patches);
    free(is_known);
    free(in_terms_of);
}
