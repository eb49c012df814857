// How a kernel's source is compiled.
#ifndef SUBJECTS_COMPILATION_H
#define SUBJECTS_COMPILATION_H

// A folder whose files are to be taken from another.
typedef struct relocation {
    char *from, *to;
} relocation;

// Any of these may be null.
typedef struct compilation {
    const char *flags;
    const char *const *sources; // Further source files. The list ends with null.
    const char *folder;         // What relative paths start from.
    relocation relocations[2];  // For absolute paths.
} compilation;

// The text with each path in it relocated; and where a file is. The caller frees them.
char *relocated(const compilation *how, const char *text);
char *locate(const compilation *how, const char *path);

bool is_c_or_cpp(const char *path);

#endif
