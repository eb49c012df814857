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
    if (kind == FIRST_WRONG) {
        return formatted("%s%s", first, WORDS[kind]);
    }
    if (kind == RIVAL_WRONG) {
        return formatted("%s%s%s", strcmp(first, rival) == 0 ? "the rival " : "", rival, WORDS[kind]);
    }
    return formatted("%s", WORDS[kind]);
}
