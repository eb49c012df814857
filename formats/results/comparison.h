// The result of `compare`.
#ifndef FORMATS_RESULTS_COMPARISON_H
#define FORMATS_RESULTS_COMPARISON_H

#include "document.h"

typedef enum speed_verdict {
    FASTER,
    SAME,
    SLOWER,
    INCONCLUSIVE,
    NOT_COMPARABLE,
    WRONG, // It took less time, for wrong answers.
    SPEED_VERDICT_COUNT
} speed_verdict;
extern const char *const SPEED_VERDICTS[SPEED_VERDICT_COUNT];

typedef struct compared_case {
    char *name;
    char *verdict; // One of SPEED_VERDICTS, unless another build wrote it.
    bool fails;
    double ratio, low, high; // The head's time over the base's, and its interval. NaN if it was not timed.
    uint64_t processes;      // Pairs of them.
    char *remark;            // On anything but time; or "".
} compared_case;

typedef struct comparison {
    bool passed;
    int exit_status;
    char *summary, *base, *head;
    double threshold;
    json_t *base_context, *head_context; // As each side gave it, or null.
    LIST_OF(compared_case) cases;
} comparison;

extern const document_format COMPARISON_FORMAT;
void free_comparison(comparison *c);

// In time and in all else.
bool is_unchanged(const compared_case *c);

#endif
