// The words of a text mesh file. A line ends in LF, CRLF or CR, unless a backslash continues it, and # starts
// a comment.
#ifndef FORMATS_MESHES_SCANNER_H
#define FORMATS_MESHES_SCANNER_H

#include "source.h"

typedef struct scanner {
    const mesh_source *source;
    char *word, *at; // The word that was read last ends at `at`, and is empty if there was none.
    uint32_t line;
} scanner;

// Starts after any byte order mark.
scanner start_scanning(const mesh_source *source);

bool has_utf16_mark(const mesh_source *source);

// False for UTF-16 and for binary data.
bool is_plain_text(const mesh_source *source);
bool check_plain_text(const mesh_source *source);

bool next_word_in_line(scanner *s);
bool next_word(scanner *s);

// Goes to the line's end, whatever stands before it.
void skip_rest_of_line(scanner *s);

bool is_at_end_of_file(const scanner *s);

// At the end of the file: whether its last line has more than blanks, and no line end.
bool is_line_unended(const scanner *s);

// In any letter case.
bool word_is(const scanner *s, const char *keyword);

// The nearest binary32. The decimal mark may be a comma.
bool word_as_float(const scanner *s, float *number);

// Reads a sign and digits, and returns their end or null. Sizes above 2^40 are read as 2^40.
const char *read_integer(const char *text, int64_t *number);
bool word_as_integer(const scanner *s, int64_t *number);

// Says that something else should stand where the word does.
void describe_expected(const scanner *s, const char *wanted);
#define FAIL_EXPECTING(s, wanted) (describe_expected(s, wanted), false)

#endif
