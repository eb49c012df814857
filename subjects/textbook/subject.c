#include "subjects/subject.h"
#include "textbook.h"

#define EXACT_ENTRY(kind, name) EACH_T(name##_t, textbook_##name(&shape->as, ray))
RG_SHAPES(EXACT_ENTRY)

#define MARCHED_ENTRIES(kind, name)                                                                          \
    EACH_T(name##_march_t, textbook_march_##name(shape, ray, march).t)                                       \
    static void name##_march_hit(const call *c) {                                                            \
        for (size_t i = 0; i < c->columns.count; i++) {                                                      \
            textbook_march end = textbook_march_##name(c->shape, &c->rays[i], c->march);                     \
            store_hit(&c->out, i, (rg_hit){.status = end.status, .t = end.t, .steps = end.steps});           \
        }                                                                                                    \
    }
TEXTBOOK_MARCHED(MARCHED_ENTRIES)

#define SET_EXACT(kind, name) s->exact[kind].forms[SINGLE_T] = name##_t;
#define SET_MARCHED(kind, name)                                                                              \
    s->marched[kind] = (routine){.forms = {[SINGLE_HIT] = name##_march_hit, [SINGLE_T] = name##_march_t},    \
                                 .has = HAS_STEPS};

void define_textbook(subject *s) {
    RG_SHAPES(SET_EXACT)
    TEXTBOOK_MARCHED(SET_MARCHED)
}
