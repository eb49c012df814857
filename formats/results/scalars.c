// The types of single values that schema.h declares.
#include "schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SCALAR_TYPE(NAME, c_type, written, parsed, makes_sense, releaser)                                    \
    SCALAR_FUNCTIONS(NAME, c_type, written, parsed, makes_sense)                                             \
    const value_type NAME = {SCALAR(NAME, c_type), .release = releaser}

static bool is_count(const json_t *json) {
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

static char *copy_of_text(const json_t *json) {
    return must_have(strdup(text_value(json)));
}

static void release_text(const value_type *type, void *value) {
    (void)type;
    free(*(char **)value);
}

static void release_json(const value_type *type, void *value) {
    (void)type;
    json_decref(*(json_t **)value);
}

SCALAR_TYPE(BOOL_TYPE, bool, json_boolean(x), json_is_true(json), true, nullptr);
SCALAR_TYPE(INT_TYPE, int, json_integer(x), (int)json_integer_value(json), is_count(json), nullptr);
SCALAR_TYPE(UNSIGNED_TYPE, unsigned, json_integer(x), (unsigned)json_integer_value(json), is_count(json),
            nullptr);
SCALAR_TYPE(UINT64_TYPE, uint64_t, json_integer((json_int_t)x), (uint64_t)json_integer_value(json),
            is_count(json), nullptr);
SCALAR_TYPE(COUNT_TYPE, double, json_integer((json_int_t)x), number_from_json(json), is_count(json), nullptr);
SCALAR_TYPE(DOUBLE_TYPE, double, number_to_json(x), number_from_json(json), true, nullptr);
SCALAR_TYPE(OPTIONAL_DOUBLE_TYPE, double, isnan(x) ? nullptr : number_to_json(x),
            json ? number_from_json(json) : NAN, true, nullptr);
SCALAR_TYPE(TEXT_TYPE, char *, json_text(x), copy_of_text(json), true, release_text);
SCALAR_TYPE(BORROWED_TEXT_TYPE, const char *, json_text(x), text_value(json), true, nullptr);
SCALAR_TYPE(OPTIONAL_TEXT_TYPE, char *, x ? json_text(x) : nullptr, json ? copy_of_text(json) : nullptr, true,
            release_text);
SCALAR_TYPE(TEXT_OR_NULL_TYPE, char *, x ? json_text(x) : json_null(),
            json_is_string(json) ? copy_of_text(json) : nullptr, true, release_text);
SCALAR_TYPE(JSON_TYPE, json_t *, x ? json_incref(x) : json_null(), json_incref(json), true, release_json);

const value_type TEXT_LIST_TYPE = {LIST(&TEXT_TYPE)};

int enumerator_named(const value_type *enumeration, const char *name) {
    for (int i = 0; i < enumeration->name_count; i++) {
        if (strcmp(name, enumeration->name_of(i)) == 0) {
            return i;
        }
    }
    return -1;
}

json_t *write_enumerator(const value_type *type, const void *value) {
    return json_string(type->name_of(*(const int *)value));
}

bool read_enumerator(const value_type *type, json_t *json, void *value, json_reader *in) {
    (void)in;
    int number = enumerator_named(type, text_value(json));
    *(int *)value = number < 0 ? 0 : number;
    return number >= 0;
}
