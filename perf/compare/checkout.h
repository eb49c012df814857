// A copy of one commit of the repository around the current folder. Neither that nor its working tree is
// touched.
#ifndef PERF_COMPARE_CHECKOUT_H
#define PERF_COMPARE_CHECKOUT_H

#include "base/problem.h"
#include "subjects/compilation.h"

typedef struct checkout {
    char *root;   // Of the copy.
    char *folder; // What the current folder is in it.
    relocation relocations[2];
} checkout;

// With its submodules, and the files that an archive leaves out. It must be freed either way.
bool check_out(checkout *copy, const char *revision, const char *scratch, problem *why);
void free_checkout(checkout *copy);

#endif
