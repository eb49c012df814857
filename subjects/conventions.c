#include "conventions.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/scene.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const INSIDE_WORDS[INSIDE_ZERO + 1] = {"inside-exit", "inside-miss", "inside-zero"};
static const char *const FLAG_WORDS[] = {"cull-back-faces", "any-direction", "no-tmin", "forward-intervals",
                                         "negative-miss",   "no-degenerate", "double",  "as-wound"};

static bool *flag(conventions *c, size_t which) {
    bool *flags[] = {&c->culls_back_faces, &c->any_direction, &c->no_tmin,   &c->forward_intervals,
                     &c->negative_miss,    &c->no_degenerate, &c->in_double, &c->meshes_as_wound};
    return flags[which];
}

static bool declare_word(conventions *c, const char *word, problem *why) {
    char known[256] = "";
    for (size_t i = 0; i < COUNT_OF(INSIDE_WORDS); i++) {
        if (strcasecmp(word, INSIDE_WORDS[i]) == 0) {
            c->inside = (inside_convention)i;
            return true;
        }
        append_text(known, sizeof known, " %s", INSIDE_WORDS[i]);
    }
    for (size_t i = 0; i < COUNT_OF(FLAG_WORDS); i++) {
        if (strcasecmp(word, FLAG_WORDS[i]) == 0) {
            return *flag(c, i) = true;
        }
        append_text(known, sizeof known, " %s", FLAG_WORDS[i]);
    }
    return FAIL(why, "unknown convention \"%.80s\"; the conventions are%s", word, known);
}

bool declare_conventions(conventions *c, rg_kind kind, const char *words, problem *why) {
    char *copy = formatted("%s", words);
    bool declared = true;
    for (char *rest = copy; rest && declared;) {
        char *word = strsep(&rest, ", \t\n");
        rg_kind only = kind;
        conventions elsewhere;
        if (strchr(word, ':')) {
            declared = find_shape(strsep(&word, ":"), &only, why);
        }
        declared = declared && (*word == '\0' || declare_word(only == kind ? c : &elsewhere, word, why));
    }
    free(copy);
    return declared;
}

void describe_conventions(const conventions *c, char *text, size_t size) {
    conventions copy = *c;
    if (c->inside != INSIDE_EXIT) {
        append_text(text, size, "%s%s", *text ? "," : "", INSIDE_WORDS[c->inside]);
    }
    for (size_t i = 0; i < COUNT_OF(FLAG_WORDS); i++) {
        if (*flag(&copy, i)) {
            append_text(text, size, "%s%s", *text ? "," : "", FLAG_WORDS[i]);
        }
    }
}

void recognise_miss(const conventions *c, rg_hit *hit) {
    bool is_miss = hit->t >= FLT_MAX || (c->negative_miss && hit->t < 0);
    if (is_miss && hit->status <= RG_HIT) {
        *hit = (rg_hit){.status = RG_MISS, .t = INFINITY, .steps = hit->steps};
    }
}
