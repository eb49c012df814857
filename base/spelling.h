// Suggesting the name that a user meant.
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "problem.h"

// Letters added, dropped, changed or swapped with the next, in any case.
size_t edits_between(const char *a, const char *b);

// Says that the name is unknown, suggests the known one that is spelt most like it, and lists them all after
// `lead`. It is false, like FAIL.
bool unknown_name(problem *why, const char *what, const char *name, const char *lead,
                  const char *const *known, size_t count);

#endif
