#include "compilation.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

// Whether the folder's path stands here, and not merely a longer name that begins like it.
static bool starts_with_folder(const char *text, const char *folder) {
    return folder && strncmp(text, folder, strlen(folder)) == 0 &&
           strchr("/ \t\"',:;)", text[strlen(folder)]);
}

char *relocated(const compilation *how, const char *text) {
    char *result = nullptr;
    size_t size = 0;
    FILE *file = must_have(open_memstream(&result, &size));
    while (*text) {
        const relocation *r = how->relocations + !starts_with_folder(text, how->relocations[0].from);
        if (r->from && starts_with_folder(text, r->from)) {
            fputs(r->to, file);
            text += strlen(r->from);
        } else {
            fputc(*text++, file);
        }
    }
    fclose(file);
    return result;
}

char *locate(const compilation *how, const char *path) {
    return how->folder && *path != '/' ? formatted("%s/%s", how->folder, path) : relocated(how, path);
}

bool is_c_or_cpp(const char *path) {
    static const char *const EXTENSIONS[] = {".c", ".cpp", ".cc", ".cxx"};
    const char *extension = strrchr(path, '.');
    bool found = false;
    for (size_t i = 0; extension && i < COUNT_OF(EXTENSIONS); i++) {
        found |= strcmp(extension, EXTENSIONS[i]) == 0;
    }
    return found;
}
