#include "disputes.h"

#include "base/problem.h"
#include "base/text.h"

#include <string.h>

const char *const DISPUTE_KEYS[DISPUTE_KINDS] = {"same",        "excused_values", "excused_status",
                                                 "first_wrong", "rival_wrong",    "both_wrong"};

char *dispute_words(dispute kind, const char *first, const char *rival) {
    static const char *const WORDS[DISPUTE_KINDS] = {"the same",
                                                     "t or normal differs, within the bound",
                                                     "hit or miss differs, within the bound",
                                                     " is wrong",
                                                     " is wrong",
                                                     "both are wrong"};
    bool namesakes = strcmp(first, rival) == 0;
    return formatted("%s%s%s", kind == RIVAL_WRONG && namesakes ? "the rival " : "",
                     kind == FIRST_WRONG   ? first
                     : kind == RIVAL_WRONG ? rival
                                           : "",
                     WORDS[kind]);
}
