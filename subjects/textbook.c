#include "catalogue/catalogue.h"
#include "subject.h"

#define EXACT_ENTRY(kind, name) EACH_T(name##_t, textbook_##name(&shape->as, ray))
RG_SHAPES(EXACT_ENTRY)

static void march_each(const call *c) {
    textbook_marcher *march = entry_of(c->shape->kind)->march;
    for (size_t i = 0; i < c->columns.count; i++) {
        textbook_march end = march(c->shape, &c->rays[i], c->march);
        store_hit(&c->out, i, (rg_hit){.status = end.status, .t = end.t, .steps = end.steps});
    }
}

static void march_each_t(const call *c) {
    textbook_marcher *march = entry_of(c->shape->kind)->march;
    for (size_t i = 0; i < c->columns.count; i++) {
        c->out.t[i] = march(c->shape, &c->rays[i], c->march).t;
    }
}

#define SET_EXACT(kind, name) s->exact[kind].forms[SINGLE_T] = name##_t;

void define_textbook(subject *s) {
    RG_SHAPES(SET_EXACT)
    for (rg_kind kind = 0; kind < RG_KIND_COUNT; kind++) {
        if (entry_of(kind)->march) {
            s->marched[kind] =
                (routine){.forms = {[SINGLE_HIT] = march_each, [SINGLE_T] = march_each_t}, .has = HAS_STEPS};
        }
    }
}
