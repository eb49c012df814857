// The two keys that begin each of raygauge's own result files: the name of its format, and its version.
#ifndef FORMATS_RESULTS_DOCUMENT_H
#define FORMATS_RESULTS_DOCUMENT_H

#include "schema.h"

enum { RESULT_FORMAT_VERSION = 2 };

typedef struct document_format {
    const char *name;
    const value_type *body; // A record.
} document_format;

json_t *document_to_json(const document_format *format, const void *body);
bool write_document(const char *path, const document_format *format, const void *body, problem *why);

bool has_format(const json_t *document, const document_format *format);

// Refuses a version that is newer than this build's.
bool check_format_version(double version, const char *path, problem *why);
double format_version_of(const json_t *document);

// Refuses another format or a newer version, and then leaves the zeroed body alone. Damage is only noted.
bool read_document(json_t *document, const char *path, const document_format *format, void *body,
                   json_reader *in, problem *why);

// Refuses a file in which the reader has noted damage.
bool check_undamaged(const json_reader *in, const char *path, problem *why);

#endif
