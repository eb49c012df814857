// Opening the user's files. The path "-" is standard input or output.
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "problem.h"

#include <stdio.h>

// False for null.
bool is_standard_stream(const char *path);

FILE *open_input(const char *path, problem *why);
void close_input(FILE *file);

// The name to use for an input in messages.
const char *input_name(const char *path);

// Steps over the byte order mark that Windows programs put before UTF-8 text.
char *after_byte_order_mark(char *text);

// An output that replaces its file only once it is complete.
typedef struct output {
    FILE *file;
    char *path, *draft;
} output;

bool open_output(output *out, const char *path, problem *why);
bool finish_output(output *out, problem *why);
void abandon_output(output *out);

// Every file that is opened for input is noted. So can one be that will be.
void note_input(const char *path);

// Refuses an output that would replace a noted input, under any name.
bool check_not_an_input(const char *path, problem *why);

// Whether two outputs, which need not exist yet, are one regular file.
bool are_one_output(const char *a, const char *b);

// Finds out before a long run whether its result can be stored.
bool check_writable(const char *path, problem *why);

bool write_text_file(const char *path, const char *text, problem *why);
// A second descriptor of an open file. Running out of them is fatal.
int duplicate_of(int descriptor);

bool copy_file(const char *from, const char *to, problem *why);
bool make_folders(const char *path, problem *why);

// The paths of the folder's files that end so, in order and ending with null. NULL if it is no folder.
char **list_files(const char *folder, const char *ending);
void free_list(char **paths);

// In any letter case. The ending has its dot.
bool has_extension(const char *path, const char *ending);

// A file's name without folders or extension. The caller frees it.
char *file_stem(const char *path);

// Writes text so that XML and HTML show it as it is.
void write_escaped(FILE *file, const char *text);

#endif
