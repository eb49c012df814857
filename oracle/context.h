// All that the oracle keeps from one step to the next.
#ifndef ORACLE_CONTEXT_H
#define ORACLE_CONTEXT_H

#include "oracle.h"

// What is kept once for each number type.
typedef struct typed_caches {
    struct assembly *assembly; // Of the last composition.
    struct candidate *candidates;
    size_t candidate_room;
} typed_caches;

struct oracle {
    double unit_roundoff;
    bool is_in_doubt; // The current ray's result means nothing at this precision.
    typed_caches caches_filter, caches_mpfr;
    uint32_t *near_facets;
    size_t near_facet_room;

    // MPFI's numbers are handed out from pages.
    struct number_page *first_page, *page;
    size_t used_of_page;
    int bits;
};

// The one whose call this thread is in. It is found here because an addition takes only its two numbers.
extern thread_local oracle *active_oracle;

static inline double unit_roundoff(void) {
    return active_oracle->unit_roundoff;
}

static inline void give_up(void) {
    active_oracle->is_in_doubt = true;
}

// Since the last time of asking.
static inline bool has_given_up(void) {
    bool was = active_oracle->is_in_doubt;
    active_oracle->is_in_doubt = false;
    return was;
}

#endif
