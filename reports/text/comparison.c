#include "comparison.h"

#include <math.h>

void write_comparison(FILE *file, const comparison *compared, bool was_timed) {
    fprintf(file, "%s against %s\n\n%-52s %-14s %s\n", compared->head, compared->base, "case",
            was_timed ? "verdict" : "", was_timed ? "time, head / base" : "");
    for (size_t i = 0; i < compared->cases.count; i++) {
        const compared_case *c = &compared->cases.items[i];
        fprintf(file, "%-52s %-14s", c->name, was_timed ? c->verdict : "");
        if (!isnan(c->ratio)) {
            fprintf(file, " %.3f (%.3f to %.3f)", c->ratio, c->low, c->high);
        }
        fprintf(file, "%s%s\n", *c->remark ? "  " : "", c->remark);
    }
    fprintf(file, "\n%s\n", compared->summary);
}
