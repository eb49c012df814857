#include "plugin.h"

#include "formats/files.h"
#include "formats/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

static const struct {
    const char *name, *text;
} HEADERS[] = {
#include "plugin_header.inc"
};

static bool take_fingerprint(plugin *p, const char *path, const char *flags, problem *why) {
    FILE *file = open_input(path, why);
    if (!file) {
        return false;
    }
    p->fingerprint = hash_of_bytes(0, flags, strlen(flags));
    char piece[4096];
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0;) {
        p->fingerprint = hash_of_bytes(p->fingerprint, piece, got);
    }
    close_input(file);
    return true;
}

static bool open_object(plugin *p, const char *path, problem *why) {
    p->file = open(path, O_RDONLY | O_CLOEXEC);
    return p->file >= 0 || FAIL(why, "%s: %s", path, strerror(errno));
}

// The header comes first, so that a function with the wrong parameters is an error and C++ gets C linkage.
// The user's flags come last, so that they win and their libraries follow the source.
static bool compile(const char *source, bool is_c, const char *flags, const char *folder, const char *object,
                    problem *why) {
    const char *chosen = getenv(is_c ? "CC" : "CXX");
    const char *compiler = chosen && *chosen ? chosen : is_c ? "cc" : "c++";
    wordexp_t before = {0};
    wordexp_t after = {0};
    bool split = wordexp(compiler, &before, WRDE_NOCMD) == 0 && wordexp(flags, &after, WRDE_NOCMD) == 0;
    char *file = formatted("%s%s", *source == '/' ? "" : "./", source);
    const char *ours[] = {"-shared", "-fPIC",    "-Wl,--no-undefined", "-I",
                          folder,    "-include", "raygauge/plugin.h",  "-o",
                          object,    file};
    const char **arguments = zeroed(before.we_wordc + COUNT_OF(ours) + after.we_wordc + 2, sizeof *arguments);
    size_t count = 0;
    for (size_t i = 0; i < before.we_wordc; i++) {
        arguments[count++] = before.we_wordv[i];
    }
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        arguments[count++] = ours[i];
    }
    for (size_t i = 0; i < after.we_wordc; i++) {
        arguments[count++] = after.we_wordv[i];
    }
    arguments[count] = "-lm";
    problem cause = {"the flags have an open quote, or a character such as ; or $( outside quotes"};
    bool compiled = (split && run_program(arguments, NULL, &cause)) ||
                    FAIL(why, "cannot compile %s: %s", source, cause.text);
    free(arguments);
    free(file);
    wordfree(&before);
    wordfree(&after);
    return compiled;
}

// The object is kept open and its folder removed at once, so nothing is left behind however the run ends.
static bool build_from_source(plugin *p, const char *source, bool is_c, const char *flags, problem *why) {
    char *folder = make_scratch_folder(why);
    if (!folder) {
        return false;
    }
    char *headers = formatted("%s/raygauge", folder);
    char *header = formatted("%s/%s", headers, HEADERS[0].name);
    char *object = formatted("%s/kernel.so", folder);
    bool built = make_folders(headers, why) && write_text_file(header, HEADERS[0].text, why) &&
                 compile(source, is_c, flags, folder, object, why) && open_object(p, object, why);
    remove_scratch_folder(folder);
    free(headers);
    free(header);
    free(object);
    return built;
}

static bool take_device_source(plugin *p, const char *path, const char *options, problem *why) {
    device_source *source = &p->on_device;
    append_text(source->options, sizeof source->options, "%s", options);
    return take_fingerprint(p, path, options, why) && open_object(p, path, why) &&
           ((realpath(path, source->path) && !strpbrk(source->path, "\"\\\n\r")) ||
            FAIL(
                why,
                "%s: an OpenCL compiler cannot include a path that has a double quote, a backslash or a line break",
                path));
}

bool build_plugin(plugin *p, const char *path, const char *flags, problem *why) {
    const char *extension = strrchr(path, '.');
    p->file = -1;
    if (strcmp(extension, ".so") == 0) {
        return take_fingerprint(p, path, "", why) && open_object(p, path, why);
    }
    if (strcmp(extension, ".cl") == 0) {
        return take_device_source(p, path, flags ? flags : "", why);
    }
    flags = flags ? flags : "-O2";
    return take_fingerprint(p, path, flags, why) &&
           build_from_source(p, path, strcmp(extension, ".c") == 0, flags, why);
}
