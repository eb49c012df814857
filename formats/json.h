// JSON files, and the numbers and texts in them.
#ifndef FORMATS_JSON_H
#define FORMATS_JSON_H

#include "base/problem.h"

#include <jansson.h>

// If `text` is not null, it receives the file's text, for the caller to free.
json_t *read_json(const char *path, size_t flags, char **text, problem *why);
bool write_json(const char *path, const json_t *value, problem *why);

// JSON has no infinity, so that is written as the string "inf".
json_t *number_to_json(double x);
double number_from_json(const json_t *value);

// Bytes that are not UTF-8, as a file name may have, become question marks.
json_t *json_text(const char *text);
char *utf8_copy(const char *text); // null for NULL. The caller frees it.

// "" if it is no string.
const char *text_value(const json_t *value);
const char *text_member(const json_t *object, const char *key);
bool has_text(const json_t *object, const char *key, const char *text);

#endif
