// Tables that say how a struct is stored as JSON. One table drives writing, reading and freeing, and gives
// the order of the keys. A struct owns its texts, lists and JSON values, except for a `const char *`, which
// is borrowed from the JSON that was read.
#ifndef FORMATS_RESULTS_SCHEMA_H
#define FORMATS_RESULTS_SCHEMA_H

#include "base/list.h"
#include "formats/json.h"

#include <stddef.h>

// Reading always goes on to the end. What is missing or of another type reads as 0, "" or an empty list, and
// the caller decides whether damage matters.
typedef struct json_reader {
    bool skips_details;
    bool is_version_1;
    const char *damage; // The first required key that was missing or made no sense, or null.
} json_reader;

enum {
    REQUIRED = 1,
    NEW_IN_VERSION_2 = 2, // And so not required of version 1.
    DETAIL = 4,           // No report shows it.
    READ_ONLY = 8,
    FIRST_OWN_FLAG = 16 // This bit and those above it mean what the table's file says.
};

typedef struct value_type value_type;

// A table of these ends with {0}.
typedef struct record_field {
    size_t offset;
    const value_type *type;
    const char *key; // null: the value is a record whose keys are in the same object as its neighbours'.
    unsigned flags;
    bool (*applies)(const void *record); // If it says no, the field is neither written nor required.
} record_field;

struct value_type {
    json_t *(*write)(const value_type *type, const void *value); // null leaves the key out.
    // Fills a zeroed value, and says whether the JSON made sense. That is null if the key is missing.
    bool (*read)(const value_type *type, json_t *json, void *value, json_reader *in);
    void (*release)(const value_type *type, void *value); // Or null.
    size_t size;
    const record_field *fields;
    const char *(*damage_in)(const void *record); // null, or the key that contradicts the record's others.
    const value_type *item;
    const char *(*name_of)(int number);
    int name_count;
};

json_t *write_value(const value_type *type, const void *value);
bool read_value_into(const value_type *type, json_t *json, void *value, json_reader *in);
void release_value(const value_type *type, void *value);

// The types of single values.
extern const value_type BOOL_TYPE, INT_TYPE, UNSIGNED_TYPE, UINT64_TYPE, DOUBLE_TYPE, TEXT_TYPE,
    BORROWED_TEXT_TYPE;
extern const value_type JSON_TYPE;            // A json_t *, with null for null.
extern const value_type COUNT_TYPE;           // A double that is written as an integer.
extern const value_type OPTIONAL_DOUBLE_TYPE; // NaN if the key is not there.
extern const value_type OPTIONAL_TEXT_TYPE;   // null if the key is not there.
extern const value_type TEXT_OR_NULL_TYPE;
extern const value_type TEXT_LIST_TYPE;

// A row of a table. After the member come its key, and then any flags and `applies`.
#define FIELD_AS(type, record, member, ...) {offsetof(record, member), type, __VA_ARGS__}
#define FIELD(record, member, ...)                                                                           \
    FIELD_AS(USUAL_TYPE(((record *)nullptr)->member), record, member, __VA_ARGS__)
// clang-format off
#define USUAL_TYPE(value)                                                                                    \
    _Generic(value, bool: &BOOL_TYPE, int: &INT_TYPE, unsigned: &UNSIGNED_TYPE, uint64_t: &UINT64_TYPE,      \
             double: &DOUBLE_TYPE, char *: &TEXT_TYPE, const char *: &BORROWED_TEXT_TYPE,                    \
             json_t *: &JSON_TYPE, text_list: &TEXT_LIST_TYPE)
// clang-format on

// What follows initialises a value_type.

// A struct as an object.
#define RECORD(record, table) write_record, read_record, release_record, sizeof(record), .fields = table

// The same for a struct whose first member is `json_t *as_read`. One that was read is written back as it was,
// with any keys that this build does not know.
#define VERBATIM_RECORD(record, table)                                                                       \
    write_verbatim, read_verbatim, release_verbatim, sizeof(record), .fields = table

// A struct as an array of its fields, which have no keys.
#define TUPLE(record, table) write_tuple, read_tuple, release_record, sizeof(record), .fields = table

// A LIST_OF as an array.
#define LIST(item_type) write_array, read_array, release_list, sizeof(text_list), .item = item_type

// A LIST_OF tuples as an object: each one's first field is the key, and its second the value.
#define MAP(tuple_type) write_map, read_map, release_list, sizeof(text_list), .item = tuple_type

// A C array of values that own nothing, as an object with a key for each index.
#define ARRAY_BY_NAME(item_type, namer, count)                                                               \
    write_by_name, read_by_name, .item = item_type, .name_of = namer, .name_count = count

// An int or an enum, as its name.
#define ENUMERATION(namer, count)                                                                            \
    write_enumerator, read_enumerator, .size = sizeof(int), .name_of = namer, .name_count = count

// A single value, by the functions that SCALAR_FUNCTIONS defines. Its JSON is the expression `written` of its
// value `x`, and the other two are expressions of its `json`.
#define SCALAR(name, c_type) write_##name, read_##name, .size = sizeof(c_type)
#define SCALAR_FUNCTIONS(name, c_type, written, parsed, makes_sense)                                         \
    static json_t *write_##name(const value_type *type, const void *value) {                                 \
        (void)type;                                                                                          \
        c_type x = *(c_type const *)value;                                                                   \
        return written;                                                                                      \
    }                                                                                                        \
    static bool read_##name(const value_type *type, json_t *json, void *value, json_reader *in) {            \
        (void)type;                                                                                          \
        (void)in;                                                                                            \
        *(c_type *)value = parsed;                                                                           \
        return makes_sense;                                                                                  \
    }

// The enumerator of that name, or -1.
int enumerator_named(const value_type *enumeration, const char *name);

// For the macros above, and for types that add to them.
typedef json_t *value_writer_function(const value_type *type, const void *value);
typedef bool value_reader_function(const value_type *type, json_t *json, void *value, json_reader *in);
typedef void value_release_function(const value_type *type, void *value);
value_writer_function write_record, write_verbatim, write_tuple, write_array, write_map, write_by_name,
    write_enumerator;
value_reader_function read_record, read_verbatim, read_tuple, read_array, read_map, read_by_name,
    read_enumerator;
value_release_function release_record, release_verbatim, release_list;

#endif
