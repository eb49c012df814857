// JSON files, and the result files among them.
#ifndef FORMATS_JSON_H
#define FORMATS_JSON_H

#include "base/problem.h"

#include <jansson.h>

enum { RESULT_FORMAT_VERSION = 2 };

typedef enum result_kind {
    NOT_A_RESULT,
    VERIFY_RESULT,
    BENCH_RESULT,
    COMPARE_RESULT,
    STUDY_RESULT
} result_kind;

// If `text` is not NULL, it receives the file's text, for the caller to free.
json_t *read_json(const char *path, size_t flags, char **text, problem *why);
bool write_json(const char *path, const json_t *value, problem *why);

// An empty document of one of raygauge's own formats, and the check that a document is one that can be read.
json_t *new_document(const char *format);
bool check_document(const json_t *document, const char *format, const char *path, problem *why);

// Reads any JSON file, and says which kind of result it is. A result from a newer format is refused.
json_t *read_result(const char *path, result_kind *kind, problem *why);

// JSON has no infinity, so that is written as the string "inf".
json_t *json_figure(double x);
double figure_value(const json_t *value);

// Bytes that are not UTF-8, as a file name may have, become question marks.
json_t *json_text(const char *text);
char *utf8_copy(const char *text); // NULL for NULL. The caller frees it.

// "" if it is no string.
const char *text_value(const json_t *value);

// A member's value: "" or 0 if it is missing.
const char *text_member(const json_t *object, const char *key);
double figure_member(const json_t *object, const char *key);
double figure_or_nan(const json_t *object, const char *key);
bool has_text(const json_t *object, const char *key, const char *text);

#endif
