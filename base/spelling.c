#include "spelling.h"

#include "text.h"

#include <string.h>

enum { LONGEST_NAME = 40 };

size_t edits_between(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best =
                i == 0 || j == 0 ? i + j : edits[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
            best = i > 0 && edits[i - 1][j] < best ? edits[i - 1][j] + 1 : best;
            best = j > 0 && edits[i][j - 1] < best ? edits[i][j - 1] + 1 : best;
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            edits[i][j] = swapped && edits[i - 2][j - 2] < best ? edits[i - 2][j - 2] + 1 : best;
        }
    }
    return edits[rows][columns];
}

bool unknown_name(problem *why, const char *what, const char *name, const char *lead,
                  const char *const *known, size_t count) {
    const char *closest = nullptr;
    size_t fewest = 2 + strlen(name) / 4;
    for (size_t i = 0; i < count; i++) {
        size_t edits =
            *name && strncasecmp(name, known[i], strlen(name)) == 0 ? 1 : edits_between(name, known[i]);
        closest = edits < fewest && edits < strlen(known[i]) ? known[i] : closest;
        fewest = closest == known[i] ? edits : fewest;
    }
    describe_problem(
        why, closest ? "unknown %s \"%.80s\" (did you mean \"%s\"?); %s" : "unknown %s \"%.80s\"%s; %s", what,
        name, closest ? closest : "", lead);
    for (size_t i = 0; i < count; i++) {
        append_text(why->text, sizeof why->text, "%s %s", i > 0 ? "," : "", known[i]);
    }
    return false;
}
