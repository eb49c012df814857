#include "json.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JSON_BYTES = 256 << 20, MAX_JSON_OBJECTS = 2000000 };

static char *read_text(FILE *file, const char *name, size_t *size, problem *why) {
    char *text = nullptr;
    FILE *copy = must_have(open_memstream(&text, size));
    char piece[1 << 16];
    size_t total = 0;
    for (size_t got = 0; total <= MAX_JSON_BYTES && (got = fread(piece, 1, sizeof piece, file)) > 0;) {
        total += fwrite(piece, 1, got, copy);
    }
    fclose(copy);
    if (ferror(file) || total > MAX_JSON_BYTES) {
        describe_problem(why, "%s: %s", name,
                         ferror(file) ? strerror(errno) : "a JSON file may be at most 256 MiB");
        free(text);
        return nullptr;
    }
    return text;
}

// Jansson would report running out of memory as a syntax error, or build half a document.
static void *allocate(size_t size) {
    return must_have(malloc(size));
}

__attribute__((constructor)) static void end_when_out_of_memory(void) {
    json_set_alloc_funcs(allocate, free);
}

// Parsed, each takes most of a kilobyte, so they are counted first.
static bool has_too_many_objects(const char *text) {
    size_t count = 0;
    for (; count <= MAX_JSON_OBJECTS && (text = strchr(text, '{')); text++) {
        count++;
    }
    return count > MAX_JSON_OBJECTS;
}

json_t *read_json(const char *path, size_t flags, char **text, problem *why) {
    FILE *file = open_input(path, why);
    size_t size = 0;
    char *whole = file ? read_text(file, input_name(path), &size, why) : nullptr;
    close_input(file);
    if (!whole ||
        (has_too_many_objects(whole) &&
         !FAIL(why, "%s: a JSON file may hold at most 2,000,000 objects or shapes", input_name(path)))) {
        free(whole);
        return nullptr;
    }
    const char *start = after_byte_order_mark(whole);
    json_error_t error;
    json_t *value = json_loadb(start, size - (size_t)(start - whole), flags | JSON_REJECT_DUPLICATES, &error);
    if (!value) {
        describe_problem(why, "%s:%d:%d: not valid JSON: %s", input_name(path), error.line, error.column,
                         strlen(whole) < size ? "it holds NUL bytes; save it as UTF-8" : error.text);
    }
    if (value && text) {
        *text = whole;
    } else {
        free(whole);
    }
    return value;
}

bool write_json(const char *path, const json_t *value, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    json_dumpf(value, out.file, JSON_INDENT(1));
    fputc('\n', out.file);
    return finish_output(&out, why);
}

json_t *number_to_json(double x) {
    if (isfinite(x)) {
        return json_real(x);
    }
    if (isnan(x)) {
        return json_string("nan");
    }
    return json_string(x > 0 ? "inf" : "-inf");
}

double number_from_json(const json_t *value) {
    return json_is_string(value) ? strtod(json_string_value(value), nullptr) : json_number_value(value);
}

char *utf8_copy(const char *text) {
    if (!text) {
        return nullptr;
    }
    char *copy = must_have(strdup(text));
    json_t *valid = json_string(text);
    for (char *c = copy; *c && !valid; c++) {
        if ((unsigned char)*c > 127) {
            *c = '?';
        }
    }
    json_decref(valid);
    return copy;
}

json_t *json_text(const char *text) {
    char *valid = utf8_copy(text);
    json_t *value = json_string_nocheck(valid);
    free(valid);
    return value;
}

const char *text_value(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *text_member(const json_t *object, const char *key) {
    return text_value(json_object_get(object, key));
}

bool has_text(const json_t *object, const char *key, const char *text) {
    return strcmp(text_member(object, key), text) == 0;
}
