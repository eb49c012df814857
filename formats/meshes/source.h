// A mesh file's bytes, and messages about them.
#ifndef FORMATS_MESHES_SOURCE_H
#define FORMATS_MESHES_SOURCE_H

#include "base/problem.h"

typedef struct mesh_source {
    const char *path;
    char *bytes; // A NUL follows the last.
    size_t size;
    problem *why;
} mesh_source;

// The caller frees the bytes, which are null on failure.
bool load_source(const char *path, mesh_source *source, problem *why);

enum { NO_LINE = 0 };

__attribute__((format(printf, 3, 4))) void describe_at(const mesh_source *source, uint32_t line,
                                                       const char *format, ...);

// Like FAIL, with the file and the line before the message.
#define FAIL_AT(source, line, ...) (describe_at(source, line, __VA_ARGS__), false)

#endif
