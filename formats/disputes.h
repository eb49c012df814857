// The kinds of disagreement between two kernels, as result files and reports name them.
#ifndef FORMATS_DISPUTES_H
#define FORMATS_DISPUTES_H

// How a kernel's answer and its rival's compare. Two that are both inside the bound are excused.
typedef enum dispute {
    NO_DISPUTE,
    EXCUSED_VALUES,
    EXCUSED_STATUS,
    FIRST_WRONG,
    RIVAL_WRONG,
    BOTH_WRONG,
    DISPUTE_KINDS
} dispute;

extern const char *const DISPUTE_KEYS[DISPUTE_KINDS];

// The caller frees it.
char *dispute_words(dispute kind, const char *first, const char *rival);

#endif
