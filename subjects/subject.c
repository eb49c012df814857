#include "subject.h"

#include <stdlib.h>
#include <string.h>

const char *const METHOD_NAMES[METHOD_COUNT] = {"exact", "march", "march-plain"};
const char *const FORM_NAMES[FORM_COUNT] = {"batch hit", "single hit", "batch t", "single t"};

static const char *const NAMES[] = {"builtin", "textbook", NULL};
static void (*const DEFINITIONS[])(subject *) = {define_builtin, define_textbook};

bool is_marched(method how, rg_kind kind) {
    return how != METHOD_EXACT || !rg_has_exact_method(kind);
}

const routine *find_routine(const subject *s, method how, rg_kind kind) {
    const routine *found = is_marched(how, kind) ? &s->marched[kind] : &s->exact[kind];
    for (int f = 0; f < FORM_COUNT; f++) {
        if (found->forms[f]) {
            return found;
        }
    }
    return NULL;
}

const char *const *kernel_names(void) {
    return NAMES;
}

subject *open_subject(const char *name, problem *why) {
    for (size_t i = 0; NAMES[i]; i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            subject *s = zeroed(1, sizeof *s);
            s->name = NAMES[i];
            DEFINITIONS[i](s);
            return s;
        }
    }
    describe_problem(why, "unknown kernel \"%s\"; the kernels are builtin and textbook", name);
    return NULL;
}

void close_subject(subject *s) {
    free(s);
}
