#include "study.h"

void write_conclusions(FILE *file, const study *s) {
    for (size_t i = 0; i < s->figures.count; i++) {
        fprintf(file, "%s\n  %s\n", s->figures.items[i].title, s->figures.items[i].conclusion);
    }
}
