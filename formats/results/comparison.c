#include "comparison.h"

#include <string.h>

const char *const SPEED_VERDICTS[SPEED_VERDICT_COUNT] = {"faster",       "same",           "slower",
                                                         "inconclusive", "not comparable", "wrong"};

static const record_field CASE_FIELDS[] = {
    FIELD(compared_case, name, "name"),
    FIELD(compared_case, verdict, "verdict"),
    FIELD(compared_case, fails, "fails"),
    FIELD(compared_case, ratio, "ratio"),
    FIELD(compared_case, low, "low"),
    FIELD(compared_case, high, "high"),
    FIELD(compared_case, processes, "processes"),
    FIELD(compared_case, remark, "remark"),
    {0},
};
static const value_type CASE_TYPE = {RECORD(compared_case, CASE_FIELDS)};
static const value_type CASES_TYPE = {LIST(&CASE_TYPE)};

static const record_field COMPARISON_FIELDS[] = {
    FIELD(comparison, passed, "passed"),
    FIELD(comparison, exit_status, "outcome"),
    FIELD(comparison, summary, "summary"),
    FIELD(comparison, base, "base"),
    FIELD(comparison, head, "head"),
    FIELD(comparison, threshold, "threshold"),
    FIELD(comparison, base_context, "base_context"),
    FIELD(comparison, head_context, "head_context"),
    FIELD_AS(&CASES_TYPE, comparison, cases, "cases"),
    {0},
};
static const value_type COMPARISON_TYPE = {RECORD(comparison, COMPARISON_FIELDS)};

const document_format COMPARISON_FORMAT = {"raygauge-compare", &COMPARISON_TYPE};

void free_comparison(comparison *c) {
    release_value(&COMPARISON_TYPE, c);
}

bool is_unchanged(const compared_case *c) {
    return strcmp(c->verdict, SPEED_VERDICTS[SAME]) == 0 && !*c->remark;
}
