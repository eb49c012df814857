#include "document.h"

#include <string.h>

typedef struct document_header {
    const char *format;
    double version;
} document_header;

static const record_field HEADER_FIELDS[] = {
    FIELD(document_header, format, "format"),
    FIELD_AS(&COUNT_TYPE, document_header, version, "format_version"),
    {0},
};
static const value_type HEADER_TYPE = {RECORD(document_header, HEADER_FIELDS)};

static document_header header_of(const json_t *document) {
    document_header header = {0};
    read_value_into(&HEADER_TYPE, (json_t *)document, &header, &(json_reader){0});
    return header;
}

json_t *document_to_json(const document_format *format, const void *body) {
    json_t *document = write_value(&HEADER_TYPE, &(document_header){format->name, RESULT_FORMAT_VERSION});
    json_object_update_new(document, write_value(format->body, body));
    return document;
}

bool write_document(const char *path, const document_format *format, const void *body, problem *why) {
    json_t *document = document_to_json(format, body);
    bool written = write_json(path, document, why);
    json_decref(document);
    return written;
}

bool has_format(const json_t *document, const document_format *format) {
    return strcmp(header_of(document).format, format->name) == 0;
}

double format_version_of(const json_t *document) {
    return header_of(document).version;
}

bool check_format_version(double version, const char *path, problem *why) {
    return version <= RESULT_FORMAT_VERSION ||
           FAIL(why, "%s: format version %g is from a newer raygauge; this one reads up to %d", path, version,
                RESULT_FORMAT_VERSION);
}

bool read_document(json_t *document, const char *path, const document_format *format, void *body,
                   json_reader *in, problem *why) {
    if (!has_format(document, format)) {
        return FAIL(why, "%s: not a %s file", path, format->name);
    }
    double version = format_version_of(document);
    if (!check_format_version(version, path, why)) {
        return false;
    }
    in->is_version_1 = version < 2;
    read_value_into(format->body, document, body, in);
    return true;
}

bool check_undamaged(const json_reader *in, const char *path, problem *why) {
    return !in->damage ||
           FAIL(why, "%s: the file is damaged: a \"%s\" is missing or makes no sense", path, in->damage);
}
