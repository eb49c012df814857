#include "subject.h"

const char *const METHOD_NAMES[METHOD_COUNT] = {"exact", "march", "march-plain", "raster"};
const char *const FORM_NAMES[FORM_COUNT] = {"batch hit", "single hit",    "face hit",      "batch t",
                                            "single t",  "batch any-hit", "single any-hit"};

rg_march_options with_method(rg_march_options options, method how) {
    if (how == METHOD_MARCH) {
        options.method = RG_MARCH;
    } else if (how == METHOD_MARCH_PLAIN) {
        options.method = RG_MARCH_PLAIN;
    } else {
        options.method = RG_EXACT;
    }
    return options;
}

static bool gives_t(const routine *r) {
    return r->forms[BATCH_HIT] || r->forms[SINGLE_HIT] || r->forms[FACE_HIT] || r->forms[BATCH_T] ||
           r->forms[SINGLE_T];
}

const routine *find_routine(const subject *s, method how, rg_kind kind) {
    const routine *found = is_march(how) ? &s->marched[kind] : &s->exact[kind];
    found = how == METHOD_RASTER ? &s->rastered[kind] : found;
    return gives_t(found) ? found : nullptr;
}

bool declare_for(subject *s, const char *words, problem *why) {
    for (rg_kind kind = RG_NO_SHAPE + 1; kind < RG_KIND_COUNT; kind++) {
        if (!declare_conventions(&s->exact[kind].conventions, kind, words, why)) {
            return false;
        }
    }
    return true;
}
