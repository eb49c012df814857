#include "files.h"

#include "memory.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_stream(const char *path) {
    return path && strcmp(path, "-") == 0;
}

const char *input_name(const char *path) {
    return is_standard_stream(path) ? "standard input" : path;
}

static struct stat *inputs;
static size_t input_count;

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void note_input(const char *path) {
    struct stat status;
    bool exists =
        is_standard_stream(path) ? fstat(STDIN_FILENO, &status) == 0 : path && stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode)) {
        inputs = with_room(inputs, input_count, sizeof *inputs);
        inputs[input_count++] = status;
    }
}

bool check_not_an_input(const char *path, problem *why) {
    struct stat status;
    bool exists = path && !is_standard_stream(path) && stat(path, &status) == 0;
    for (size_t i = 0; i < input_count && exists; i++) {
        if (is_same_file(&inputs[i], &status)) {
            return FAIL(why, "%s is an input of this command, and would be overwritten; name another output",
                        path);
        }
    }
    return true;
}

static bool stat_folder_of(const char *path, struct stat *status) {
    char *folder = formatted("%.*s.", (int)(basename(path) - path), path);
    bool exists = stat(folder, status) == 0;
    free(folder);
    return exists;
}

bool are_one_output(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (!a || !b || is_standard_stream(a) || is_standard_stream(b)) {
        return false;
    }
    if (stat(a, &first) == 0 && stat(b, &second) == 0) {
        return S_ISREG(first.st_mode) && is_same_file(&first, &second);
    }
    return strcmp(basename(a), basename(b)) == 0 && stat_folder_of(a, &first) && stat_folder_of(b, &second) &&
           is_same_file(&first, &second);
}

FILE *open_input(const char *path, problem *why) {
    note_input(path);
    if (is_standard_stream(path)) {
        return stdin;
    }
    struct stat status;
    bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    FILE *file = folder ? nullptr : fopen(path, "re");
    if (!file) {
        describe_problem(why, "%s: %s", path, strerror(folder ? EISDIR : errno));
    }
    return file;
}

void close_input(FILE *file) {
    if (file && file != stdin) {
        fclose(file);
    }
}

char *after_byte_order_mark(char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

bool open_output(output *out, const char *path, problem *why) {
    *out = (output){0};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (is_standard_stream(path)) {
        *out = (output){.file = stdout, .path = formatted("standard output")};
    } else if (exists && !S_ISREG(status.st_mode)) {
        // A pipe or a device cannot be replaced.
        *out = (output){.file = fopen(path, "we"), .path = formatted("%s", path)};
    } else {
        char *target = exists ? realpath(path, nullptr) : nullptr;
        out->path = target ? target : formatted("%s", path);
        out->draft = formatted("%s.%08x.partial", out->path, arc4random());
        out->file = fopen(out->draft, "we");
    }
    if (!out->file) {
        describe_problem(why, "cannot write %s: %s", path, strerror(errno));
        abandon_output(out);
        return false;
    }
    return true;
}

// NOLINTBEGIN(clang-analyzer-unix.Stream): it supposes that fopen can give stdin or stdout, which stay open.
void abandon_output(output *out) {
    if (out->file && out->file != stdout) {
        fclose(out->file);
    }
    if (out->draft) {
        unlink(out->draft);
    }
    free(out->path);
    free(out->draft);
    *out = (output){0};
}

bool finish_output(output *out, problem *why) {
    bool written =
        fflush(out->file) == 0 && !ferror(out->file) && (!out->draft || rename(out->draft, out->path) == 0);
    if (!written) {
        describe_problem(why, "cannot write %s: %s", out->path, strerror(errno));
    }
    abandon_output(out);
    return written;
}

bool check_writable(const char *path, problem *why) {
    struct stat status;
    // Opening and closing a pipe would end its reader's input.
    if (!path || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    output out;
    bool opened = open_output(&out, path, why);
    abandon_output(&out);
    return opened;
}

bool write_text_file(const char *path, const char *text, problem *why) {
    output out;
    if (!open_output(&out, path, why)) {
        return false;
    }
    fputs(text, out.file);
    return finish_output(&out, why);
}

int duplicate_of(int descriptor) {
    int duplicate = dup(descriptor);
    if (duplicate < 0) {
        fatal("too many files are open");
    }
    return duplicate;
}

bool copy_file(const char *from, const char *to, problem *why) {
    FILE *file = open_input(from, why);
    output out;
    bool opened = file && open_output(&out, to, why);
    char piece[1 << 14];
    while (opened && !feof(file) && !ferror(file)) {
        fwrite(piece, 1, fread(piece, 1, sizeof piece, file), out.file);
    }
    close_input(file);
    return opened && finish_output(&out, why);
}
// NOLINTEND(clang-analyzer-unix.Stream)

bool has_extension(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool make_folders(const char *path, problem *why) {
    char *partial = formatted("%s/", path);
    int error = 0;
    for (char *slash = strchr(partial + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        error = mkdir(partial, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    if (!error && access(partial, F_OK) != 0) {
        error = errno;
    }
    free(partial);
    return !error || FAIL(why, "cannot make the folder %s: %s", path, strerror(error));
}

char **list_files(const char *folder, const char *ending) {
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, nullptr, versionsort);
    char **paths = count < 0 ? nullptr : zeroed((size_t)count + 1, sizeof *paths);
    for (int i = 0, kept = 0; i < count; i++) {
        if (has_extension(entries[i]->d_name, ending)) {
            paths[kept++] = formatted("%s/%s", folder, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    return paths;
}

void free_list(char **paths) {
    for (char **path = paths; path && *path; path++) {
        free(*path);
    }
    free(paths);
}

char *file_stem(const char *path) {
    const char *name = is_standard_stream(path) ? "scene" : basename(path);
    const char *dot = strrchr(name, '.');
    return formatted("%.*s", (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'\n", *text)) {
            fprintf(file, "&#%d;", *text);
        } else {
            // XML has no way to write the other control characters.
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
        }
    }
}
