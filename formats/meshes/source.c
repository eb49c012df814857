#include "source.h"

#include "base/files.h"
#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_bytes(FILE *file, mesh_source *source) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        return FAIL_AT(source, NO_LINE, "a mesh must be in a regular file, not a pipe or a device");
    }
    if (status.st_size > INT32_MAX) {
        return FAIL_AT(source, NO_LINE, "a mesh file must be under 2 GiB");
    }
    char *bytes = zeroed((size_t)status.st_size + 1, 1);
    source->size = fread(bytes, 1, (size_t)status.st_size, file);
    if (ferror(file)) {
        describe_at(source, NO_LINE, "%s", strerror(errno));
        free(bytes);
        return false;
    }
    source->bytes = bytes;
    return true;
}

bool load_source(const char *path, mesh_source *source, problem *why) {
    *source = (mesh_source){.path = path, .why = why};
    FILE *file = open_input(path, why);
    bool loaded = file && read_bytes(file, source);
    close_input(file);
    return loaded;
}

void describe_at(const mesh_source *source, uint32_t line, const char *format, ...) {
    problem cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    if (line == NO_LINE) {
        describe_problem(source->why, "%s: %s", source->path, cause.text);
    } else {
        describe_problem(source->why, "%s:%" PRIu32 ": %s", source->path, line, cause.text);
    }
}
