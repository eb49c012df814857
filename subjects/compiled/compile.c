#include "compiled.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "subjects/plugins/symbols.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

static const char USUAL_FLAGS[] = "-O2";

static const struct {
    const char *name, *text;
} HEADERS[] = {
#include "plugin_header.inc"
};

// A command line. It owns its words, and the list ends with null.
typedef struct argument_list {
    char **words;
    size_t count;
} argument_list;

// Takes over the word.
static void add_word(argument_list *line, char *word) {
    line->words = must_have(reallocarray(line->words, line->count + 2, sizeof *line->words));
    line->words[line->count++] = word;
    line->words[line->count] = nullptr;
}

static void add_words(argument_list *line, const char *const *words) {
    for (; *words; words++) {
        add_word(line, formatted("%s", *words));
    }
}

// Split as a shell would, but nothing is run. Patterns such as src/*.c are matched in the folder.
static bool add_split(argument_list *line, const char *text, const compilation *how, problem *why) {
    const char *folder = how->folder;
    int here = open(".", O_PATH | O_CLOEXEC);
    wordexp_t split = {0};
    bool fine = (!folder || chdir(folder) == 0) && wordexp(text, &split, WRDE_NOCMD) == 0;
    fine &= !folder || fchdir(here) == 0;
    for (size_t i = 0; i < split.we_wordc && fine; i++) {
        add_word(line, relocated(how, split.we_wordv[i]));
    }
    wordfree(&split);
    close(here);
    return fine || FAIL(why, "the flags have an open quote, or a character such as ; or $( outside quotes");
}

// A C++ compiler takes a C file for C++ unless it is told.
static void add_source(argument_list *line, const char *path, const compilation *how, bool by_cpp_compiler) {
    bool needs_telling = by_cpp_compiler && has_extension(path, ".c");
    add_words(line, (const char *[]){needs_telling ? "-xc" : nullptr, nullptr});
    add_word(line, *path == '/' ? relocated(how, path) : formatted("./%s", path));
    add_words(line, (const char *[]){needs_telling ? "-xnone" : nullptr, nullptr});
}

// The header comes first, so that a function with the wrong parameters is an error and C++ gets C linkage.
// The user's flags come last, so that they win and their libraries follow the sources.
static bool compile(const char *kernel, const compilation *how, const char *headers, const char *object,
                    problem *why) {
    bool is_cpp = !has_extension(kernel, ".c");
    for (const char *const *source = how->sources; source && *source; source++) {
        is_cpp |= is_c_or_cpp(*source) && !has_extension(*source, ".c");
    }
    const char *chosen = getenv(is_cpp ? "CXX" : "CC");
    const char *usual = is_cpp ? "c++" : "cc";
    argument_list line = {0};
    problem cause;
    bool split = add_split(&line, chosen && *chosen ? chosen : usual, &(compilation){0}, &cause);
    add_words(&line, (const char *[]){"-shared", "-fPIC", "-Wl,--no-undefined", "-I", headers, "-include",
                                      "raygauge/plugin.h", "-o", object, nullptr});
    add_source(&line, kernel, how, is_cpp);
    for (const char *const *source = how->sources; source && *source; source++) {
        add_source(&line, *source, how, is_cpp);
    }
    split = split && add_split(&line, how->flags ? how->flags : USUAL_FLAGS, how, &cause);
    add_word(&line, formatted("-lm"));
    bool compiled = split && run_program((const char *const *)line.words, how->folder, &cause);
    free_list(line.words);
    return compiled || FAIL(why, "cannot compile %s: %s", kernel, cause.text);
}

// The object is kept open and its folder removed at once, so nothing is left behind however the run ends.
static bool build_from_source(plugin *p, const char *source, const compilation *how, problem *why) {
    char *folder = make_scratch_folder(why);
    if (!folder) {
        return false;
    }
    char *headers = formatted("%s/raygauge", folder);
    char *header = formatted("%s/%s", headers, HEADERS[0].name);
    char *object = formatted("%s/kernel.so", folder);
    bool built = make_folders(headers, why) && write_text_file(header, HEADERS[0].text, why) &&
                 compile(source, how, folder, object, why) && open_plugin_file(p, object, why);
    remove_scratch_folder(folder);
    free(headers);
    free(header);
    free(object);
    return built;
}

static bool add_source_to_fingerprint(plugin *p, const char *path, const compilation *how, problem *why) {
    char *located = locate(how, path);
    bool read = add_to_fingerprint(p, located, why);
    free(located);
    return read;
}

static bool check_names(const plugin *p, const char *path, problem *why) {
    problem cause;
    return check_symbols(p->file, &cause) || FAIL(why, "%s: %s", path, cause.text);
}

bool compile_plugin(plugin *p, const char *path, const compilation *how, problem *why) {
    const char *flags = how->flags ? how->flags : USUAL_FLAGS;
    p->fingerprint = hash_of_bytes(0, flags, strlen(flags));
    bool read = add_source_to_fingerprint(p, path, how, why);
    for (const char *const *source = how->sources; read && source && *source; source++) {
        read = add_source_to_fingerprint(p, *source, how, why);
    }
    return read && build_from_source(p, path, how, why) && check_names(p, path, why);
}

bool take_object(plugin *p, const char *path, const compilation *how, problem *why) {
    char *located = locate(how, path);
    bool opened = add_to_fingerprint(p, located, why) && open_plugin_file(p, located, why);
    free(located);
    return opened && check_names(p, path, why);
}
